//! The nodes that stand for the entries of a spawner's pose list.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;
use std::rc::{Rc, Weak};

use godot::classes::Engine;
use godot::prelude::*;
use ns_backpack_core::{Event, Inventory, Item, ItemId, Piles, Whereabouts};

use super::backlog::Backlog;
use super::body::SyncedBody;
use super::crowd::Crowd;
use super::item_view::ItemNews;
use super::removals::Removals;
use super::{NsWorldItemSpawner, pose_list, world_item};
use crate::agent::DropTarget;
use crate::convert::NodeRef;
use crate::engine;
use crate::inventory::{InventoryListener, thread_pin_of};
use crate::pose::Pose;

pub struct SpawnedItems {
    pub spawner: NodeRef,
    pub parent: Cell<NodeRef>,
    /// Each is outside the tree until its entry is committed.
    bodies: RefCell<BTreeMap<ItemId, SyncedBody>>,
    /// They outlast their nodes, so that a level can be saved as it is freed.
    inventories: RefCell<BTreeMap<ItemId, Inventory>>,
    pub removals: Removals,
    pub piles: RefCell<Piles>,
    /// Those whose transaction is still open, or was undone.
    pub unconfirmed: RefCell<BTreeSet<ItemId>>,
    /// Those that have been freed since the last update, or have moved, and where to.
    pub touched: RefCell<BTreeMap<ItemId, Option<Pose>>>,
    pub crowd: Crowd,
    backlog: Backlog,
    /// The server is writing poses, and need not read them back.
    pub is_writing_poses: Cell<bool>,
    pub is_update_due: Cell<bool>,
    pub is_surplus_due: Cell<bool>,
    /// The level and world of its items in one frame, since they are asked about one by one.
    surroundings: Cell<Option<(u64, Whereabouts)>>,
}

impl InventoryListener for Weak<SpawnedItems> {
    fn on_event(&self, event: Event<'_>) {
        let Some(spawned) = self.upgrade() else {
            return;
        };
        match event {
            Event::Added(state) => spawned.add_node_in_turn(&state.item),
            Event::Altered(_) if spawned.is_writing_poses.get() => {}
            Event::Altered(state) => drop(spawned.interpolate(&state.item)),
            Event::Removed(state) => spawned.remove_node(state.item.id),
            Event::Changed => spawned.remove_surplus(),
            _ => {}
        }
    }

    fn whereabouts(&self, entry: Option<&Item>) -> Option<Whereabouts> {
        // The list itself is always followed. Otherwise a client that has left the level would keep
        // its last entries, and a node for each.
        let of_entry = || self.upgrade()?.whereabouts_of(entry?.id);
        Some(of_entry().unwrap_or_default())
    }
}

impl SpawnedItems {
    pub fn new(spawner: &Gd<Node>) -> Self {
        Self {
            spawner: NodeRef::new(Some(spawner)),
            parent: Cell::default(),
            bodies: RefCell::default(),
            inventories: RefCell::default(),
            removals: Removals::new(NodeRef::new(Some(spawner))),
            piles: RefCell::default(),
            unconfirmed: RefCell::default(),
            touched: RefCell::default(),
            crowd: Crowd::default(),
            backlog: Backlog::default(),
            is_writing_poses: Cell::new(false),
            is_update_due: Cell::new(false),
            is_surplus_due: Cell::new(false),
            surroundings: Cell::new(None),
        }
    }

    /// Those that still exist, oldest first.
    pub fn nodes(&self) -> Vec<Gd<Node>> {
        let bodies = self.bodies.borrow();
        bodies.values().filter_map(|it| it.node.get()).collect()
    }

    /// Makes `node` the one of an entry.
    pub fn note(self: &Rc<Self>, id: ItemId, node: &Gd<Node>, pose: Pose) {
        self.removals.watch(id, node);
        let this = Rc::downgrade(self);
        let made = NodeRef::new(Some(node));
        world_item::mark_as_spawned(node, move |news| {
            this.upgrade().and_then(|it| it.hear(id, made, news));
        });
        self.bodies
            .borrow_mut()
            .insert(id, SyncedBody::new(node, pose));
        self.unconfirmed.borrow_mut().insert(id);
        if let Some(inventory) = world_item::core_of(node) {
            (self.piles.borrow_mut()).add(id, inventory.clone(), pose.origin().to_array());
            self.inventories.borrow_mut().insert(id, inventory);
        }
    }

