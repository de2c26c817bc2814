//! An item breaks or spoils. Nothing can veto that, and nothing that was in it is lost.

use std::iter::{RepeatN, repeat_n};

use super::delivery::Delivery;
use super::placement::Scope;
use super::workbench::Workbench;
use crate::commit::{self, Inventory, Plan, Portion};
use crate::item::{Decay, Definition, Item, ItemId, Lifespan, Location, Name, Quantity, Stack};
use crate::refusal::{Refusal, require};
use crate::tree::{Edit, Leftovers};

fn forced(mut portion: Portion) -> Portion {
    portion.is_forced = true;
    portion
}

/// What a stack becomes, and when.
pub(super) struct Replacement {
    successor: Option<Definition>,
    time: f64,
}

impl Replacement {
    pub fn at_end_of(lifespan: &Lifespan, time: f64) -> Self {
        let successor = lifespan.becomes.as_ref().and_then(|it| it.resolve());
        Self { successor, time }
    }

    /// As many units as `old` has.
    fn stack_for(&self, old: &Stack) -> Option<Stack> {
        let mut stack = Stack::new(self.successor.as_ref()?, old.quantity);
        stack.change_decay(self.time, &|fresh, _| fresh);
        stack.state.change(|it| it.is_pinned = old.is_pinned());
        Some(stack)
    }
}

/// The stacks that `stack` must be split into. One that holds others is never a stack, even for a moment.
fn pieces_of(stack: &Stack) -> RepeatN<Stack> {
    match stack.definition.can_hold() {
        true => repeat_n(
            stack.with_quantity(Quantity::ONE),
            stack.quantity.get() as usize,
        ),
        false => repeat_n(stack.clone(), 1),
    }
}

impl Inventory {
    /// Puts the successor in the item's place. Its contents go into that, or else, like its rounds,
    /// wherever there is room. What finds none is added to `leftovers`, unless this is a world item:
    /// that is `NoRoom`.
    pub(super) fn replace_item(
        &self,
        old: &Item,
        replacement: &Replacement,
        leftovers: &mut Leftovers,
    ) -> Result<(), Refusal> {
        let successor = replacement.stack_for(&old.stack);
        if !self.tree().has_contents(old)
            && commit::atomically(|| self.replace_in_place(old, successor.clone())).is_ok()
        {
            return Ok(());
        }
        commit::atomically(|| self.take_apart(old, successor, replacement.time, leftovers))
    }

    /// Replaces the loaded runs for which there is a `replacement`. A successor stays loaded if it
    /// can, and else spills.
    pub(super) fn replace_rounds(
        &self,
        holder: &Item,
        replacement: impl Fn(&Stack) -> Option<Replacement>,
        leftovers: &mut Leftovers,
    ) -> Result<(), Refusal> {
        let mut attempt = |caliber: Option<&Name>| {
            let (mut loaded, mut loose) = (Vec::new(), Vec::new());
            let fits =
                |it: &Stack| caliber.is_some() && it.definition.ammo_caliber.as_ref() == caliber;
            for run in holder.rounds().runs() {
                match replacement(run).map(|it| it.stack_for(run)) {
                    None => loaded.push(run.clone()),
                    Some(Some(successor)) if fits(&successor) => loaded.push(successor),
                    Some(successor) => loose.extend(successor),
                }
            }
            let mut holder = holder.clone();
            holder.change_rounds(|rounds| *rounds = loaded.into_iter().collect());
            let parent = holder.location.parent;
            commit::atomically(|| {
                self.put(holder)?;
                let (bench, spilt) = self.bench_with(0, &loose)?;
                self.clear_bench(&bench, spilt, parent, leftovers)
            })
        };
        // A container around it may ban the successor.
        let caliber = holder.definition().chambering().map(|(caliber, _)| caliber);
        attempt(caliber).or_else(|_| attempt(None))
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
        let Some(portion) = successor.map(Portion::new).map(forced) else {
            return Ok(());
        };
        // A world item has no second place, so its one stack is split when it is picked up.
        let placed =
            match self.is_world_item() && portion.stack.definition.max_stack > Quantity::ONE {
                true => Delivery::admitted(portion, self, old.location.clone())?.carry_out(),
                false => self.settle_at(portion, &old.location),
            };
        placed.map(drop)
    }

