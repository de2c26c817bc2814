//! What the open change has overwritten so far.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::Gate;
use super::Inventory;
use super::gate::ExchangeWatch;
use super::record::{Change, Fit, ItemChange};
use crate::refusal::Refusal;
use crate::tree::Edit;

#[derive(Default)]
pub(super) struct Journal {
    /// One for each write, oldest first. They hold old states only, until they are settled.
    changes: Vec<Change>,
    pub is_open: bool,
    /// All that it writes is going to be undone.
    pub is_rehearsal: bool,
    /// Present once it has written to an inventory that takes only start items.
    exchange: Option<ExchangeWatch>,
}

impl Journal {
    /// The writes that a journal keeps room for between commits.
    const USUAL: usize = 16;

    pub const fn new() -> Self {
        Self {
            changes: Vec::new(),
            is_open: false,
            is_rehearsal: false,
            exchange: None,
        }
    }

    pub fn len(&self) -> usize {
        self.changes.len()
    }

    /// `None` if there is nothing to undo, as after most refusals.
    pub fn split_off(&mut self, mark: usize) -> Option<Self> {
        let changes = self.changes.split_off(mark);
        if self.exchange.take().is_some() {
            let is_gated = |change: &Change| change.inventory.gate() == Gate::StartItems;
            self.exchange = self
                .changes
                .iter()
                .any(is_gated)
                .then(ExchangeWatch::default);
        }
        (!changes.is_empty()).then(|| Self {
            changes,
            ..Self::new()
        })
    }

    pub fn apply(&mut self, inventory: &Inventory, edit: &mut Edit) -> Result<(), Refusal> {
        let (change, gate) = (Change::before(inventory, edit), inventory.gate());
        gate.check(edit)?;
        if gate == Gate::StartItems || self.exchange.is_some() {
            self.exchange
                .get_or_insert_default()
                .check(&self.changes, &change)?;
        }
        inventory.apply(edit)?;
        self.changes.push(change);
        Ok(())
    }

    pub fn note_fit(&mut self, inventory: &Inventory, fit: Fit) {
        let mut change = Change::before(inventory, &Edit::default());
        change.fits.push(fit);
        self.changes.push(change);
    }

    pub fn roll_back(mut self) {
        self.merge();
        for change in self.changes {
            let old = |item: ItemChange| (item.id, item.before.map(|state| state.item));
            let undone = change.inventory.apply(&mut Edit {
                layout: change.old_layout,
                overflow: change.old_overflow,
                own_state: change.old_own_state,
                items: change.items.into_iter().map(old).collect(),
            });
            debug_assert_eq!(undone, Ok(()), "the state before a change is sound");
        }
    }

    /// Leaves the net effect: an item that came and went, or moved and moved back, is not in it.
    pub fn settle(&mut self) {
        self.changes
            .retain(|change| change.inventory.has_audience());
        self.merge();
        self.changes.retain_mut(Change::settle);
    }

    /// Once settled, what the commit did to each inventory that it touched.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// Empties it for the next commit, which then need not allocate.
    pub fn recycled(mut self) -> Self {
        self.changes.clear();
        self.exchange = None;
        self.changes.shrink_to(Self::USUAL);
        self
    }

    /// Leaves one change for each inventory, with the first state of everything.
    fn merge(&mut self) {
        if self.changes.len() < 2 {
            return;
        }
        let mut positions = FxHashMap::<Inventory, usize>::default();
        let mut merged = Vec::<Change>::new();
        for change in self.changes.drain(..) {
            match positions.entry(change.inventory.clone()) {
                Entry::Occupied(position) => merged[*position.get()].append(change),
                Entry::Vacant(position) => {
                    position.insert(merged.len());
                    merged.push(change);
                }
            }
        }
        merged.iter_mut().for_each(Change::keep_first_states);
        self.changes = merged;
    }
}