    fn hear(self: &Rc<Self>, id: ItemId, node: NodeRef, news: ItemNews) -> Option<()> {
        self.body(id).filter(|body| body.node == node)?;
        match news {
            ItemNews::Moved(pose) => drop(self.touched.borrow_mut().insert(id, Some(pose))),
            ItemNews::Changed => self.piles.borrow_mut().note_contents(id),
            ItemNews::Freed => {
                self.touched.borrow_mut().entry(id).or_default();
                self.piles.borrow_mut().forget(id);
                self.removals.note_freed(id, &node.get()?);
                // Physics frames stop while the game is paused, and saves and peers must still hear.
                if thread_pin_of(self.inventories.borrow().get(&id)?).is_pinned() {
                    self.update_soon();
                }
            }
        }
        Some(())
    }

    fn whereabouts_of(&self, id: ItemId) -> Option<Whereabouts> {
        let (pose, frame) = (
            self.body(id)?.pose,
            Engine::singleton().get_process_frames(),
        );
        let surroundings = match self.surroundings.get() {
            Some((when, known)) if when == frame => known,
            _ => DropTarget::site_of(&self.spawner.get()?).surroundings(Some(pose)),
        };
        self.surroundings.set(Some((frame, surroundings)));
        Some(Whereabouts {
            position: Some(pose.position()),
            ..surroundings
        })
    }

    pub fn pose_list(&self) -> Option<Inventory> {
        let spawner = self.spawner.get()?.try_cast::<NsWorldItemSpawner>().ok()?;
        Some(spawner.bind().ground().0)
    }

    /// The node of an entry, unless it has been freed, and its inventory.
    pub fn find(&self, id: ItemId) -> Option<(Option<Gd<Node>>, Inventory)> {
        let inventory = self.inventories.borrow().get(&id)?.clone();
        Some((self.body(id)?.node.get(), inventory))
    }

    pub fn simulate(&self, is_own: bool) {
        let ids: Vec<_> = self.bodies.borrow().keys().copied().collect();
        for id in ids {
            self.simulate_one(id, is_own);
        }
    }

    /// Setting a node's property may run its script, so nothing is borrowed meanwhile.
    fn simulate_one(&self, id: ItemId, is_own: bool) -> Option<()> {
        let mut body = self.body(id)?;
        body.simulate(is_own);
        self.set_body(id, body)
    }

    pub fn body(&self, id: ItemId) -> Option<SyncedBody> {
        self.bodies.borrow().get(&id).copied()
    }

    /// Does nothing if its entry has gone meanwhile.
    pub fn set_body(&self, id: ItemId, body: SyncedBody) -> Option<()> {
        *self.bodies.borrow_mut().get_mut(&id)? = body;
        Some(())
    }

    /// Where it was last seen, exactly.
    pub fn last_pose(&self, id: ItemId) -> Option<Pose> {
        let unsent = self.touched.borrow().get(&id).copied().flatten();
        (unsent.filter(|it| it.is_finite())).or_else(|| Some(self.body(id)?.pose))
    }

    /// A server has made its nodes already, and a client may be sent thousands of entries at once.
    fn add_node_in_turn(self: &Rc<Self>, entry: &Item) {
        if self.body(entry.id).is_some() || self.backlog.admits(entry.id) {
            self.add_node(entry);
        }
        self.work_off_backlog_soon();
    }

    fn work_off_backlog_soon(self: &Rc<Self>) -> Option<()> {
        self.backlog.needs_another_frame().then_some(())?;
        // A timer also runs while the game is paused.
        let mut timer = engine::root()?.get_tree_or_null()?.create_timer(0.0)?;
        let this = Rc::downgrade(self);
        let work = move |_: &[&Variant]| this.upgrade().iter().for_each(Self::work_off_backlog);
        timer.connect("timeout", &Callable::from_fn("add_world_items", work));
        Some(())
    }

