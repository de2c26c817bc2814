//! The one path of every change: write it, then keep or undo it whole, then tell of it.
//!
//! A change can span inventories, and game code can open one around further calls. So the open
//! change belongs to the thread, and calls find it without being handed it.

mod event;
mod journal;
mod plan;
mod record;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::thread::LocalKey;

pub use event::Event;
use journal::Journal;
pub(crate) use plan::Plan;
pub use record::ItemState;
pub(crate) use record::{Change, Fit};

use crate::refusal::require;
use crate::tree::Edit;
use crate::{Agent, Inventory, Refusal};

thread_local! {
    static JOURNAL: RefCell<Journal> = const { RefCell::new(Journal::new()) };
    static UNANNOUNCED: RefCell<VecDeque<Journal>> = const { RefCell::new(VecDeque::new()) };
    static ACTOR: RefCell<Option<Actor>> = const { RefCell::new(None) };
    static OPEN_CHANGES: Cell<u32> = const { Cell::new(0) };
    static RUNNING_HOOKS: Cell<u32> = const { Cell::new(0) };
    static ANNOUNCERS: Cell<u32> = const { Cell::new(0) };
}

/// Counts one more of something for as long as it lives, even through a panic in game code.
struct Counted(&'static LocalKey<Cell<u32>>);

impl Counted {
    fn new(count: &'static LocalKey<Cell<u32>>) -> Self {
        count.set(count.get() + 1);
        Self(count)
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.set(self.0.get() - 1);
    }
}

/// Undoes what was written after `mark`, unless it is defused.
struct Rollback {
    mark: Option<usize>,
}

impl Drop for Rollback {
    fn drop(&mut self) {
        if let Some(mark) = self.mark {
            let undone = JOURNAL.with_borrow_mut(|journal| journal.split_off(mark));
            undone.roll_back();
        }
    }
}

/// Runs `body` as one change across any inventories: if it fails, all that it changed is undone.
/// Listeners hear of it when the outermost transaction has succeeded.
///
/// ```
/// # use ns_backpack_core::*;
/// # let coin = Definition::from(Draft { max_stack: 99, ..Draft::default() }.compile()?);
/// let purse = Inventory::new(Slots::list(2)?);
/// purse.add(&coin, &Data::default(), 5)?;
/// let trade = transaction(|| {
///     purse.consume(&coin, 3)?;
///     purse.consume(&coin, 3)
/// });
/// assert_eq!(trade, Err(Refusal::NotFound));
/// assert_eq!(purse.tree().count(&coin), 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn transaction<T, E: From<Refusal>>(body: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    require(RUNNING_HOOKS.get() == 0, Refusal::Busy)?;
    let value = {
        let _open = Counted::new(&OPEN_CHANGES);
        let mark = Some(JOURNAL.with_borrow(Journal::len));
        let mut rollback = Rollback { mark };
        let value = body()?;
        rollback.mark = None;
        value
    };
    if OPEN_CHANGES.get() == 0 {
        publish();
    }
    Ok(value)
}

/// Whether a change is open, so that what inventories hold now may still be undone.
pub fn is_changing() -> bool {
    OPEN_CHANGES.get() > 0
}

/// A [`transaction`] whose body refuses.
pub(crate) fn atomically<T>(body: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    transaction(body)
}

/// Applies an edit as a part of the open change.
pub(crate) fn write(inventory: &Inventory, mut edit: Edit) -> Result<(), Refusal> {
    write_in_place(inventory, &mut edit)
}

/// An edit is large enough for moving it to show in a profile. What is left in it means nothing.
fn write_in_place(inventory: &Inventory, edit: &mut Edit) -> Result<(), Refusal> {
    debug_assert!(is_changing(), "every write belongs to a change");
    // A hook may have freed its node since the change began.
    require(!inventory.is_closed(), Refusal::NotFound)?;
    inventory.tree().check_growth(edit)?;
    JOURNAL.with_borrow_mut(|journal| journal.apply(inventory, edit))
}

/// Notes, as a part of the open change, that a part was fitted to an item.
pub(crate) fn note_fit(inventory: &Inventory, fit: Fit) {
    JOURNAL.with_borrow_mut(|journal| journal.note_fit(inventory, fit));
}

/// Runs game code that may read inventories but not change them.
pub(crate) fn ask<T>(hook: impl FnOnce() -> T) -> T {
    let _running = Counted::new(&RUNNING_HOOKS);
    hook()
}

/// Whose request is being carried out.
#[derive(Clone)]
pub(crate) struct Actor {
    pub agent: Agent,
    /// The request's name, or `None` while game code handles an action of its own.
    pub action: Option<&'static str>,
}

/// Runs `body` on behalf of `actor`.
pub(crate) fn acting<T>(actor: Option<Actor>, body: impl FnOnce() -> T) -> T {
    let outer = ACTOR.replace(actor);
    let value = body();
    ACTOR.set(outer);
    value
}

pub(crate) fn actor() -> Option<Actor> {
    ACTOR.with_borrow(Clone::clone)
}

fn publish() {
    let mut journal = JOURNAL.take();
    journal.settle();
    for change in journal.changes() {
        let inventory = &change.inventory;
        inventory.tell_observers(|observer| observer.committed(change));
    }
    // A change made by a handler is heard after all of the change that it answers.
    if ANNOUNCERS.get() > 0 {
        return UNANNOUNCED.with_borrow_mut(|journals| journals.push_back(journal));
    }
    let announcing = Counted::new(&ANNOUNCERS);
    // What handlers do is the game's doing, not the requesting player's.
    acting(None, || {
        event::announce(journal.changes());
        while let Some(later) = UNANNOUNCED.with_borrow_mut(VecDeque::pop_front) {
            event::announce(later.changes());
        }
    });
    drop(announcing);
    JOURNAL.replace(journal.recycled());
}
