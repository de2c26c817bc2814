//! The calls that see only the numbered slots. They know nothing of shapes.

use super::delivery::Delivery;
use super::placement::Scope;
use crate::commit::{self, Inventory, Portion};
use crate::item::{Data, Definition, Item, ItemId, Location, Quantity, Rotation, Stack};
use crate::refusal::{Refusal, require};

impl Inventory {
    /// Tops up stacks in slot order, then fills accepting empty slots one stack at a time. Gives
    /// how many were placed, and refuses only if that is none.
    pub fn add_to_slots(&self, definition: &Definition, units: u64) -> Result<u64, Refusal> {
        self.add_within(Scope::Slots, definition, &Data::default(), units)
    }

    /// Destroys `units`, lowest slots first, or nothing if there are too few. Passes over an item
    /// that has contents.
    pub fn remove_from_slots(&self, definition: &Definition, units: u64) -> Result<(), Refusal> {
        self.change(|| {
            let tree = self.tree();
            require(tree.count_in_slots(definition) >= units, Refusal::NotFound)?;
            let first = tree
                .find_slot(definition)
                .and_then(|index| tree.slot(index));
            let first = first.map(|stack| stack.id);
            drop(tree);
            self.spend(units, first, |tree| {
                tree.in_slot_order(tree.stacks(definition))
            })
        })
    }

    /// Destroys `units` of one slot, or nothing if it has too few.
    pub fn remove_from_slot(&self, index: usize, units: u64) -> Result<(), Refusal> {
        self.change(|| self.destroy(&Portion::take(self, self.in_slot(index)?.id, Some(units))?))
    }

    /// Joins the target if it has room and the source has no data. Otherwise a list swaps or
    /// moves; on a grid, see [`move_on_grid`](Self::move_on_grid).
    pub fn move_slot(&self, from: usize, to: usize) -> Result<(), Refusal> {
        self.change(|| {
            require(from != to, Refusal::Invalid)?;
            let item = self.in_slot(from)?;
            let beneath = self.tree().cell_owner(to).cloned();
            let Some(other) = beneath.filter(|other| other.id != item.id) else {
                return self.move_on_grid(from, to, item.location.rotation());
            };
            let is_mergeable =
                item.data().is_empty() || item.definition().abilities().has_merge_hook;
            let is_alike = is_mergeable && item.stack.state.is_compatible(&other.stack.state);
            if is_alike && self.room_in(&other, item.definition()) > 0 {
                let portion = Portion::of(self, &item);
                portion.check_departure(self)?;
                return Delivery::joining(portion, self, &other)?
                    .carry_out()
                    .map(drop);
            }
            let can_swap = !self.tree().is_shaped(&other.location);
            require(can_swap, Refusal::NoRoom)?;
            self.swap(item.id, self, other.id)
        })
    }

    /// Writes a slot, in `rotation` or else in the one that it has; `None` clears it. The quantity
    /// may pass `max_stack`. Writing the definition that is there keeps its id and contents.
    pub fn set_slot(
        &self,
        index: usize,
        stack: Option<Stack>,
        rotation: Option<Rotation>,
    ) -> Result<(), Refusal> {
        self.change(|| {
            require(index < self.tree().slot_count(), Refusal::Invalid)?;
            let old = self.tree().slot(index).cloned();
            let Some(stack) = stack else {
                return old.map_or(Ok(()), |old| self.destroy(&Portion::of(self, &old)));
            };
            let stacks_holders = stack.definition.can_hold() && stack.quantity != Quantity::ONE;
            require(!stacks_holders, Refusal::Invalid)?;
            let rotation = rotation.unwrap_or_else(|| self.rotation_at(index));
            match old {
                Some(old) if *old.definition() == stack.definition => {
                    self.overwrite(&old, stack, rotation)
                }
                old => self.replace(old, stack, &self.location_of(index, rotation)?),
            }
        })
    }