    fn work_off_backlog(self: &Rc<Self>) {
        for id in self.backlog.take_turns() {
            // The entry may have moved or gone meanwhile.
            let entry = self.pose_list().and_then(|it| it.tree().item(id).cloned());
            if let Some(entry) = entry.filter(|_| self.body(id).is_none()) {
                self.add_node(&entry);
            }
        }
        self.work_off_backlog_soon();
    }

    fn add_node(self: &Rc<Self>, entry: &Item) -> Option<()> {
        let id = entry.id;
        if self.body(id).is_none() {
            let (spawner, pose) = (
                self.spawner.get()?.try_cast().ok()?,
                pose_list::pose_of(entry)?,
            );
            self.note(id, &NsWorldItemSpawner::instantiate(&spawner, pose)?, pose);
            self.simulate_one(id, false)?;
        }
        self.unconfirmed.borrow_mut().remove(&id);
        if !is_readying_children(&self.parent_node()?) {
            return self.attach(id);
        }
        let this = Rc::downgrade(self);
        let attach = move |_: &[&Variant]| this.upgrade().and_then(|it| it.attach(id)).is_some();
        Callable::from_fn("attach_world_item", attach).call_deferred(&[]);
        Some(())
    }

    fn parent_node(&self) -> Option<Gd<Node>> {
        self.parent.get().get().or_else(|| self.spawner.get())
    }

    fn attach(&self, id: ItemId) -> Option<()> {
        let (body, mut parent) = (self.body(id)?, self.parent_node()?);
        let mut node = body.node.get().filter(|it| it.get_parent().is_none())?;
        node.set_name(&format!("WorldItem{}", id.get()));
        node.set("transform", &body.pose.under(&parent).to_variant());
        parent.add_child(&node);
        let arguments = [body.node.get()?.to_variant()];
        self.spawner.get()?.emit_signal("spawned", &arguments);
        Some(())
    }

    /// On a client, follows the server's item.
    fn interpolate(self: &Rc<Self>, entry: &Item) -> Option<()> {
        let (pose, mut body) = (pose_list::pose_of(entry)?, self.body(entry.id)?);
        // The server may hear its own poses late, and rounded.
        if body.pose.is_close_to(pose) {
            return None;
        }
        if body.node.get().is_none() {
            // Another server has given this id to another item.
            self.remove_node(entry.id);
            return self.add_node(entry);
        }
        body.interpolate("global_transform", pose);
        (self.piles.borrow_mut()).note_position(entry.id, pose.origin().to_array());
        self.set_body(entry.id, body)
    }

    pub fn remove_node(&self, id: ItemId) {
        let body = self.bodies.borrow_mut().remove(&id);
        self.inventories.borrow_mut().remove(&id);
        self.removals.forget(id);
        self.piles.borrow_mut().forget(id);
        self.unconfirmed.borrow_mut().remove(&id);
        self.touched.borrow_mut().remove(&id);
        if let Some(mut node) = body.and_then(|it| it.node.get()) {
            node.queue_free();
            // Its name may be needed again in this frame.
            let name = format!("Gone{}", node.instance_id());
            node.set_name(&name);
        }
    }

    /// For the spawner's last notification.
    pub fn end(&self) {
        self.removals.make_final();
        let is_orphan = |node: &Gd<Node>| node.get_parent().is_none();
        self.nodes()
            .into_iter()
            .filter(is_orphan)
            .for_each(Gd::free);
    }
}

/// A node takes no new child while `_ready()` runs in its present ones, and the first is first.
fn is_readying_children(node: &Gd<Node>) -> bool {
    let first_child = |node: &Gd<Node>| (node.get_child_count() > 0).then(|| node.get_child(0))?;
    node.is_inside_tree()
        && !node.is_node_ready()
        && successors(first_child(node), first_child).any(|it| it.is_node_ready())
}
