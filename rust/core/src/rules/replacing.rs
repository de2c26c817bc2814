//! An item breaks or spoils. Nothing can veto that, and nothing that was in it is lost.

use super::delivery::Delivery;
use super::placement::Scope;
use super::workbench::Workbench;
use crate::commit::{self, Inventory, Plan, Portion};
use crate::item::{Decay, Definition, Item, ItemId, Location, Quantity, Stack};
use crate::refusal::{Refusal, require};
use crate::tree::{Edit, Leftovers};

fn forced(mut portion: Portion) -> Portion {
    portion.is_forced = true;
    portion
}

impl Inventory {
    /// Puts as many units of `successor` in the item's place, as of the game time `since`. Its
    /// contents go into the successor, or else, like its rounds, wherever there is room. What finds
    /// none is added to `leftovers`, unless this is a world item: that is `NoRoom`.
    pub(super) fn replace_item(
        &self,
        id: ItemId,
        successor: Option<&Definition>,
        since: f64,
        leftovers: &mut Leftovers,
    ) -> Result<(), Refusal> {
        let old = self.tree().find(id)?.clone();
        let successor = successor.map(|definition| {
            let mut stack = Stack::new(definition, old.quantity());
            // Until now it has lain where the old one did, wherever it is about to go.
            let rate = old.stack.state.extras().decay.map(Decay::rate);
            let perishable = definition.abilities().perishable.as_ref();
            let decay = perishable.map(|_| Decay::new(1.0, since, rate));
            stack
                .state
                .change(|it| (it.decay, it.is_pinned) = (decay, old.stack.is_pinned()));
            stack
        });
        if !self.tree().has_contents(&old)
            && commit::atomically(|| self.replace_in_place(&old, successor.clone())).is_ok()
        {
            return Ok(());
        }
        commit::atomically(|| self.take_apart(&old, successor, leftovers))
    }

    /// Has what [`replace_item`](Self::replace_item) could not place wait in the overflow list.
    pub(super) fn keep_leftovers(&self, leftovers: Leftovers) -> Result<(), Refusal> {
        if leftovers.is_empty() {
            return Ok(());
        }
        let edit = Edit {
            overflow: Some(self.tree().overflow().with(leftovers)?),
            ..Edit::default()
        };
        commit::write(self, edit)
    }

    fn replace_in_place(&self, old: &Item, successor: Option<Stack>) -> Result<(), Refusal> {
        let mut edit = Edit::default();
        edit.remove(old.id);
        commit::write_checked(self, edit)?;
        successor.map_or(Ok(()), |stack| {
            self.settle_at(forced(Portion::new(stack)), &old.location)
                .map(drop)
        })
    }

    fn settle_at<'a>(
        &'a self,
        portion: Portion<'a>,
        location: &Location,
    ) -> Result<ItemId, Refusal> {
        self.tree().check_free(portion.shape(), location, &[])?;
        Delivery::settling(portion, self, location.clone())?.carry_out()
    }

    fn take_apart(
        &self,
        old: &Item,
        successor: Option<Stack>,
        leftovers: &mut Leftovers,
    ) -> Result<(), Refusal> {
        let children: Vec<_> = self.tree().children(old.id).into_iter().cloned().collect();
        // One that holds others is never a stack, even for a moment.
        let (successor, copies) = match successor {
            Some(stack) if stack.definition.can_hold() => (
                Some(stack.with_quantity(Quantity::ONE)),
                stack.quantity.get() as usize,
            ),
            other => (other, 1),
        };
        let runs = old.rounds().runs();
        let bench = Workbench::new(self, children.len() + runs.len() + copies)?;
        let loose = successor.iter().cycle().take(copies).chain(runs);
        let mut plan = Plan::default();
        for (index, child) in children.iter().enumerate() {
            plan.relocate(self, child, &bench.0, Location::in_list(index))?;
        }
        plan.edit(self).remove(old.id);
        plan.carry_out()?;

        let mut spilt = Vec::new();
        for (index, stack) in loose.enumerate() {
            let slot = Location::in_list(children.len() + index);
            spilt.push(
                Delivery::admitted(forced(Portion::new(stack.clone())), &bench.0, slot)?
                    .carry_out()?,
            );
        }
        let heir = successor.and(spilt.first().copied());
        if let Some(heir) = heir {
            self.rehouse(&bench.0, heir, Some(&old.location), &[old.location.parent]);
        }
        let heir = heir.filter(|heir| self.tree().item(*heir).is_some());
        let parents = Vec::from_iter(heir.into_iter().chain([old.location.parent]));
        for child in &children {
            let same_place = heir.map(|parent| Location {
                parent,
                ..child.location.clone()
            });
            self.rehouse(&bench.0, child.id, same_place.as_ref(), &parents);
        }
        spilt
            .into_iter()
            .for_each(|id| self.rehouse(&bench.0, id, None, &[old.location.parent]));
        if bench.0.tree().is_empty() {
            return Ok(());
        }
        require(!self.is_world_item(), Refusal::NoRoom)?;
        leftovers.add_all_of(&bench.0.tree())
    }

    /// Moves what it can of an item of `source` to `place`, else into `parents`, else anywhere.
    pub(super) fn rehouse(
        &self,
        source: &Self,
        id: ItemId,
        place: Option<&Location>,
        parents: &[ItemId],
    ) {
        let rest = |units| Portion::take(source, id, units).map(forced);
        let settle = |place: &Location| {
            let mut portion = rest(None)?;
            portion.stack.quantity = portion
                .stack
                .quantity
                .min(portion.stack.definition.max_stack);
            commit::atomically(|| self.settle_at(portion, place))
        };
        // Each way may fail, and leaves what it could not place to the next.
        let _ = place.map(settle);
        for scope in parents
            .iter()
            .copied()
            .map(Scope::Within)
            .chain([Scope::Tree])
        {
            if let Ok(left) = rest(None) {
                let next = |quantity: Quantity| rest(Some(quantity.units()));
                let _ = commit::atomically(|| {
                    self.distribute(scope, left.stack.quantity.units(), next)
                });
            }
        }
    }
}
