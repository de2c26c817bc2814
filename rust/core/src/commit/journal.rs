//! What the open change has overwritten so far.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::record::{Change, Fit, ItemChange};
use crate::tree::Edit;
use crate::{Inventory, Refusal};

/// One change for each write, oldest first. They hold old states only, until they are settled.
#[derive(Default)]
pub(super) struct Journal(Vec<Change>);

impl Journal {
    /// The writes that a journal keeps room for between commits.
    const USUAL: usize = 16;

    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn split_off(&mut self, mark: usize) -> Self {
        Self(self.0.split_off(mark))
    }

    pub fn apply(&mut self, inventory: &Inventory, edit: &mut Edit) -> Result<(), Refusal> {
        let change = Change::before(inventory, edit);
        inventory.apply(edit)?;
        self.0.push(change);
        Ok(())
    }

    pub fn note_fit(&mut self, inventory: &Inventory, fit: Fit) {
        let mut change = Change::before(inventory, &Edit::default());
        change.fits.push(fit);
        self.0.push(change);
    }

    pub fn roll_back(mut self) {
        self.merge();
        for change in self.0 {
            let old = |item: ItemChange| (item.id, item.before.map(|state| state.item));
            let undone = change.inventory.apply(&mut Edit {
                layout: change.old_layout,
                overflow: change.old_overflow,
                items: change.items.into_iter().map(old).collect(),
            });
            debug_assert_eq!(undone, Ok(()), "the state before a change is sound");
        }
    }

    /// Leaves the net effect: an item that came and went, or moved and moved back, is not in it.
    pub fn settle(&mut self) {
        self.0.retain(|change| change.inventory.has_audience());
        self.merge();
        self.0.retain_mut(Change::settle);
    }

    /// Once settled, what the commit did to each inventory that it touched.
    pub fn changes(&self) -> &[Change] {
        &self.0
    }

    /// Empties it for the next commit, which then need not allocate.
    pub fn recycled(mut self) -> Self {
        self.0.clear();
        self.0.shrink_to(Self::USUAL);
        self
    }

    /// Leaves one change for each inventory, with the first state of everything.
    fn merge(&mut self) {
        if self.0.len() < 2 {
            return;
        }
        let mut positions = FxHashMap::<Inventory, usize>::default();
        let mut merged = Vec::<Change>::new();
        for change in self.0.drain(..) {
            match positions.entry(change.inventory.clone()) {
                Entry::Occupied(position) => merged[*position.get()].append(change),
                Entry::Vacant(position) => {
                    position.insert(merged.len());
                    merged.push(change);
                }
            }
        }
        merged.iter_mut().for_each(Change::keep_first_states);
        self.0 = merged;
    }
}
