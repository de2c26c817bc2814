//! A checked change that has not happened yet. A preview and the real call make the same plan.

use smallvec::SmallVec;

use super::{Fit, Inventory};
use crate::item::{Item, ItemId, Location, Quantity, Uid};
use crate::refusal::Refusal;
use crate::tree::Edit;

/// The edits that one step makes, in up to two inventories.
#[derive(Default)]
pub(crate) struct Plan<'a> {
    edits: SmallVec<[(&'a Inventory, Edit); 1]>,
    /// Parts that are moved into a slot, with their hosts.
    fits: Vec<(&'a Inventory, ItemId, ItemId)>,
}

impl<'a> Plan<'a> {
    pub fn edit(&mut self, inventory: &'a Inventory) -> &mut Edit {
        let known = self.edits.iter().position(|(each, _)| *each == inventory);
        let position = known.unwrap_or_else(|| {
            self.edits.push((inventory, Edit::default()));
            self.edits.len() - 1
        });
        &mut self.edits[position].1
    }

    /// Notes where a move ends, in case that fits a part to an item.
    pub fn note_arrival(&mut self, inventory: &'a Inventory, id: ItemId, location: &Location) {
        if location.is_mount() {
            self.fits.push((inventory, location.parent, id));
        }
    }

    /// Whether [`carry_out`](Self::carry_out) would stay within the limits, and keep the rules that
    /// items bring along.
    pub fn check(&self) -> Result<(), Refusal> {
        let mut edits = self.edits.iter();
        edits.try_for_each(|(inventory, edit)| {
            let tree = inventory.tree();
            if !tree.involves_abilities(edit) {
                return tree.check_limits(edit);
            }
            let mut edit = edit.clone();
            inventory.complete(&mut edit)?;
            tree.check_limits(&edit)
        })
    }

    /// Writes the plan into the open change. Gives the id of the item that it made, if any.
    pub fn carry_out(mut self) -> Result<Option<ItemId>, Refusal> {
        let mut born = None;
        for (inventory, edit) in &mut self.edits {
            for (id, item) in &mut edit.items {
                if let Some(item) = item.as_mut().filter(|item| item.id == ItemId::UNBORN) {
                    inventory.give_id(item);
                    (*id, born) = (item.id, Some(item.id));
                }
            }
            inventory.complete(edit)?;
            super::transaction::write_in_place(inventory, edit)?;
        }
        for &(inventory, host, part) in &self.fits {
            let part = born.filter(|_| part == ItemId::UNBORN).unwrap_or(part);
            let actor = super::acting().map(|acting| acting.actor);
            super::note_fit(inventory, Fit { host, part, actor });
        }
        Ok(born)
    }
}

impl Inventory {
    #[inline]
    pub(crate) fn complete(&self, edit: &mut Edit) -> Result<(), Refusal> {
        let tree = self.tree();
        if !tree.involves_abilities(edit) {
            return Ok(());
        }
        // A workbench is no place: what passes over it ages as it does where it ends.
        let now = (!self.host().is_workbench()).then(|| self.now());
        tree.complete(edit, now, &|item, to| self.check_shift(item, to))
    }

    /// Gives an item its id, and a uid if it needs one.
    #[inline]
    pub(crate) fn give_id(&self, item: &mut Item) {
        item.id = self.id_for(item);
        if item.uid.is_none() && item.definition().max_stack == Quantity::ONE {
            item.uid = Uid::of_new(item.id);
        }
    }

    /// A former replica holds ids that another process made, so the host's word is checked.
    pub(crate) fn unused_id(&self) -> ItemId {
        loop {
            let id = self.host().next_id(self);
            if self.tree().item(id).is_none() {
                return id;
            }
        }
    }
}
