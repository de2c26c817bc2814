//! The inside of the root or of one item.

use rustc_hash::FxHashSet;

use super::grid::Grid;
use crate::item::{Footprint, GridSize, Item, ItemId, Name, Place, Weight};
use crate::refusal::{Refusal, require};

/// The places of one parent, and who is in them.
#[derive(Debug)]
pub(crate) struct Holder {
    pub grids: Vec<Grid>,
    pub slots: Vec<(Name, Option<ItemId>)>,
    pub children: FxHashSet<ItemId>,
    /// The children that are parents themselves, so that measuring depth skips plain items.
    pub branches: FxHashSet<ItemId>,
    /// Of everything inside, at any depth.
    pub weight: Weight,
}

impl Holder {
    pub fn new(grids: impl Iterator<Item = GridSize>, slots: &[Name]) -> Self {
        Self {
            grids: grids.map(Grid::new).collect(),
            slots: slots.iter().map(|name| (name.clone(), None)).collect(),
            children: FxHashSet::default(),
            branches: FxHashSet::default(),
            weight: Weight::ZERO,
        }
    }

    pub fn grid(&self, index: u16) -> Option<&Grid> {
        self.grids.get(usize::from(index))
    }

    /// The position of a named slot in the author's list.
    pub fn slot_index(&self, name: &str) -> Option<usize> {
        self.slots.iter().position(|(slot, _)| **slot == *name)
    }

    pub fn occupant(&self, name: &str) -> Option<ItemId> {
        self.slots[self.slot_index(name)?].1
    }

    /// `Invalid` if there is no such grid or slot, and `NoRoom` if the footprint does not fit.
    pub fn check_free(
        &self,
        place: &Place,
        footprint: &Footprint,
        ignored: &[ItemId],
    ) -> Result<(), Refusal> {
        let is_free = match place {
            Place::Grid(spot) => {
                let grid = self.grid(spot.grid).ok_or(Refusal::Invalid)?;
                grid.fits(footprint, (spot.x, spot.y), ignored)
            }
            Place::Slot(name) => {
                let index = self.slot_index(name).ok_or(Refusal::Invalid)?;
                self.slots[index].1.is_none_or(|id| ignored.contains(&id))
            }
        };
        require(is_free, Refusal::NoRoom)
    }

    pub fn insert(&mut self, item: &Item, footprint: &Footprint) -> Result<(), Refusal> {
        self.check_free(&item.location.place, footprint, &[])?;
        match &item.location.place {
            Place::Grid(spot) => {
                self.grids[usize::from(spot.grid)].cover(footprint, (spot.x, spot.y), item.id);
            }
            Place::Slot(name) => self.set_occupant(name, Some(item.id)),
        }
        self.children.insert(item.id);
        if item.definition().has_places() {
            self.branches.insert(item.id);
        }
        Ok(())
    }

    /// Undoes [`insert`](Self::insert).
    pub fn remove(&mut self, item: &Item, footprint: &Footprint) {
        match &item.location.place {
            Place::Grid(spot) => {
                self.grids[usize::from(spot.grid)].uncover(footprint, (spot.x, spot.y));
            }
            Place::Slot(name) => self.set_occupant(name, None),
        }
        self.children.remove(&item.id);
        if item.definition().has_places() {
            self.branches.remove(&item.id);
        }
    }

    fn set_occupant(&mut self, name: &str, occupant: Option<ItemId>) {
        if let Some(index) = self.slot_index(name) {
            self.slots[index].1 = occupant;
        }
    }
}
