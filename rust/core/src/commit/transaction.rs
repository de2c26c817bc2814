//! The open change.
//!
//! Game code runs inside a change, inside a check and inside an announcement, and from there it can
//! call any inventory. So the thread remembers which of these it is in. Each is left by a guard's
//! `Drop`, so that a panic in game code does not affect later calls.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use super::journal::Journal;
use super::{Change, Fit, Inventory, act_as, event, revocation};
use crate::refusal::{Refusal, require};
use crate::tree::Edit;

thread_local! {
    static JOURNAL: RefCell<Journal> = const { RefCell::new(Journal::new()) };
    static IS_ANNOUNCING: Cell<bool> = const { Cell::new(false) };
    /// What waits until listeners have heard of the present commit.
    static UNANNOUNCED: RefCell<VecDeque<Later>> = const { RefCell::new(VecDeque::new()) };
    static IS_ASKING: Cell<bool> = const { Cell::new(false) };
}

enum Later {
    /// One that a listener has made.
    Commit(Journal),
    Task(Box<dyn FnOnce()>),
}

/// One level of the open change. Dropping it undoes what was written since, unless it was kept.
struct TransactionGuard {
    undo_from: Option<usize>,
    is_outermost: bool,
}

impl TransactionGuard {
    fn open() -> Self {
        JOURNAL.with_borrow_mut(|journal| Self {
            undo_from: Some(journal.len()),
            is_outermost: !std::mem::replace(&mut journal.is_open, true),
        })
    }

    /// Tells whether that has committed the change.
    fn keep(mut self) -> bool {
        self.undo_from = None;
        self.is_outermost
    }
}

impl Drop for TransactionGuard {
    fn drop(&mut self) {
        let undone = JOURNAL.with_borrow_mut(|journal| {
            journal.is_open = !self.is_outermost;
            journal.split_off(self.undo_from?)
        });
        if let Some(undone) = undone {
            undone.roll_back();
        }
    }
}

struct RehearsalGuard {
    was_rehearsal: bool,
}

impl Drop for RehearsalGuard {
    fn drop(&mut self) {
        JOURNAL.with_borrow_mut(|journal| journal.is_rehearsal = self.was_rehearsal);
    }
}

struct AskingGuard {
    was_asking: bool,
}

impl Drop for AskingGuard {
    fn drop(&mut self) {
        IS_ASKING.set(self.was_asking);
    }
}

struct AnnouncingGuard;

impl Drop for AnnouncingGuard {
    fn drop(&mut self) {
        IS_ANNOUNCING.set(false);
        // Only a panic leaves any.
        if UNANNOUNCED.with_borrow(|queue| !queue.is_empty()) {
            UNANNOUNCED.take();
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
    require(!IS_ASKING.get(), Refusal::Busy)?;
    let guard = TransactionGuard::open();
    let value = body()?;
    if guard.keep() {
        publish();
    }
    Ok(value)
}

/// Whether a change is open, so that what inventories hold now may still be undone.
pub fn is_changing() -> bool {
    JOURNAL.with_borrow(|journal| journal.is_open)
}

/// A [`transaction`] whose body refuses.
pub(crate) fn atomically<T>(body: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    transaction(body)
}

/// A [`transaction`] that is always kept, so that listeners wait until `body` has ended.
pub(super) fn in_one_commit<T>(body: impl FnOnce() -> T) -> T {
    let guard = TransactionGuard::open();
    let value = body();
    if guard.keep() {
        publish();
    }
    value
}

/// Finds out what `body` would answer, by running it and undoing it. Nobody hears of it, so it may
/// change what this peer could not.
pub(crate) fn rehearse<T>(body: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    require(!IS_ASKING.get(), Refusal::Busy)?;
    rehearsing(body)
}

/// [`rehearse`] for a body that may only read.
pub(crate) fn rehearsing<T>(body: impl FnOnce() -> T) -> T {
    let _undone = TransactionGuard::open();
    let was_rehearsal = JOURNAL.with_borrow_mut(|it| std::mem::replace(&mut it.is_rehearsal, true));
    let _guard = RehearsalGuard { was_rehearsal };
    body()
}

/// Runs `body` within the open change, and shows `inspect` its writes, oldest first.
pub(crate) fn with_writes_of<T, U>(
    body: impl FnOnce() -> T,
    inspect: impl FnOnce(&[Change]) -> U,
) -> (T, U) {
    let mark = JOURNAL.with_borrow(Journal::len);
    let value = body();
    (
        value,
        JOURNAL.with_borrow(|journal| inspect(&journal.changes()[mark..])),
    )
}

/// For an observer: runs `task` once listeners have heard of the commit.
pub(crate) fn after_announcing(task: impl FnOnce() + 'static) {
    UNANNOUNCED.with_borrow_mut(|queue| queue.push_back(Later::Task(Box::new(task))));
}

pub(crate) fn is_asking() -> bool {
    IS_ASKING.get()
}

/// Whether the open change is only a trial, which is going to be undone.
pub fn is_rehearsing() -> bool {
    JOURNAL.with_borrow(|journal| journal.is_rehearsal)
}

/// Applies an edit as a part of the open change.
pub(crate) fn write(inventory: &Inventory, mut edit: Edit) -> Result<(), Refusal> {
    write_in_place(inventory, &mut edit)
}

/// Like [`write`], for an edit that a rule has made: with what follows from it, if the rules that
/// items bring along allow it.
pub(crate) fn write_checked(inventory: &Inventory, mut edit: Edit) -> Result<(), Refusal> {
    inventory.complete(&mut edit)?;
    write_in_place(inventory, &mut edit)
}

/// An edit is large enough for moving it to show in a profile. What is left in it means nothing.
pub(super) fn write_in_place(inventory: &Inventory, edit: &mut Edit) -> Result<(), Refusal> {
    debug_assert!(is_changing(), "every write belongs to a change");
    // A hook may have freed its node since the change began.
    require(!inventory.is_closed(), Refusal::NotFound)?;
    inventory.tree().check_limits(edit)?;
    JOURNAL.with_borrow_mut(|journal| journal.apply(inventory, edit))
}

/// Notes, as a part of the open change, that a part was fitted to an item.
pub(crate) fn note_fit(inventory: &Inventory, fit: Fit) {
    JOURNAL.with_borrow_mut(|journal| journal.note_fit(inventory, fit));
}

/// Runs game code that may read inventories but not change them.
pub(crate) fn ask<T>(hook: impl FnOnce() -> T) -> T {
    let was_asking = IS_ASKING.replace(true);
    let _guard = AskingGuard { was_asking };
    hook()
}

fn publish() {
    let mut journal = JOURNAL.take();
    journal.settle();
    let commit = journal.changes();
    revocation::note(commit);
    for (index, change) in commit.iter().enumerate() {
        (change.inventory).tell_observers(|observer| observer.committed(commit, index));
        change.inventory.set_alarm(f64::NEG_INFINITY);
    }
    // A change made by a handler is heard after all of the change that it answers.
    if IS_ANNOUNCING.replace(true) {
        return UNANNOUNCED.with_borrow_mut(|queue| queue.push_back(Later::Commit(journal)));
    }
    announce(&journal);
    JOURNAL.replace(journal.recycled());
}

fn announce(first: &Journal) {
    let _guard = AnnouncingGuard;
    // What handlers do is the game's doing, not the requesting player's.
    act_as(None, || {
        event::announce(first.changes());
        while let Some(later) = UNANNOUNCED.with_borrow_mut(VecDeque::pop_front) {
            match later {
                Later::Commit(journal) => event::announce(journal.changes()),
                Later::Task(task) => task(),
            }
        }
    });
}
