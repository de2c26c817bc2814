//! Takes back changes that have been committed, when the game code that made them has failed.
//!
//! A transaction would not do: it holds signals back and forbids saving, although most such code
//! never fails.

use std::cell::RefCell;

use super::{Change, Inventory, atomically, write};
use crate::refusal::Refusal;
use crate::tree::Edit;

type Inverses = Vec<(Inventory, Edit)>;

thread_local! {
    /// Present while commits are recorded: what would undo each, oldest first.
    static RECORDED: RefCell<Option<Inverses>> = const { RefCell::new(None) };
}

/// What some code has committed. Dropping it keeps those changes.
pub struct Revocation(Inverses);

/// Puts the outer recording back, even after a panic.
struct RecordingGuard(Option<Inverses>);

impl Drop for RecordingGuard {
    fn drop(&mut self) {
        RECORDED.replace(self.0.take());
    }
}

impl Revocation {
    /// Runs `body` as usual, and records all that it and its listeners commit.
    pub fn record<T>(body: impl FnOnce() -> T) -> (T, Self) {
        let mut outer = RecordingGuard(RECORDED.replace(Some(Vec::new())));
        let value = body();
        let inverses = RECORDED.take().unwrap_or_default();
        if let Some(outer) = &mut outer.0 {
            outer.extend_from_slice(&inverses);
        }
        (value, Self(inverses))
    }

    /// Undoes it all as one new change, before anything else has changed. It is refused if one of
    /// the inventories has closed since.
    pub fn apply(self) -> Result<(), Refusal> {
        let mut newest_first = self.0.into_iter().rev();
        atomically(|| newest_first.try_for_each(|(inventory, edit)| write(&inventory, edit)))
    }
}

#[inline]
pub(super) fn note(commit: &[Change]) {
    RECORDED.with_borrow_mut(|recorded| recorded.iter_mut().for_each(|it| record(it, commit)));
}

#[cold]
fn record(inverses: &mut Inverses, commit: &[Change]) {
    inverses.extend(commit.iter().map(|it| (it.inventory.clone(), inverse(it))));
}

fn inverse(change: &Change) -> Edit {
    let old_items =
        (change.items.iter()).map(|item| (item.id, item.before.as_ref().map(|it| it.item.clone())));
    Edit {
        layout: change.old_layout.clone(),
        overflow: change.old_overflow.clone(),
        own_state: change.old_own_state.clone(),
        items: old_items.collect(),
    }
}
