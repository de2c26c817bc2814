//! Takes back changes that have been committed, when the game code that made them has failed.
//!
//! A transaction would not do: it holds signals back and forbids saving, although most such code
//! never fails.

use std::cell::RefCell;

use super::{Change, Inventory, atomically, is_asking, is_changing, write};
use crate::refusal::Refusal;
use crate::tree::Edit;

type Inverses = Vec<(Inventory, Edit)>;

thread_local! {
    /// Present while commits are recorded: what would undo each, oldest first.
    static RECORDED: RefCell<Option<Inverses>> = const { RefCell::new(None) };
}

/// What became of the changes of code that has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FailedChanges {
    /// The inventories are as they were.
    #[error("Its changes to inventories were undone.")]
    Undone,
    /// For example because one of the inventories has closed since.
    #[error("Its changes could not be undone: {0}")]
    Kept(Refusal),
}

/// Puts the outer recording back, even after a panic.
struct RecordingGuard(Option<Inverses>);

impl Drop for RecordingGuard {
    fn drop(&mut self) {
        RECORDED.replace(self.0.take());
    }
}

/// Runs `body` as usual. If that gives `None`, all that it and its listeners have committed is undone
/// as one new change.
pub fn undo_on_failure<T>(body: impl FnOnce() -> Option<T>) -> Result<T, FailedChanges> {
    if is_asking() {
        return body().ok_or(FailedChanges::Undone);
    }
    // Nothing is committed while a transaction is open.
    if is_changing() {
        return atomically(|| body().ok_or(Refusal::Invalid)).or(Err(FailedChanges::Undone));
    }
    let (value, inverses) = with_inverses(body);
    value.ok_or_else(|| {
        let mut newest_first = inverses.into_iter().rev();
        atomically(|| newest_first.try_for_each(|(inventory, edit)| write(&inventory, edit)))
            .map_or_else(FailedChanges::Kept, |()| FailedChanges::Undone)
    })
}

fn with_inverses<T>(body: impl FnOnce() -> T) -> (T, Inverses) {
    let mut outer = RecordingGuard(RECORDED.replace(Some(Vec::new())));
    let value = body();
    let inverses = RECORDED.take().unwrap_or_default();
    if let Some(outer) = &mut outer.0 {
        outer.extend_from_slice(&inverses);
    }
    (value, inverses)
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
