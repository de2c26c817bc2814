//! `NsBackpackSave`.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use ns_backpack_core::{FileOwner, Ground, Inventory, Promise, SaveError, SaveSlot, Saver};

use super::exports::SaveExports;
use super::host::{NodeSaver, fail};
use super::slots::{self, with_slot};
use super::task::NsSaveTask;
use super::{start_driver, stores};
use crate::convert::{IntoGd, NodeRef, from_lines, from_text};
use crate::engine::in_editor;
use crate::hooks::ScriptBridge;
use crate::inventory::{NsInventory, NsItem, core_of_node, thread_pin_of};

use crate::report::Report;
use crate::threads::{self, ThreadBound, ThreadPin};
use crate::values::NsLoadReport;
use crate::world::NsWorldItemSpawner;

const NO_BACKPACK: &str = "It has no backpack. Set backpack, or make it a child of one.";

/// Keeps a backpack saved.
///
/// It loads once it is ready and has a `key`, from the open `NsSaveGame` or else from the project's
/// save folder. Until then nothing is written, and the backpack refuses requests and changes with
/// `NOT_READY`, but for start items in its first frame. After a change it writes off the main thread,
/// and a crash at any moment leaves the last whole save. A file that cannot be read is never
/// overwritten.
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct NsBackpackSave {
    /// The `NsBackpack`, `NsBackpackGrid` or placed world item to save, or an `NsWorldItemSpawner`
    /// for the items that it has laid down. By default it is the parent.
    #[export]
    #[var(get = get_backpack, set = set_backpack)]
    backpack: PhantomVar<NodeRef>,
    /// Names the save. It may be any text, and only one node of one running game can hold it. When
    /// it changes, the node saves under the old key and then loads the new one. If that has no
    /// save, the contents stay.
    #[export]
    #[var(get = get_key, set = set_key)]
    key: PhantomVar<GString>,
    /// If false, the node is ready at once with what the backpack has, and nothing is loaded or
    /// written until you ask, with `save_all()` and `load_all()` or with `save_now()` and
    /// `load_now()`. Turning it on saves what the backpack holds, and does not load. With
    /// `STORAGE_PLAYER` the file is always loaded. In an `NsSaveGame` it is always loaded too, and
    /// its changes outlast the node for as long as the game is open.
    #[export]
    #[var(get = get_autosave, set = set_autosave)]
    autosave: PhantomVar<bool>,
    /// Seconds from the first unsaved change to the write, so that a burst is one write.
    #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
    #[var(get = get_delay, set = set_delay)]
    delay: PhantomVar<f64>,
    /// Who has the file: `STORAGE_SERVER` or `STORAGE_PLAYER`.
    #[export(enum = (Server = 0, Player = 1))]
    #[var(get = get_storage, set = set_storage)]
    storage: PhantomVar<i64>,
    /// If true, the death of the backpack's agent erases the save but for the containers that are
    /// `kept_on_death`, and this node stops saving until the agent lives again.
    #[export]
    #[var(get = get_erase_on_death, set = set_erase_on_death)]
    erase_on_death: PhantomVar<bool>,
    /// If true, the backpack keeps the number of slots that its scene gives it, in place of the saved
    /// number. Items that no longer fit move, or wait in the overflow list.
    #[export]
    #[var(get = get_keep_scene_size, set = set_keep_scene_size)]
    keep_scene_size: PhantomVar<bool>,
    exports: RefCell<SaveExports>,
    saver: ThreadBound<OwnedSaver>,
    base: Base<Node>,
}

/// It closes on being dropped, for a node that another thread has freed.
#[derive(Default)]
struct OwnedSaver(RefCell<Option<Saver>>);

impl OwnedSaver {
    fn handle(&self) -> Option<Saver> {
        self.0.borrow().clone()
    }

    fn close(&self) {
        self.0.take().iter().for_each(Saver::close);
    }
}

impl Drop for OwnedSaver {
    fn drop(&mut self) {
        self.close();
    }
}

