//! What the save tests share.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::LazyLock;
use std::task::Poll;
use std::time::Duration;
use std::{env, fs, process};

pub use ns_backpack_core::*;

pub use crate::common::*;
pub use crate::disk::Disk;

pub const SECOND: Duration = Duration::from_secs(1);

/// It turns into a coin after 100 seconds.
pub static MILK: LazyLock<Definition> = LazyLock::new(|| {
    define("milk", |draft| {
        draft.max_stack = 5;
        draft.abilities.perishable = Some(Lifespan {
            length: 100.0.into(),
            becomes: Some((&*COIN).into()),
        });
    })
});

/// The common definitions, and milk.
pub fn catalog() -> HashMap<Name, Definition> {
    let mut catalog = crate::common::catalog();
    catalog.insert(MILK.id.clone(), MILK.clone());
    catalog
}

/// A save that leaves the size of the root as it is.
pub fn save_of(items: &str) -> String {
    format!("(version: 1, items: [{items}])")
}

pub fn report(moved: usize, overflow: usize) -> LoadReport {
    let mut report = LoadReport::default();
    (report.moved, report.overflow) = (moved, overflow);
    report
}

#[track_caller]
pub fn text(inventory: &Inventory) -> String {
    inventory.tree().check_invariants().unwrap();
    inventory.serialize().unwrap()
}

#[track_caller]
pub fn restore_with(layout: Layout, save: &str, catalog: &dyn Catalog) -> (Inventory, LoadReport) {
    let inventory = Inventory::new(layout);
    let report = inventory.deserialize(save, catalog).unwrap();
    inventory.tree().check_invariants().unwrap();
    (inventory, report)
}

#[track_caller]
pub fn restore(layout: Layout, save: &str) -> (Inventory, LoadReport) {
    restore_with(layout, save, &catalog())
}

/// The usual catalogue, with `new` in place of the definition that has its id.
pub fn catalog_with(new: &Definition) -> HashMap<Name, Definition> {
    let mut catalog = catalog();
    catalog.insert(new.id.clone(), new.clone());
    catalog
}

/// The units of each definition: placed, loaded or waiting.
pub fn census(inventory: &Inventory) -> HashMap<Name, u64> {
    let tree = inventory.tree();
    let items = tree.items().into_iter();
    let stacks = items.flat_map(|item| item.rounds().runs().iter().chain([&item.stack]));
    let placed = stacks.map(|stack| (&stack.definition.id, stack.quantity));
    let waiting = tree.overflow().iter();
    let waiting = waiting.flat_map(|(item, rounds)| rounds.into_iter().chain([item]));
    let mut census = HashMap::new();
    for (id, quantity) in placed.chain(waiting.map(|it| (it.definition, it.quantity))) {
        *census.entry(id.clone()).or_default() += quantity.units();
    }
    census
}

#[track_caller]
pub fn give(inventory: &Inventory, definition: &Definition, units: u64) {
    let added = inventory.add(definition, &Data::default(), units);
    assert_eq!(added, Ok(units));
}

#[track_caller]
pub fn first(inventory: &Inventory, definition: &Definition) -> Item {
    inventory.tree().stacks(definition).next().unwrap().clone()
}

#[track_caller]
pub fn pass(definition: &Definition, from: &Inventory, to: &Inventory) {
    from.transfer(first(from, definition).id, None, to).unwrap();
}

/// Texts by key.
pub type Batch = BTreeMap<String, Option<String>>;

pub fn batch(texts: &[(&str, Option<&str>)]) -> Batch {
    let own = |(key, text): &(&str, Option<&str>)| (key.to_string(), text.map(String::from));
    texts.iter().map(own).collect()
}

/// A digest is slow without optimisation, and the crash tests need the same few very often.
fn key_of(name: &str) -> Key {
    thread_local!(static KEYS: RefCell<BTreeMap<String, Key>> = RefCell::default());
    KEYS.with_borrow_mut(|keys| {
        keys.entry(name.into())
            .or_insert_with(|| Key::new(name))
            .clone()
    })
}

pub fn file_name(key: &str) -> String {
    Key::new(key).file_name()
}