    /// [`set_slot`](Self::set_slot) with a copy of `original`, which brings its wear, age, rarity and
    /// affixes along. Written back over that item itself, it leaves those as they are by now.
    pub fn set_slot_to_copy(
        &self,
        index: usize,
        mut stack: Stack,
        original: &Item,
        rotation: Option<Rotation>,
    ) -> Result<(), Refusal> {
        let is_there = self
            .tree()
            .slot(index)
            .is_some_and(|it| it.id == original.id);
        if is_there || stack.definition != *original.definition() {
            return self.set_slot(index, Some(stack), rotation);
        }
        stack.state.copy_qualities(&original.stack.state);
        self.change(|| {
            self.set_slot(index, Some(stack), rotation)?;
            // It may have been written over an item of its kind, whose state has stayed.
            let mut written = self.in_slot(index)?;
            written.stack.state.copy_qualities(&original.stack.state);
            self.put(written)
        })
    }

    /// Whether an item of this kind could be written to a slot.
    pub fn can_accept(&self, definition: &Definition, index: usize) -> bool {
        self.can_place(definition, index, self.rotation_at(index), None)
    }

    /// Whether the slot calls may add this kind of item to `stack`, which item `id` holds.
    pub fn can_stack(&self, id: ItemId, stack: &Stack, definition: &Definition) -> bool {
        let verdict = || commit::ask(|| self.host().can_stack(id, stack));
        stack.definition == *definition
            && !definition.can_hold()
            && verdict().unwrap_or(stack.data().is_empty() || definition.abilities().has_merge_hook)
    }

    /// How many units of this kind the stack in a slot can still take.
    pub fn room(&self, index: usize, definition: &Definition) -> u64 {
        let tree = self.tree();
        tree.slot(index)
            .map_or(0, |item| self.room_in(item, definition))
    }

    fn room_in(&self, item: &Item, definition: &Definition) -> u64 {
        let room = item.stack.room();
        let can_join = room > 0 && self.can_stack(item.id, &item.stack, definition);
        if can_join { room } else { 0 }
    }

    fn overwrite(&self, old: &Item, stack: Stack, rotation: Rotation) -> Result<(), Refusal> {
        // A script writes a quantity and data. The rest of the state stays.
        let stack = old
            .stack
            .with_quantity(stack.quantity)
            .with_data(stack.state.data);
        let location = self.tree().normalize(&old.location.turned(rotation));
        if location != old.location {
            self.shift(old, location.clone())?;
        }
        // `rewrite` asks about added units; any other write must be accepted as well.
        if stack.quantity <= old.quantity() {
            let mut portion = Portion::of(self, old);
            portion.stack = stack.clone();
            self.check_hooks(&portion, &location)?;
        }
        self.rewrite(Item {
            stack,
            ..old.moved_to(location)
        })
    }

    fn replace(&self, old: Option<Item>, stack: Stack, location: &Location) -> Result<(), Refusal> {
        let portion = Portion::new(stack);
        let old_id = old.as_ref().map(|old| old.id);
        let outgoing = old_id.map(|id| (ItemId::ROOT, self.tree().weight(id)));
        self.tree()
            .check_free(portion.shape(), location, old_id.as_slice())?;
        self.check_admission(&portion, location, outgoing)?;
        if let Some(old) = old {
            self.destroy(&Portion::of(self, &old))?;
        }
        let delivery = Delivery::admitted(portion, self, location.clone())?;
        delivery.carry_out().map(drop)
    }

    pub(super) fn in_slot(&self, index: usize) -> Result<Item, Refusal> {
        self.tree().slot(index).cloned().ok_or(Refusal::NotFound)
    }

    pub(super) fn location_of(&self, index: usize, turn: Rotation) -> Result<Location, Refusal> {
        let location = self.tree().slot_location(index, turn);
        location.ok_or(Refusal::Invalid)
    }
}