    fn settle_at<'a>(
        &'a self,
        portion: Portion<'a>,
        location: &Location,
    ) -> Result<ItemId, Refusal> {
        let location = self.tree().normalize(location);
        self.tree().check_free(portion.shape(), &location, &[])?;
        Delivery::settling(portion, self, location)?.carry_out()
    }

    fn take_apart(
        &self,
        old: &Item,
        successor: Option<Stack>,
        time: f64,
        leftovers: &mut Leftovers,
    ) -> Result<(), Refusal> {
        let children: Vec<_> = self.tree().children(old.id).into_iter().cloned().collect();
        let loose = Vec::from_iter(successor.iter().chain(old.rounds().runs()).cloned());
        let (bench, spilt) = self.bench_with(children.len(), &loose)?;
        let mut plan = Plan::default();
        for (index, child) in children.iter().enumerate() {
            plan.relocate(self, child, &bench.0, Location::in_list(index))?;
        }
        plan.edit(self).remove(old.id);
        plan.carry_out()?;
        // However late this is found out, from then on they have aged as they do where they go.
        let edit = bench.0.tree().change_decays(time, |decay, lifetime| Decay {
            rate: None,
            ..decay.as_of(time, lifetime)
        });
        commit::write(&bench.0, edit)?;

        let heir = successor.and(spilt.first().copied());
        if let Some(heir) = heir {
            self.spill(&bench, heir, Some(&old.location), &[old.location.parent]);
        }
        let heir = heir.filter(|heir| self.tree().item(*heir).is_some());
        let parents = Vec::from_iter(heir.into_iter().chain([old.location.parent]));
        for child in &children {
            let same_place = heir.map(|parent| Location {
                parent,
                ..child.location.clone()
            });
            self.spill(&bench, child.id, same_place.as_ref(), &parents);
        }
        self.clear_bench(&bench, spilt, old.location.parent, leftovers)
    }

    /// A workbench that has `reserved` empty slots, and then new items of these stacks.
    fn bench_with(
        &self,
        reserved: usize,
        stacks: &[Stack],
    ) -> Result<(Workbench, Vec<ItemId>), Refusal> {
        let count = stacks.iter().map(|it| pieces_of(it).len());
        let bench = Workbench::new(self, count.fold(reserved, usize::saturating_add).max(1))?;
        let lay = |(stack, slot)| {
            let portion = forced(Portion::new(stack));
            Delivery::admitted(portion, &bench.0, Location::in_list(slot))?.carry_out()
        };
        let pieces = stacks.iter().flat_map(pieces_of);
        let ids = pieces.zip(reserved..).map(lay).collect::<Result<_, _>>()?;
        Ok((bench, ids))
    }

    /// Places `ids` in `parent` or anywhere, and adds all that is then left to `leftovers`.
    fn clear_bench(
        &self,
        bench: &Workbench,
        ids: Vec<ItemId>,
        parent: ItemId,
        leftovers: &mut Leftovers,
    ) -> Result<(), Refusal> {
        ids.into_iter()
            .for_each(|id| self.spill(bench, id, None, &[parent]));
        if bench.0.tree().is_empty() {
            return Ok(());
        }
        require(!self.is_world_item(), Refusal::NoRoom)?;
        leftovers.add_all_of(&bench.0.tree(), self.now())
    }

    /// It is not put on, since that would pass by the time and the hooks of equipping.
    fn spill(&self, bench: &Workbench, id: ItemId, place: Option<&Location>, parents: &[ItemId]) {
        let scopes = parents.iter().copied().map(Scope::Within);
        self.rehouse(&bench.0, id, place, scopes.chain([Scope::Grids]));
    }

    /// Moves what it can of an item of `source` to `place`, and the rest into each of `scopes` in turn.
    pub(super) fn rehouse(
        &self,
        source: &Self,
        id: ItemId,
        place: Option<&Location>,
        scopes: impl IntoIterator<Item = Scope>,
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
        for scope in scopes {
            if let Ok(left) = rest(None) {
                let next = |quantity: Quantity| rest(Some(quantity.units()));
                let _ = commit::atomically(|| {
                    self.distribute(scope, left.stack.quantity.units(), next)
                });
            }
        }
    }
}
