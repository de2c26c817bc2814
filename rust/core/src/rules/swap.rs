//! Two items trade places.

use crate::commit::{Inventory, Plan, Portion};
use crate::item::{Item, ItemId, Location};
use crate::refusal::{Refusal, require};
use crate::tree::Tree;

impl Inventory {
    /// Each item takes the other's place, in its own rotation or else in the other's.
    pub fn swap(&self, id: ItemId, target: &Self, other: ItemId) -> Result<(), Refusal> {
        target.check_writable()?;
        self.change(|| self.plan_swap(id, target, other)?.carry_out().map(drop))
    }

    /// What [`swap`](Self::swap) would answer where both inventories can change.
    pub fn check_swap(&self, id: ItemId, target: &Self, other: ItemId) -> Result<(), Refusal> {
        self.plan_swap(id, target, other)?.check()
    }

    fn plan_swap<'a>(
        &'a self,
        id: ItemId,
        target: &'a Self,
        other: ItemId,
    ) -> Result<Plan<'a>, Refusal> {
        require(!self.is_closed() && !target.is_closed(), Refusal::NotFound)?;
        let (here, there) = (self.tree(), target.tree());
        let (ours, theirs) = (here.find(id)?, there.find(other)?);
        if self == target {
            require(id != other, Refusal::Invalid)?;
            let is_nested = here.is_within(id, other) || here.is_within(other, id);
            require(!is_nested, Refusal::Cycle)?;
        }
        let (going, coming) = (Portion::of(self, ours), Portion::of(target, theirs));
        going.check_departure(target)?;
        coming.check_departure(self)?;

        let pairs = there.places_of(ours, theirs).flat_map(|going_to| {
            let coming_to = here.places_of(theirs, ours);
            coming_to.map(move |coming_to| (going_to.clone(), coming_to))
        });
        let apart = |(going_to, coming_to): &(Location, Location)| {
            self != target || !here.overlap((ours, going_to), (theirs, coming_to))
        };
        let Some((going_to, coming_to)) = pairs.into_iter().find(apart) else {
            there.check_suits(ours.definition(), &theirs.location)?;
            here.check_suits(theirs.definition(), &ours.location)?;
            return Err(Refusal::NoRoom);
        };
        let (our_parent, their_parent) = (ours.location.parent, theirs.location.parent);
        target.check_admission(&going, &going_to, Some((their_parent, coming.weight())))?;
        self.check_admission(&coming, &coming_to, Some((our_parent, going.weight())))?;

        let mut plan = Plan::default();
        plan.relocate(self, ours, target, going_to)?;
        plan.relocate(target, theirs, self, coming_to)?;
        Ok(plan)
    }
}

impl Tree {
    /// The ways in which `newcomer` fits at the corner of `resident`, once both are lifted.
    fn places_of(&self, newcomer: &Item, resident: &Item) -> impl Iterator<Item = Location> {
        let rotations = [newcomer.location.rotation(), resident.location.rotation()];
        let lifted = [newcomer.id, resident.id];
        rotations
            .into_iter()
            .map(|rotation| self.normalize(&resident.location.turned(rotation)))
            .filter(move |at| self.check_free(newcomer.shape(), at, &lifted).is_ok())
    }

    /// Whether two items, each of which fits by itself, would cover a common cell.
    fn overlap(&self, first: (&Item, &Location), second: (&Item, &Location)) -> bool {
        let grid = |at: &Location| at.spot().map(|spot| (at.parent, spot.grid));
        if grid(first.1).is_none() || grid(first.1) != grid(second.1) {
            return false;
        }
        let cells = |(item, at): (&Item, &Location)| -> Vec<_> {
            let spot = at.spot().unwrap_or_default();
            let offsets = self.footprint_at(item.shape(), at).cells().iter();
            let cell = |&(dx, dy): &(u8, u8)| (spot.y + u16::from(dy), spot.x + u16::from(dx));
            offsets.map(cell).collect()
        };
        let covered = cells(first);
        let mut others = cells(second).into_iter();
        others.any(|cell| covered.binary_search(&cell).is_ok())
    }
}
