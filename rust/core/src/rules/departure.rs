//! Whether an item, or a part of it, may leave its place.

use crate::commit::{self, Inventory, Portion};
use crate::item::Item;
use crate::refusal::{Refusal, require};

impl Portion<'_> {
    /// Whether it may set out for `target`. A locked item stays where it is worn.
    pub(crate) fn check_departure(&self, target: &Inventory) -> Result<(), Refusal> {
        let Some((source, item)) = &self.origin else {
            return Ok(());
        };
        let is_locked = item.location.slot().is_some() && !item.definition().removable;
        require(!is_locked, Refusal::Locked)?;
        if *source == target {
            source.check_leave(item)
        } else {
            source.check_leave_whole(item)
        }
    }
}

impl Inventory {
    /// Asks the game whether an item, or a part of it, may leave its place.
    pub(crate) fn check_leave(&self, item: &Item) -> Result<(), Refusal> {
        let may_leave = commit::ask(|| self.host().can_leave(self, item));
        require(may_leave, Refusal::NotAllowed)
    }

    /// Asks for its contents too, so that a bag cannot smuggle them out of the inventory.
    pub(crate) fn check_leave_whole(&self, item: &Item) -> Result<(), Refusal> {
        self.check_leave(item)?;
        let tree = self.tree();
        let mut contents = tree.contents(item.id).into_iter();
        contents.try_for_each(|inner| self.check_leave(inner))
    }
}
