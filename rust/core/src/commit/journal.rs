//! What the open change has overwritten so far.

use rustc_hash::{FxHashMap, FxHashSet};

use super::record::{Change, Fit, ItemChange, ItemState, Record};
use crate::tree::Edit;
use crate::{Inventory, ItemId, Layout, Overflow, Refusal};

enum Entry {
    /// `None` if the item did not exist.
    Item(ItemId, Option<ItemState>),
    Layout(Box<Layout>),
    Overflow(Overflow),
    Fit(Fit),
}

/// Old states, oldest first. The first state of each item is all that undoing or reporting needs.
pub(super) struct Journal(Vec<(Inventory, Entry)>);

impl Journal {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn split_off(&mut self, mark: usize) -> Self {
        Self(self.0.split_off(mark))
    }

    pub fn apply(&mut self, inventory: &Inventory, edit: Edit) -> Result<(), Refusal> {
        let mark = self.len();
        {
            let tree = inventory.tree();
            let layout = edit.layout.as_ref().map(|_| tree.layout().clone());
            let layout = layout.map(|layout| Entry::Layout(Box::new(layout)));
            let items = edit.items.iter();
            let items = items.map(|(id, _)| Entry::Item(*id, ItemState::of(&tree, *id)));
            let overflow = edit.overflow.as_ref().map(|_| tree.overflow().clone());
            let overflow = overflow.map(Entry::Overflow);
            let entries = layout.into_iter().chain(overflow).chain(items);
            self.0.extend(entries.map(|old| (inventory.clone(), old)));
        }
        inventory.apply(edit).inspect_err(|_| self.0.truncate(mark))
    }

    pub fn note_fit(&mut self, inventory: &Inventory, fit: Fit) {
        self.0.push((inventory.clone(), Entry::Fit(fit)));
    }

    pub fn roll_back(self) {
        for change in self.by_inventory() {
            let old = |item: ItemChange| (item.id, item.before.map(|state| state.item));
            let undone = change.inventory.apply(Edit {
                layout: change.old_layout,
                overflow: change.old_overflow,
                items: change.items.into_iter().map(old).collect(),
            });
            debug_assert_eq!(undone, Ok(()), "the state before a change is sound");
        }
    }

    /// The net effect: an item that came and went, or moved and moved back, is not in it.
    pub fn into_record(mut self) -> Record {
        self.0.retain(|(inventory, _)| inventory.has_audience());
        let mut record = self.by_inventory();
        record.retain(Change::settle);
        record
    }

    /// Keeps the first state of everything, and fills in no `after`.
    fn by_inventory(self) -> Record {
        /// Most changes are this small, and searching them beats hashing.
        const FEW: usize = 8;
        let is_small = self.len() <= FEW;
        let mut record = Record::new();
        let mut positions = FxHashMap::default();
        let mut seen = FxHashSet::default();
        for (inventory, entry) in self.0 {
            let next = record.len();
            let position = if is_small {
                let mut changes = record.iter();
                changes.position(|change| change.inventory == inventory)
            } else {
                Some(*positions.entry(inventory.clone()).or_insert(next))
            };
            let position = position.unwrap_or(next);
            if position == next {
                record.push(Change::new(inventory));
            }
            let change = &mut record[position];
            match entry {
                Entry::Layout(layout) => drop(change.old_layout.get_or_insert(layout)),
                Entry::Overflow(list) => drop(change.old_overflow.get_or_insert(list)),
                Entry::Fit(fit) => change.fits.push(fit),
                Entry::Item(id, before) => {
                    let is_first = if is_small {
                        change.items.iter().all(|item| item.id != id)
                    } else {
                        seen.insert((position, id))
                    };
                    let after = None;
                    change
                        .items
                        .extend(is_first.then_some(ItemChange { id, before, after }));
                }
            }
        }
        record
    }
}
