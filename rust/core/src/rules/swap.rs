//! Two items trade places.

use crate::commit::{Inventory, Plan, Portion};
use crate::item::{Item, ItemId, Location, Spot};
use crate::refusal::{Refusal, require};
use crate::tree::Tree;

impl Inventory {
    /// Each item takes the other's place, in its own rotation or else in the other's.
    pub fn swap(&self, id: ItemId, target: &Self, other: ItemId) -> Result<(), Refusal> {
        self.swap_to(id, target, other, None)
    }

    /// As [`swap`](Self::swap), or with an `aim` a swap of unequal sizes: the item goes exactly
    /// there, and the other goes on or around the cells that it leaves.
    pub fn swap_to(
        &self,
        id: ItemId,
        target: &Self,
        other: ItemId,
        aim: Option<&Location>,
    ) -> Result<(), Refusal> {
        target.check_writable()?;
        self.change(|| {
            self.plan_swap(id, target, other, aim)?
                .carry_out()
                .map(drop)
        })
    }

    /// What [`swap`](Self::swap) would answer where both inventories can change.
    pub fn check_swap(&self, id: ItemId, target: &Self, other: ItemId) -> Result<(), Refusal> {
        self.check_swap_to(id, target, other, None)
    }

    /// What [`swap_to`](Self::swap_to) would answer where both inventories can change.
    pub fn check_swap_to(
        &self,
        id: ItemId,
        target: &Self,
        other: ItemId,
        aim: Option<&Location>,
    ) -> Result<(), Refusal> {
        self.plan_swap(id, target, other, aim)?.check()
    }

    fn plan_swap<'a>(
        &'a self,
        id: ItemId,
        target: &'a Self,
        other: ItemId,
        aim: Option<&Location>,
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

        let (going_places, coming_places): (Vec<_>, Vec<_>) = match aim {
            None => (
                there.places_of(ours, theirs).collect(),
                here.places_of(theirs, ours).collect(),
            ),
            Some(aim) => (
                there.aimed_place(ours, theirs, aim).into_iter().collect(),
                here.places_around(theirs, ours),
            ),
        };
        let pairs = going_places.iter().flat_map(|going_to| {
            (coming_places.iter()).map(|coming_to| (going_to.clone(), coming_to.clone()))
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

    /// `aim`, if `newcomer` fits there once both are lifted, and would cover some of `resident`.
    fn aimed_place(&self, newcomer: &Item, resident: &Item, aim: &Location) -> Option<Location> {
        let aim = self.normalize(aim);
        let lifted = [newcomer.id, resident.id];
        self.check_free(newcomer.shape(), &aim, &lifted).ok()?;
        let covers = self.overlap((newcomer, &aim), (resident, &resident.location));
        covers.then_some(aim)
    }

    /// The places where `newcomer` fits once both are lifted, and would cover some of `resident`.
    /// Those in its own rotation come first, and then those nearest to the resident's corner.
    fn places_around(&self, newcomer: &Item, resident: &Item) -> Vec<Location> {
        let home = &resident.location;
        let Some(corner) = home.spot().filter(|_| self.is_shaped(home)) else {
            return self.places_of(newcomer, resident).collect();
        };
        let (home_width, home_height) = self.footprint(resident).size();
        let own = newcomer.location.rotation();
        let others = newcomer.shape().distinct_rotations().iter().copied();
        let mut places = Vec::new();
        for rotation in [own].into_iter().chain(others.filter(|it| *it != own)) {
            let (width, height) = newcomer.shape().turned(rotation).size();
            let span = |start: u16, length: u8, home_length: u8| {
                let [before, after] =
                    [length, home_length].map(|it| u16::from(it).saturating_sub(1));
                start.saturating_sub(before)..=start.saturating_add(after)
            };
            let mut spots: Vec<_> = span(corner.y, height, home_height)
                .flat_map(|y| span(corner.x, width, home_width).map(move |x| (x, y)))
                .collect();
            spots.sort_by_key(|(x, y)| x.abs_diff(corner.x) + y.abs_diff(corner.y));
            let place = |(x, y)| {
                Location::at(
                    home.parent,
                    Spot {
                        x,
                        y,
                        rotation,
                        ..corner
                    },
                )
            };
            let fitting = |at: Location| self.aimed_place(newcomer, resident, &at);
            places.extend(spots.into_iter().map(place).filter_map(fitting));
        }
        places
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
