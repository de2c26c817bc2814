//! Keeps changes out of an inventory whose save is about to replace them.

use std::cell::Cell;
use std::rc::Rc;

use super::transaction::in_one_commit;
use super::{Change, Inventory};
use crate::refusal::{Refusal, require};
use crate::tree::Edit;

/// Which changes an inventory takes. Any other is refused as `NotReady`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Gate {
    #[default]
    Open,
    /// It is being set up, and may turn out to have no save. It takes start items, but exchanges
    /// nothing with another inventory.
    StartItems,
    /// It is being set up, and is sure to be replaced. It takes a size, for a save that gives none.
    LayoutOnly,
    Closed,
    /// It only shows copies of items that lie elsewhere, so any change is `NotAllowed`.
    ReadOnly,
    /// Open for the length of [`Inventory::regardless_of_save`].
    Passing,
}

/// One gate can guard many inventories, as a ground's does its drops.
pub(crate) type SharedGate = Rc<Cell<Gate>>;

/// Tells whether an open change is an exchange: it spans inventories, and touches an item that
/// was there before.
#[derive(Default)]
pub(super) struct ExchangeWatch {
    /// The writes that it has seen.
    seen: usize,
    spans_inventories: bool,
    touches_old_item: bool,
}

impl ExchangeWatch {
    /// Whether `next` may follow the `earlier` writes.
    pub fn check(&mut self, earlier: &[Change], next: &Change) -> Result<(), Refusal> {
        let is_real = |change: &&Change| !change.inventory.host().is_workbench();
        let first = &earlier.iter().find(is_real).unwrap_or(next).inventory;
        let is_other = |change: &Change| is_real(&change) && change.inventory != *first;
        let is_old = |change: &Change| {
            is_real(&change) && change.items.iter().any(|item| item.before.is_some())
        };
        let unseen = &earlier[self.seen..];
        self.spans_inventories |= unseen.iter().any(is_other);
        self.touches_old_item |= unseen.iter().any(is_old);
        self.seen = earlier.len();
        let is_exchange =
            (self.spans_inventories || is_other(next)) && (self.touches_old_item || is_old(next));
        require(!is_exchange, Refusal::NotReady)
    }
}

impl Gate {
    /// `ExchangeWatch` has the last word on `StartItems`.
    pub(super) fn check(self, edit: &Edit) -> Result<(), Refusal> {
        let is_layout_only =
            || edit.items.is_empty() && edit.own_state.is_none() && edit.overflow.is_none();
        let is_allowed = match self {
            Self::Open | Self::Passing | Self::StartItems => true,
            Self::LayoutOnly => is_layout_only(),
            Self::Closed => false,
            Self::ReadOnly => return Err(Refusal::NotAllowed),
        };
        require(is_allowed, Refusal::NotReady)
    }
}

/// Shuts a gate again, even after a panic.
struct Reclose(SharedGate, Gate);

impl Drop for Reclose {
    fn drop(&mut self) {
        // A load may have opened it for good meanwhile.
        if self.0.get() == Gate::Passing {
            self.0.set(self.1);
        }
    }
}

impl Inventory {
    /// From now on it only shows copies, which are written [regardless](Self::regardless_of_save).
    pub(crate) fn make_read_only(&self) {
        self.set_gate(Some(Rc::new(Cell::new(Gate::ReadOnly))));
    }

    /// Runs `body`, which may give it start items or a layout although it waits for its save.
    /// Listeners hear of that behind the gate, or they could move in an item that the load would wipe.
    pub fn set_up<T>(&self, body: impl FnOnce() -> T) -> T {
        match self.gate() {
            Gate::Open => body(),
            _ => in_one_commit(|| self.regardless_of_save(body)),
        }
    }

    /// Opens the gate for the length of `body`, also to the listeners of what that commits.
    pub(crate) fn regardless_of_save<T>(&self, body: impl FnOnce() -> T) -> T {
        let _reclose = self.shared_gate().map(|gate| {
            let before = gate.replace(Gate::Passing);
            Reclose(gate, before)
        });
        body()
    }
}