/// A store that does all its work in the next poll.
pub fn store_on(storage: &(impl Storage + Clone + 'static)) -> FolderStore {
    FolderStore::new(storage.clone()).without_thread(usize::MAX)
}

#[track_caller]
pub fn hold(store: &dyn Store, key: &str) -> Result<Record, SaveError> {
    let ask = |_| match store.load(&key_of(key)) {
        Poll::Ready(loaded) => Some(loaded),
        Poll::Pending => None,
    };
    (0..100).find_map(ask).expect("the store answers")
}

/// Takes hold of the keys, and gives the writes that replace their saves.
pub fn writes_for(store: &dyn Store, batch: &Batch) -> Result<Vec<KeyWrite>, SaveError> {
    let write = |(key, text): (&String, &Option<String>)| {
        let revision = hold(store, key)?.revision;
        Ok(KeyWrite::new(
            key_of(key),
            revision,
            text.as_deref().map(Into::into),
        ))
    };
    batch.iter().map(write).collect()
}

/// Returns when the store has reported it, which may be before it has tidied up.
pub fn commit_writes(store: &dyn Store, writes: Vec<KeyWrite>) -> Result<(), CommitError> {
    store.commit(CommitId(1), writes);
    store.wait();
    let [(id, result)] = store.poll().try_into().unwrap();
    assert_eq!(id, CommitId(1));
    result
}

pub fn commit(store: &dyn Store, batch: &Batch) -> Result<(), CommitError> {
    commit_writes(store, writes_for(store, batch)?)
}

/// Writes a key's file, as someone with an editor does.
pub fn plant(storage: &dyn Storage, key: &str, text: &str) {
    storage.write(&file_name(key), text.as_bytes()).unwrap();
    storage.sync_file(&file_name(key)).unwrap();
    storage.sync_names().unwrap();
}

/// The last save of a key, whoever holds it.
#[track_caller]
pub fn read(store: &FolderStore, key: &str) -> Option<String> {
    store.read(&Key::new(key)).unwrap().map(|it| it.to_string())
}

pub fn coins(units: u64) -> String {
    save_of(&format!("(item: \"coin\", quantity: {units}, at: (0, 0))"))
}

/// The settings of a saver that loads and writes only when it is asked to.
pub fn manual(key: &str) -> SaverSettings {
    let mut settings = SaverSettings::new(key);
    settings.autosave = false;
    settings
}

/// A folder that does not exist yet, and is removed afterwards.
pub struct Scratch(pub PathBuf);

impl Scratch {
    pub fn new(name: &str) -> Self {
        let name = format!("{name}-{}", process::id());
        // Cargo names a folder only for tests, and the fuzz targets share this file.
        let parent = option_env!("CARGO_TARGET_TMPDIR").map_or_else(env::temp_dir, PathBuf::from);
        Self(parent.join(name))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

#[derive(Clone, Default)]
pub struct Events(Rc<RefCell<Vec<SaverEvent>>>);

impl Events {
    pub fn take(&self) -> Vec<SaverEvent> {
        self.0.take()
    }
}

impl SaverHost for Events {
    fn announce(&self, event: SaverEvent) {
        self.0.borrow_mut().push(event);
    }
}

/// An inventory with its saver.
pub struct Kept {
    pub inventory: Inventory,
    pub saver: Saver,
    pub events: Events,
}

impl Kept {
    pub fn start(saves: &Rc<Saves>, inventory: Inventory, settings: SaverSettings) -> Self {
        let events = Events::default();
        Self {
            saver: Saver::start(saves, &inventory, settings, events.clone()).unwrap(),
            inventory,
            events,
        }
    }

    /// The failures that it has heard of since the last call.
    pub fn failures(&self) -> Vec<SaveError> {
        let failure = |event| match event {
            SaverEvent::Failed(error) => Some(error),
            _ => None,
        };
        self.events.take().into_iter().filter_map(failure).collect()
    }

    /// Gives it a living owner.
    pub fn embody(&self) -> Agent {
        let agent = Agent::new(Standalone);
        agent.set_own(vec![self.inventory.clone()]);
        agent
    }
}

/// One run of a game, with a clock that the test turns.
pub struct Game {
    pub storage: Box<dyn Storage>,
    new_store: Box<dyn Fn() -> FolderStore>,
    pub saves: Rc<Saves>,
    now: Cell<Duration>,
}

impl Game {
    pub fn new(storage: &(impl Storage + Clone + 'static)) -> Self {
        Self::of(Saves::new(store_on(storage), Rc::new(catalog())), storage)
    }

    /// A saved game, whose keys outlive their inventories.
    pub fn open(storage: &(impl Storage + Clone + 'static)) -> Self {
        Self::of(Saves::open(store_on(storage), Rc::new(catalog())), storage)
    }

    pub fn of(saves: Rc<Saves>, storage: &(impl Storage + Clone + 'static)) -> Self {
        saves.set_budget(Budget::Inventories(usize::MAX));
        let storage = storage.clone();
        Self {
            storage: Box::new(storage.clone()),
            new_store: Box::new(move || store_on(&storage)),
            saves,
            now: Cell::default(),
        }
    }

    pub fn keep(&self, key: &str) -> Kept {
        self.keep_with(scripted(list(4)), SaverSettings::new(key))
    }

    pub fn keep_with(&self, inventory: Inventory, settings: SaverSettings) -> Kept {
        Kept::start(&self.saves, inventory, settings)
    }

    pub fn tick(&self, passed: Duration) -> Vec<SaveError> {
        self.now.set(self.now.get() + passed);
        self.saves.tick(self.now.get())
    }

    /// Ticks until what has changed is written, if its delay is the usual one and nothing fails.
    pub fn autosave(&self) {
        for passed in [Duration::ZERO, SECOND, Duration::ZERO, Duration::ZERO] {
            self.tick(passed);
        }
    }

    /// Ticks with the clock stopped, until `kept` has something to hear.
    #[track_caller]
    pub fn hear(&self, kept: &Kept) -> Vec<SaverEvent> {
        for _ in 0..100 {
            self.tick(Duration::ZERO);
            match kept.events.take() {
                events if events.is_empty() => {}
                events => return events,
            }
        }
        panic!("the saver heard nothing");
    }

    /// What a game that started now would find.
    #[track_caller]
    pub fn file(&self, key: &str) -> Option<String> {
        read(&(self.new_store)(), key)
    }

    pub fn plant(&self, key: &str, text: &str) {
        plant(&*self.storage, key, text);
    }

    /// The units of a definition in the file of a key, if it has one.
    #[track_caller]
    pub fn stored(&self, key: &str, definition: &Definition) -> Option<u64> {
        let save = self.file(key)?;
        Some(total(&restore(body(), &save).0, definition))
    }
}
