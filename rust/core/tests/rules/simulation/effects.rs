//! Making a call, and what it is allowed to make or destroy.

use ns_backpack_core::*;

use super::Game;
use super::calls::Call;
use super::gear_calls::GearCall;
use super::state::Totals;

impl Game<'_> {
    /// What the call's `check_*` says, if it has one.
    pub(super) fn preview(
        &self,
        owner: usize,
        call: &Call,
    ) -> Option<Result<Option<Landing>, Refusal>> {
        let (it, all) = (&self.inventories[owner], &self.inventories);
        Some(match call {
            Call::AddAt(stack, at) => it.check_add(stack.clone(), at).and(Ok(None)),
            Call::Move(id, to, at) => it.check_move(*id, None, &all[*to], at).map(Some),
            Call::Split(id, to, at, units) => {
                it.check_move(*id, Some(*units), &all[*to], at).map(Some)
            }
            Call::Swap(id, to, other) => it.check_swap(*id, &all[*to], *other).and(Ok(None)),
            Call::Gear(GearCall::Fold(id, is_folded)) => {
                it.check_fold(*id, *is_folded).and(Ok(None))
            }
            _ => return None,
        })
    }

    /// Books on `totals` what the call makes or destroys if it succeeds, as far as that is certain.
    fn book(&self, it: &Inventory, call: &Call, totals: &mut Totals) {
        let state = &self.state;
        let units = |stack: &Stack| i64::from(stack.quantity.get());
        let in_slot = |slot| it.tree().slot(slot).cloned();
        match call {
            Call::AddAt(stack, _) | Call::Place(stack, ..) => {
                totals.add(&stack.definition, units(stack));
            }
            Call::Consume(stack) | Call::RemoveFromSlots(stack) => {
                totals.add(&stack.definition, -units(stack));
            }
            Call::Remove(id) => state.write_off(*id, totals),
            Call::SetQuantity(id, quantity) => {
                if let Some((_, item)) = state.items.get(id) {
                    totals.add(item.definition(), *quantity as i64 - units(&item.stack));
                }
            }
            Call::RemoveFromSlot(slot, taken) => match in_slot(*slot) {
                Some(old) if old.quantity().units() == *taken => state.write_off(old.id, totals),
                Some(old) => totals.add(old.definition(), -(*taken as i64)),
                None => {}
            },
            Call::SetSlot(slot, new) => {
                match in_slot(*slot) {
                    Some(old)
                        if new
                            .as_ref()
                            .is_some_and(|it| it.definition == *old.definition()) =>
                    {
                        totals.add(old.definition(), -units(&old.stack));
                    }
                    Some(old) => state.write_off(old.id, totals),
                    None => {}
                }
                new.iter()
                    .for_each(|new| totals.add(&new.definition, units(new)));
            }
            Call::Reset(_) => {
                let items = (0..it.tree().slot_count()).filter_map(in_slot);
                items.for_each(|old| state.write_off(old.id, totals));
            }
            _ => {}
        }
    }

    /// Makes the call, and books on `totals` what it says that it makes or destroys.
    pub(super) fn run(&self, owner: usize, call: Call, totals: &mut Totals) -> Result<(), Refusal> {
        let (it, all) = (&self.inventories[owner], &self.inventories);
        self.book(it, &call, totals);
        match call {
            Call::Add(stack) => it
                .add(&stack.definition, &stack.state.data, stack.quantity.units())
                .map(|added| totals.add(&stack.definition, added as i64)),
            Call::AddToSlots(stack) => it
                .add_to_slots(&stack.definition, stack.quantity.units())
                .map(|added| totals.add(&stack.definition, added as i64)),
            Call::Fire(gun) => it
                .consume_round(gun)
                .map(|round| totals.add(&round.definition, -1)),
            Call::AddAt(stack, at) => it.add_at(stack, &at).map(drop),
            Call::Move(id, to, at) => it.move_to(id, None, &all[to], &at),
            Call::Split(id, to, at, units) => it.move_to(id, Some(units), &all[to], &at),
            Call::Transfer(id, to, units) => it.transfer(id, units, &all[to]).map(drop),
            Call::Swap(id, to, other) => it.swap(id, &all[to], other),
            Call::Remove(id) => it.remove(id),
            Call::SetQuantity(id, units) => it.set_quantity(id, units),
            Call::SetData(id, data) => it.set_data(id, data),
            Call::Consume(stack) => it.consume(&stack.definition, stack.quantity.units()),
            Call::Sort(parent, mode) => it.sort(parent, mode),
            Call::Reload(gun) => it.reload(gun),
            Call::Unload(id) => it.unload(id),
            Call::RemoveFromSlots(stack) => {
                it.remove_from_slots(&stack.definition, stack.quantity.units())
            }
            Call::RemoveFromSlot(slot, units) => it.remove_from_slot(slot, units),
            Call::MoveSlot(from, to) => it.move_slot(from, to),
            Call::SetSlot(slot, stack) => it.set_slot(slot, stack, None),
            Call::Place(stack, slot, rotation) => it.place(stack, slot, rotation),
            Call::MoveItem(from, to, rotation) => it.move_on_grid(from, to, rotation),
            Call::Rotate(slot) => it.rotate(slot),
            Call::SetLayout(layout) => it.set_layout(layout),
            Call::Reset(slots) => it.reset_slots(slots),
            Call::Gear(call) => self.run_gear(owner, call, totals),
        }
    }
}
