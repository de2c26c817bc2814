//! What is always true of a tree, checked from scratch. Tests call this after every step.

use std::collections::BTreeSet;

use super::holder::Holder;
use super::{Edit, Tree};
use crate::item::{Item, ItemId, Quantity, Weight};
use crate::refusal::Refusal;

/// A broken invariant. It is always a fault of this library.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text documents it")]
pub enum Violation {
    #[error("an item cannot be reached from the root")]
    Stranded,
    #[error("the items do not make a sound tree: {0}")]
    Unsound(Refusal),
    #[error("the index of {0} disagrees with the items")]
    StaleIndex(&'static str),
    #[error("item {0:?} is where it may not be: {1}")]
    Misplaced(ItemId, Refusal),
    #[error("item {0:?} can hold others, but is a stack")]
    StackedHolder(ItemId),
    #[error("item {0:?} has rounds that it cannot hold")]
    BadRounds(ItemId),
    #[error("item {0:?} does not answer to its own slot")]
    LostSlot(ItemId),
    #[error("item {0:?} has another outline than its parts give it")]
    WrongOutline(ItemId),
    #[error("item {0:?} ages at another rate than its place has")]
    WrongSpoilRate(ItemId),
}

impl Tree {
    /// Checks that every item is in exactly one place that takes it, with no overlap, nothing out
    /// of bounds and nothing inside itself, and that every index agrees with the items.
    pub fn check_invariants(&self) -> Result<(), Violation> {
        let items = self.items();
        if items.len() != self.len() {
            return Err(Violation::Stranded);
        }
        let mut covered = BTreeSet::new();
        for item in &items {
            self.check_item(item)?;
            self.check_cells(item, &mut covered)?;
        }
        self.check_indexes(&items)?;
        self.check_abilities(&items)
    }

    fn check_abilities(&self, items: &[&Item]) -> Result<(), Violation> {
        let breach = self
            .find_breach(items)
            .map(|(id, refusal)| Violation::Misplaced(id, refusal));
        let violation = breach
            .or_else(|| self.find_wrong_outline(items).map(Violation::WrongOutline))
            .or_else(|| self.find_wrong_rate().map(Violation::WrongSpoilRate));
        violation.map_or(Ok(()), Err)
    }

    fn check_item(&self, item: &Item) -> Result<(), Violation> {
        let definition = item.definition();
        self.check_suits(definition, &item.location)
            .map_err(|refusal| Violation::Misplaced(item.id, refusal))?;
        if definition.can_hold() && item.quantity() != Quantity::ONE {
            return Err(Violation::StackedHolder(item.id));
        }
        let holds_its_rounds = definition.chambering().is_some_and(|(caliber, capacity)| {
            let mut runs = item.rounds().runs().iter();
            item.rounds().count() <= capacity.units()
                && runs.all(|run| run.definition.ammo_caliber.as_ref() == Some(caliber))
        });
        if !item.rounds().is_empty() && !holds_its_rounds {
            return Err(Violation::BadRounds(item.id));
        }
        let answering = self.slot_of(item).and_then(|index| self.slot(index));
        if item.location.numbered_spot().is_some() && answering != Some(item) {
            return Err(Violation::LostSlot(item.id));
        }
        Ok(())
    }

    /// Checks bounds and overlap without the grids' own bookkeeping.
    fn check_cells(
        &self,
        item: &Item,
        covered: &mut BTreeSet<(ItemId, u16, usize)>,
    ) -> Result<(), Violation> {
        let Some((_, spot, grid)) = self.on_grid(item.id) else {
            return Ok(());
        };
        for &(dx, dy) in self.footprint(item).cells() {
            let x = u32::from(spot.x) + u32::from(dx);
            let cell = grid.size().index(x, u32::from(spot.y) + u32::from(dy));
            if !cell.is_some_and(|cell| covered.insert((item.location.parent, spot.grid, cell))) {
                return Err(Violation::Misplaced(item.id, Refusal::NoRoom));
            }
        }
        Ok(())
    }

    fn check_indexes(&self, items: &[&Item]) -> Result<(), Violation> {
        let mut fresh = Self::new(self.layout.clone());
        let copies = items.iter().copied().cloned().collect();
        let mut edit = Edit::replacing(&fresh, self.layout.clone(), copies);
        let built = fresh
            .check_limits(&edit)
            .and_then(|()| fresh.apply(&mut edit));
        built.map_err(Violation::Unsound)?;

        let mut parents = items.iter().map(|item| item.id).chain([ItemId::ROOT]);
        let same_places = parents.all(|id| match (self.holder(id), fresh.holder(id)) {
            (Some(kept), Some(rebuilt)) => kept.matches(rebuilt),
            (kept, rebuilt) => kept.is_none() && rebuilt.is_none(),
        });
        let weight: Weight = items.iter().map(|item| item.stack.weight()).sum();
        let agreements = [
            ("places", same_places),
            ("weight", self.root.weight == weight),
            ("stock", self.index == fresh.index),
            ("open corners", self.open_corners == fresh.open_corners),
        ];
        match agreements.into_iter().find(|(_, agrees)| !agrees) {
            Some((index, _)) => Err(Violation::StaleIndex(index)),
            None => Ok(()),
        }
    }
}

impl Holder {
    fn matches(&self, other: &Self) -> bool {
        let mut grids = self.grids.iter().zip(&other.grids);
        self.grids.len() == other.grids.len()
            && grids.all(|(kept, rebuilt)| kept.matches(rebuilt))
            && (&self.slots, self.weight) == (&other.slots, other.weight)
            && (&self.children, &self.branches) == (&other.children, &other.branches)
    }
}
