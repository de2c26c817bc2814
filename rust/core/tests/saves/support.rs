//! What the save tests share.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};
use std::{fs, process, thread};

pub use ns_backpack_core::*;

pub use crate::common::*;
pub use crate::disk::Disk;

pub const SECOND: Duration = Duration::from_secs(1);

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

pub fn batch(texts: &[(&str, Option<&str>)]) -> Batch {
    let own = |(key, text): &(&str, Option<&str>)| (key.to_string(), text.map(String::from));
    texts.iter().map(own).collect()
}

/// A folder that does not exist yet, and is removed afterwards.
pub struct Scratch(pub PathBuf);

impl Scratch {
    pub fn new(name: &str) -> Self {
        let name = format!("{name}-{}", process::id());
        Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name))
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
    /// Gives it a living owner.
    pub fn embody(&self) -> Agent {
        let agent = Agent::new(Standalone);
        agent.set_own(vec![self.inventory.clone()]);
        agent
    }
}

/// One run of a game, with a clock that the test turns.
pub struct Game {
    pub store: Store,
    pub saves: Rc<Saves>,
    now: Cell<Duration>,
}

impl Game {
    pub fn new(storage: &(impl Storage + Clone + 'static)) -> Self {
        let store = Store::new(storage.clone());
        Self {
            saves: Saves::new(store.clone(), Rc::new(catalog())),
            store,
            now: Cell::default(),
        }
    }

    pub fn keep(&self, key: &str) -> Kept {
        self.keep_with(scripted(list(4)), SaverSettings::new(key))
    }

    pub fn keep_with(&self, inventory: Inventory, settings: SaverSettings) -> Kept {
        let events = Events::default();
        Kept {
            saver: Saver::start(&self.saves, &inventory, settings, events.clone()).unwrap(),
            inventory,
            events,
        }
    }

    pub fn tick(&self, passed: Duration) -> Vec<SaveError> {
        self.now.set(self.now.get() + passed);
        self.saves.tick(self.now.get())
    }

    /// Ticks with the clock stopped, until the writing thread has given `kept` something to hear.
    #[track_caller]
    pub fn hear(&self, kept: &Kept) -> Vec<SaverEvent> {
        let started = Instant::now();
        while started.elapsed() < 60 * SECOND {
            self.tick(Duration::ZERO);
            match kept.events.take() {
                events if events.is_empty() => thread::sleep(Duration::from_millis(1)),
                events => return events,
            }
        }
        panic!("the saver heard nothing");
    }

    /// The units of a definition in the file of a key, if it has one.
    #[track_caller]
    pub fn stored(&self, key: &str, definition: &Definition) -> Option<u64> {
        let save = self.store.read(key).unwrap()?;
        Some(total(&restore(body(), &save).0, definition))
    }
}