#[godot_api]
impl INode for NsBackpackSave {
    fn init(base: Base<Node>) -> Self {
        Self {
            backpack: PhantomVar::default(),
            key: PhantomVar::default(),
            autosave: PhantomVar::default(),
            delay: PhantomVar::default(),
            storage: PhantomVar::default(),
            erase_on_death: PhantomVar::default(),
            keep_scene_size: PhantomVar::default(),
            exports: RefCell::default(),
            saver: ThreadBound::for_node(
                &base.to_init_gd(),
                &ThreadPin::default(),
                OwnedSaver::default(),
            ),
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            _ if !self.saver.thread_pin().allows_this_thread() => {}
            NodeNotification::ENTER_TREE if !in_editor() => self.saver.thread_pin().pin(),
            NodeNotification::READY if self.saver.handle().is_none() => {
                let this = self.to_gd();
                let _reentrant = self.base_mut();
                Self::configure(this, Self::restart);
            }
            NodeNotification::EXIT_TREE => self.saver.handle().iter().for_each(Saver::hurry),
            NodeNotification::PREDELETE => self.saver.close(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        from_lines(self.find_inventory().is_none().then_some(NO_BACKPACK))
    }
}

#[godot_api]
impl NsBackpackSave {
    /// The server keeps the file. Backpacks that have exchanged items are written together, so no
    /// crash doubles or loses an item that moved between them.
    #[constant]
    const STORAGE_SERVER: i64 = 0;
    /// The player whose agent owns the backpack keeps the file, and sends it once on joining. Players
    /// can edit their files, so this is for games among friends.
    #[constant]
    const STORAGE_PLAYER: i64 = 1;

    /// The save is on the disk.
    #[signal]
    fn saved();
    /// The backpack is ready, whether or not there was a save.
    #[signal]
    fn loaded(report: Gd<NsLoadReport>);
    /// Another server has the key now, because it asked for it or because this server's lease ran out.
    /// The backpack is empty and refuses changes, until `load_now()` asks for the key again.
    #[signal]
    fn handed_over();
    /// An item that `NsSaveGame.send()` has mailed to this key is in the backpack now. `item` says what
    /// and how many, and not where.
    #[signal]
    fn mail_received(item: Gd<NsItem>);
    /// A save could not be read, written or accepted. Nothing was lost, unless the message says that
    /// another server has taken a save, and a write is tried again.
    /// If nothing is connected, the message is logged as an error.
    #[signal]
    fn failed(message: GString);

    /// On the server, a veto on a player's save with `STORAGE_PLAYER`. `inventory` is a read-only copy
    /// that already obeys every rule. A rejection leaves the player's file alone.
    #[func(virtual, rename = _accept_loadout)]
    #[allow(dead_code, unused_variables)]
    fn accept_loadout_hook(&self, inventory: Gd<NsInventory>, report: Gd<NsLoadReport>) -> bool {
        true
    }

    /// Writes now, and waits for the disk. The other saves that have changed go along, unless they
    /// changed in a crowd of over 256 and have exchanged nothing with this one.
    #[func(gd_self)]
    fn save_now(this: Gd<Self>) -> bool {
        Self::saver(&this).and_then(|it| it.save_now()).is_ok()
    }

    /// Like `save_now()`, but it does not wait. The task finishes when what the backpack holds now would
    /// survive a crash.
    #[func(gd_self)]
    fn flush(this: Gd<Self>) -> Gd<NsSaveTask> {
        if !threads::require_main("Saving and loading") {
            return NsSaveTask::refused();
        }
        let promise =
            Self::saver(&this).map_or_else(|error| Promise::of(Err(error)), |it| it.save_soon());
        NsSaveTask::of(promise, |()| Variant::nil())
    }

    /// Replaces the contents with the last save, and saves from then on. If a database or a script's store
    /// must be asked first, the report says that it is still loading, and `loaded` follows.
    #[func(gd_self)]
    fn load_now(this: Gd<Self>) -> Gd<NsLoadReport> {
        NsLoadReport::of(Self::saver(&this).and_then(|it| it.load_now()))
    }

    /// Removes the file, even one that cannot be read. The contents stay, and the next change is saved.
    #[func(gd_self)]
    fn erase(this: Gd<Self>) -> bool {
        Self::saver(&this).and_then(|it| it.erase()).is_ok()
    }

    /// The absolute path of the file for `key`, whether or not it exists. A game that is kept in
    /// memory has no files.
    #[func]
    fn get_file_path(&self) -> GString {
        if self.saver.get().is_none() {
            return GString::new();
        }
        let unstarted = || stores::describe(&self.get_key());
        let path = (self.saver.handle()).map_or_else(unstarted, |saver| saver.describe());
        // Godot's paths have forward slashes on Windows too.
        from_text(&path.replace(std::path::MAIN_SEPARATOR, "/"))
    }

    /// Writes every node that has a key and is in play into one save slot in `folder`, all or nothing.
    /// False, with an error, if there is no such node. It warns if it leaves out a key that was loaded
    /// earlier. While a game is open, it is `NsSaveGame.save_slot()`.
    #[func]
    fn save_all(folder: GString) -> bool {
        with_slot(&folder, slots::save_all)
    }

    /// Restores every node whose key is in the slot in `folder`, as one change. While a game is open,
    /// it is `NsSaveGame.load_slot()`.
    #[func]
    fn load_all(folder: GString) -> bool {
        with_slot(&folder, slots::load_all)
    }

    /// Whether `folder` has a save slot, even one that cannot be read. The slots of `NsSaveGame`
    /// count too.
    #[func]
    fn has_slot(folder: GString) -> bool {
        threads::require_main("A save slot") && stores::slot(&folder).exists()
    }

    /// Removes the save slot in `folder`, even one that cannot be read. Other files stay. True if
    /// there is no slot afterwards.
    #[func]
    fn erase_slot(folder: GString) -> bool {
        with_slot(&folder, SaveSlot::erase)
    }

    #[func]
    fn get_backpack(&self) -> NodeRef {
        self.read(|it| it.backpack)
    }

    #[func(gd_self)]
    fn set_backpack(this: impl IntoGd<NsBackpackSave>, backpack: NodeRef) {
        let Some(mut this) = threads::guard(this) else {
            return;
        };
        let has_changed = this.bind().get_backpack() != backpack;
        this.bind().exports.borrow_mut().backpack = backpack;
        this.update_configuration_warnings();
        if has_changed && this.is_node_ready() {
            Self::configure(this, Self::restart);
        }
    }

    #[func]
    fn get_key(&self) -> GString {
        self.read(|it| it.key.clone())
    }

    #[func(gd_self)]
    fn set_key(this: impl IntoGd<NsBackpackSave>, key: GString) {
        Self::set(this.into_gd(), |it| it.key = key);
    }

    #[func]
    fn get_autosave(&self) -> bool {
        self.read(|it| it.autosave)
    }

    #[func(gd_self)]
    fn set_autosave(this: impl IntoGd<NsBackpackSave>, autosave: bool) {
        Self::set(this.into_gd(), |it| it.autosave = autosave);
    }

    #[func]
    fn get_delay(&self) -> f64 {
        self.read(|it| it.delay)
    }

    #[func(gd_self)]
    fn set_delay(this: impl IntoGd<NsBackpackSave>, delay: f64) {
        Self::set(this.into_gd(), |it| it.delay = delay);
    }

    #[func]
    fn get_storage(&self) -> i64 {
        match self.read(|it| it.file_owner == FileOwner::Player) {
            true => Self::STORAGE_PLAYER,
            false => Self::STORAGE_SERVER,
        }
    }

    #[func(gd_self)]
    fn set_storage(this: impl IntoGd<NsBackpackSave>, value: i64) {
        let Some(this) = threads::guard(this) else {
            return;
        };
        let file_owner = match value {
            Self::STORAGE_SERVER => FileOwner::Server,
            Self::STORAGE_PLAYER => FileOwner::Player,
            _ => return (this.upcast::<Node>()).error(format!("there is no storage {value}.")),
        };
        Self::set(this, |it| it.file_owner = file_owner);
    }

    #[func]
    fn get_erase_on_death(&self) -> bool {
        self.read(|it| it.erase_on_death)
    }

    #[func(gd_self)]
    fn set_erase_on_death(this: impl IntoGd<NsBackpackSave>, erase_on_death: bool) {
        Self::set(this.into_gd(), |it| it.erase_on_death = erase_on_death);
    }

    #[func]
    fn get_keep_scene_size(&self) -> bool {
        self.read(|it| it.keep_scene_size)
    }

    #[func(gd_self)]
    fn set_keep_scene_size(this: impl IntoGd<NsBackpackSave>, keep: bool) {
        Self::set(this.into_gd(), |it| it.keep_scene_size = keep);
    }
}

impl NsBackpackSave {
    /// The inventory to save, and for a spawner the world items that it lists.
    fn find_inventory(&self) -> Option<(Inventory, Option<Rc<dyn Ground>>)> {
        match self
            .get_backpack()
            .or_else(|| self.base().get_parent())?
            .try_cast::<NsWorldItemSpawner>()
        {
            Ok(spawner) => {
                let (pose_list, ground) = spawner.bind().ground();
                Some((pose_list, Some(ground)))
            }
            Err(node) => Some((core_of_node(&node)?, None)),
        }
    }

    /// The default, with an error, on the wrong thread.
    fn read<T: Default>(&self, read: impl FnOnce(&SaveExports) -> T) -> T {
        let exports = self.saver.get().map(|_| self.exports.borrow());
        exports.map(|it| read(&it)).unwrap_or_default()
    }

    fn set(this: Gd<Self>, change: impl FnOnce(&mut SaveExports)) {
        Self::configure(this, |node| change(&mut node.exports.borrow_mut()));
    }

    /// Makes `change`, and then tells the saver with no bind held: it may load, and run handlers.
    fn configure(this: Gd<Self>, change: impl FnOnce(&Self)) {
        let Some(this) = threads::guard(this) else {
            return;
        };
        let node = this.bind();
        change(&node);
        let (saver, settings) = (node.saver.handle(), node.exports.borrow().settings());
        drop(node);
        match saver {
            Some(saver) => saver.configure(settings),
            None if settings.key.is_empty() || !this.is_node_ready() || in_editor() => {}
            None => Self::require_backpack_soon(&this),
        }
    }

    /// Makes a saver that has no key yet, so that it runs no game code.
    fn restart(&self) {
        self.saver.close();
        let Some((inventory, ground)) = self.find_inventory().filter(|_| !in_editor()) else {
            return;
        };
        // The saves work on both each frame, even outside the tree.
        self.saver.thread_pin().pin();
        thread_pin_of(&inventory).pin();
        let mut keyless = self.exports.borrow().settings();
        keyless.key.clear();
        let node = self.to_gd().upcast::<Node>();
        let host = NodeSaver::new(node.clone(), inventory.clone());
        let saves = stores::current();
        start_driver();
        *self.saver.0.borrow_mut() = node.accept(match ground {
            Some(ground) => Saver::start_on_ground(&saves, &inventory, ground, keyless, host),
            None => Saver::start(&saves, &inventory, keyless, host),
        });
    }

    /// A script may call from its own `_ready()`, which comes before this node's.
    fn saver(this: &Gd<Self>) -> Result<Saver, SaveError> {
        if !threads::require_main("Saving and loading") {
            return Err(SaveError::NotSaving);
        }
        if this.bind().saver.handle().is_none() {
            Self::configure(this.clone(), Self::restart);
        }
        if !this.is_instance_valid() {
            return Err(SaveError::NotSaving);
        }
        let saver = this.bind().saver.handle();
        Self::require_backpack(this);
        saver.ok_or(SaveError::NotSaving)
    }

    fn require_backpack(this: &Gd<Self>) {
        if this.bind().saver.handle().is_none() && this.bind().find_inventory().is_none() {
            fail(&ScriptBridge::new(this.clone().upcast()), NO_BACKPACK);
        }
    }

    /// A script may set `backpack` just after it has added the node and given it a key.
    fn require_backpack_soon(this: &Gd<Self>) {
        let id = this.instance_id();
        let check = Callable::from_fn("require_backpack", move |_| {
            let this = Gd::<Self>::try_from_instance_id(id).ok();
            this.filter(|it| it.is_inside_tree())
                .iter()
                .for_each(Self::require_backpack);
        });
        check.call_deferred(&[]);
    }
}
