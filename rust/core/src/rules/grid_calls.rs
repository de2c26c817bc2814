//! The slot calls that take a rotation.

use super::delivery::Delivery;
use crate::commit::{Inventory, Portion};
use crate::item::{Definition, ItemId, Quantity, Rotation, Stack};
use crate::refusal::{Refusal, require};

impl Inventory {
    /// Whether the game agrees, and every cell is inside and uncovered. The items of `index` and
    /// `ignored_slot` do not block.
    pub fn can_place(
        &self,
        definition: &Definition,
        index: usize,
        rotation: Rotation,
        ignored_slot: Option<usize>,
    ) -> bool {
        let tree = self.tree();
        let Some(location) = tree.slot_location(index, rotation) else {
            return false;
        };
        let id_in = |slot: Option<usize>| Some(tree.slot(slot?)?.id);
        let ignored = [Some(index), ignored_slot].map(|slot| id_in(slot).unwrap_or(ItemId::ROOT));
        let portion = || Portion::new(Stack::new(definition, Quantity::ONE));
        tree.check_free(&definition.shape, &location, &ignored)
            .is_ok()
            && self.check_hooks(&portion(), &location).is_ok()
    }

    /// The first empty slot that takes the item: all slots unrotated, then with one turn, and so on.
    pub fn find_placement(&self, definition: &Definition) -> Option<(usize, Rotation)> {
        let tree = self.tree();
        let portion = Portion::new(Stack::new(definition, Quantity::ONE));
        let mut free = tree.free_slots(portion.shape());
        let location = free.find(|location| self.check_hooks(&portion, location).is_ok())?;
        Some((tree.slot_index(&location)?, location.rotation()))
    }

    /// Makes one stack in an empty slot.
    pub fn place(&self, stack: Stack, index: usize, rotation: Rotation) -> Result<(), Refusal> {
        self.change(|| {
            let location = self.location_of(index, rotation)?;
            require(self.tree().slot(index).is_none(), Refusal::NoRoom)?;
            let portion = Portion::new(stack);
            self.tree().check_free(portion.shape(), &location, &[])?;
            let delivery = Delivery::settling(portion, self, location)?;
            delivery.carry_out().map(drop)
        })
    }

    /// Moves an item to an empty slot, or turns it where it is. It may overlap its own old cells.
    pub fn move_on_grid(&self, from: usize, to: usize, rotation: Rotation) -> Result<(), Refusal> {
        self.change(|| {
            let item = self.in_slot(from)?;
            let location = if from == to {
                self.tree().normalize(&item.location.turned(rotation))
            } else {
                require(self.tree().slot(to).is_none(), Refusal::NoRoom)?;
                self.location_of(to, rotation)?
            };
            self.shift(&item, location)
        })
    }

    /// Turns an item once, around the same corner.
    pub fn rotate(&self, index: usize) -> Result<(), Refusal> {
        self.move_on_grid(index, index, self.rotation_at(index).next())
    }

    /// How the item in a slot lies; unrotated for an empty slot.
    pub fn rotation_at(&self, index: usize) -> Rotation {
        let rotation = self.tree().slot(index).map(|item| item.location.rotation());
        rotation.unwrap_or_default()
    }
}
