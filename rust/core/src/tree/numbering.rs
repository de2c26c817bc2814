//! The root's grid 0, seen as numbered slots.
//!
//! An item answers to the slot at its box's corner. If its shape leaves that corner open, and
//! another item shares or claims the corner, it answers to the first cell that it covers.

use super::{Grid, Tree};
use crate::item::{Definition, Item, ItemId, Location, Rotation};

impl Tree {
    /// The number of slots.
    pub fn slot_count(&self) -> usize {
        self.layout.slots.count()
    }

    /// The item that answers to a slot.
    pub fn slot(&self, index: usize) -> Option<&Item> {
        if self.open_corners.is_empty() {
            // Every item covers its corner, so none is displaced.
            return self
                .cell_owner(index)
                .filter(|it| self.slot_index(&it.location) == Some(index));
        }
        let answers = |item: &&Item| self.slot_of(item) == Some(index);
        let owner = self.cell_owner(index).filter(answers);
        owner.or_else(|| self.open_at(index).find(answers))
    }

    /// The slot that an item answers to, if it is in the numbered slots.
    pub fn slot_of(&self, item: &Item) -> Option<usize> {
        if self.is_displaced(item) {
            self.item_cells(item).next()
        } else {
            self.slot_index(&item.location)
        }
    }

    /// The slot at the corner of `location`, if that is in the numbered slots.
    pub fn slot_index(&self, location: &Location) -> Option<usize> {
        let spot = location.numbered_spot()?;
        self.numbered().size().index(spot.x.into(), spot.y.into())
    }

    /// The location whose corner is a usable slot.
    pub fn slot_location(&self, index: usize, rotation: Rotation) -> Option<Location> {
        let corner = self.numbered().size().position(index)?;
        Some(self.normalize(&Location::on_grid(ItemId::ROOT, 0, corner, rotation)))
    }

    /// The item that covers a slot's cell.
    pub fn cell_owner(&self, cell: usize) -> Option<&Item> {
        self.item(self.numbered().owner(cell)?)
    }

    /// The slots that an item covers, in order.
    pub fn item_cells<'a>(&self, item: &'a Item) -> impl Iterator<Item = usize> + use<'a> {
        let footprint = self.footprint(item);
        let spot = item.location.numbered_spot();
        let cells = spot.map(|spot| self.numbered().cells(footprint, (spot.x, spot.y)));
        cells.into_iter().flatten()
    }

    /// The number of covered slots.
    pub fn filled_cells(&self) -> usize {
        self.numbered().filled()
    }

    /// Units of a definition in the numbered slots.
    pub fn count_in_slots(&self, definition: &Definition) -> u64 {
        let kind = self.index.of(definition);
        kind.map_or(0, |kind| kind.numbered)
    }

    /// The first slot that holds this definition.
    pub fn find_slot(&self, definition: &Definition) -> Option<usize> {
        let mut first = None;
        // An item's slot is never before its corner, so later corners cannot do better.
        for item in self.stacks(definition) {
            let corner = self.slot_index(&item.location);
            if corner.is_none() || first.is_some() && corner > first {
                break;
            }
            first = first.into_iter().chain(self.slot_of(item)).min();
        }
        first
    }

    /// The first slot that is empty and uncovered.
    pub fn find_empty_slot(&self) -> Option<usize> {
        let size = self.numbered().size();
        let uncovered = self.numbered().free_corners(crate::item::Footprint::SINGLE);
        uncovered
            .filter_map(|(x, y)| size.index(x.into(), y.into()))
            .find(|index| self.slot(*index).is_none())
    }

    /// The ids of those `items` that are in the numbered slots, lowest slot first.
    pub(crate) fn in_slot_order<'a>(&self, items: impl Iterator<Item = &'a Item>) -> Vec<ItemId> {
        let numbered = |item: &Item| Some((self.slot_of(item)?, item.id));
        let mut slots: Vec<_> = items.filter_map(numbered).collect();
        slots.sort_unstable();
        slots.into_iter().map(|(_, id)| id).collect()
    }

    fn numbered(&self) -> &Grid {
        &self.root.grids[0]
    }

    fn open_at(&self, corner: usize) -> impl Iterator<Item = &Item> {
        let range = (corner, ItemId::ROOT)..=(corner, ItemId::UNBORN);
        self.resolve(self.open_corners.range(range).map(|(_, id)| id))
    }

    fn is_displaced<'a>(&'a self, mut item: &'a Item) -> bool {
        let slots = self.layout.slots;
        let Some(mut corner) = slots.open_corner(item, self.footprint(item)) else {
            return false;
        };
        // Whoever starts on this corner claims it if that is its own corner too, or if it is
        // displaced in turn. Each step leads to an earlier cell.
        loop {
            if self.open_at(corner).any(|other| other.id != item.id) {
                return true;
            }
            let starts_here = |owner: &&Item| self.item_cells(owner).next() == Some(corner);
            let Some(owner) = self.cell_owner(corner).filter(starts_here) else {
                return false;
            };
            match slots.open_corner(owner, self.footprint(owner)) {
                Some(earlier) => (item, corner) = (owner, earlier),
                None => return true,
            }
        }
    }
}
