//! An item's outline follows its parts, and it makes room for that where it lies.

use std::collections::BTreeSet;

use super::overlay::Overlay;
use super::{Edit, Grid, Tree};
use crate::item::{Growth, Item, ItemId, Location, Margins, Outline, Rotation, Spot};
use crate::refusal::Refusal;

/// Whether an item that has grown may go to another place to make room for that.
pub(crate) type ShiftVeto<'a> = &'a dyn Fn(&Item, &Location) -> Result<(), Refusal>;

const NO_VETO: ShiftVeto = &|_, _| Ok(());

/// One grid of a parent, as it would be after a change.
pub(crate) struct FutureGrid {
    pub parent: ItemId,
    pub index: u16,
    pub grid: Grid,
}

impl Tree {
    /// The grid that a part's gun lies on, once the part is off. `None` if the gun keeps its size.
    pub(crate) fn grid_without_part(&self, part: &Item) -> Option<FutureGrid> {
        let mut edit = Edit::default();
        edit.remove_whole(self, part.id);
        let mut overlay = Overlay::new(self, &mut edit);
        overlay.update_outlines(NO_VETO).ok()?;
        let on_grid = |gun: &Item| Some((gun.location.parent, gun.location.spot()?.grid));
        let (parent, index) = overlay.edited().find_map(on_grid)?;
        let grid = self.grids(parent).get(usize::from(index))?;
        Some(FutureGrid {
            parent,
            index,
            grid: overlay.grid_after_edit(grid, parent, index, |_| true),
        })
    }

    /// The first item whose outline is not the one that its parts give it.
    pub(super) fn find_wrong_outline(&self, items: &[&Item]) -> Option<ItemId> {
        let mut nothing = Edit::default();
        let overlay = Overlay::new(self, &mut nothing);
        let is_wrong = |item: &&&Item| {
            Outline::new(&item.definition().shape, overlay.margins(item)).as_ref()
                != Ok(&item.stack.state.extras().outline)
        };
        items.iter().find(is_wrong).map(|item| item.id)
    }
}

impl Overlay<'_> {
    pub fn update_outlines(&mut self, may_shift: ShiftVeto) -> Result<(), Refusal> {
        let mut reshaped = Vec::new();
        for id in self.affected_by_parts() {
            let Some(item) = self.item(id) else {
                continue;
            };
            let (outline, margins) = (&item.stack.state.extras().outline, self.margins(item));
            if margins != Outline::margins_of(outline)
                && outline.as_ref().is_none_or(|it| !it.is_provisional)
            {
                let outline =
                    Outline::new(&item.definition().shape, margins).or(Err(Refusal::NoRoom))?;
                let (old_size, mut item) = (self.tree.footprint(item).size(), item.clone());
                item.stack.state.change(|it| it.outline = outline);
                reshaped.push((id, old_size));
                self.put(item);
            }
        }
        // No veto may keep a part from breaking. But a gun that grows can push one that shrinks.
        let has_growth = reshaped.iter().any(|(id, _)| self.has_grown(*id));
        let may_shift = if has_growth { may_shift } else { NO_VETO };
        // One that has yet to find its place does not stand in the way of the others.
        while let Some((id, old_size)) = reshaped.pop() {
            self.make_room(id, old_size, &reshaped, may_shift)?;
        }
        Ok(())
    }

    fn has_grown(&self, id: ItemId) -> bool {
        let margins = |it: &Item| Outline::margins_of(&it.stack.state.extras().outline);
        let [old, new] =
            [self.tree.item(id), self.item(id)].map(|it| it.map(margins).unwrap_or_default());
        old.iter().zip(new).any(|(old, new)| new > *old)
    }

    /// The edited items, and those that they are or were parts of.
    fn affected_by_parts(&self) -> BTreeSet<ItemId> {
        let before = self
            .edit
            .items
            .iter()
            .filter_map(|(id, _)| self.tree.item(*id));
        let old_hosts = before
            .filter(|it| it.location.is_mount())
            .filter_map(|it| self.item(it.location.parent));
        let can_change = |it: &&Item| {
            it.location.is_mount()
                || !it.definition().slots.is_empty()
                || it.definition().abilities().fold_shrink.is_some()
        };
        let items = self.edited().filter(can_change).chain(old_hosts);
        items
            .flat_map(|item| self.hosts(item))
            .map(|item| item.id)
            .collect()
    }

    fn margins(&self, item: &Item) -> Margins {
        let mut growth = Growth::default();
        growth.add_fold(item.definition(), item.stack.is_folded());
        for part in self.parts(item.id) {
            growth.add_part(part.definition(), part.stack.is_folded());
        }
        growth.margins()
    }

    /// Keeps its corner if it can. Else it shifts, or failing that turns, as little as it must, and
    /// always overlaps the place that it had.
    fn make_room(
        &mut self,
        id: ItemId,
        old_size: (u8, u8),
        unplaced: &[(ItemId, (u8, u8))],
        may_shift: ShiftVeto,
    ) -> Result<(), Refusal> {
        let Some((item, old)) = self.item(id).and_then(|it| Some((it, it.location.spot()?))) else {
            return Ok(());
        };
        let parent = item.location.parent;
        // On a parent that is arriving too, nothing can be told yet, and the tree has the last word.
        let grid = self.tree.grids(parent).get(usize::from(old.grid));
        let Some(grid) = grid.filter(|_| self.tree.is_shaped(&item.location)) else {
            return Ok(());
        };
        let is_placed = |other: ItemId| other != id && unplaced.iter().all(|(it, _)| *it != other);
        let grid = self.grid_after_edit(grid, parent, old.grid, is_placed);
        let turns =
            [0, 1, 3, 2].map(|turns| Rotation::new(i64::from(old.rotation.turns()) + turns));
        let spots = turns.into_iter().flat_map(|rotation| {
            let footprint = item.shape().turned(rotation);
            let overlapping = |at: u16, new: u8, old: u8| {
                at.saturating_sub(u16::from(new) - 1)..=at.saturating_add(u16::from(old) - 1)
            };
            let (columns, rows) = (
                overlapping(old.x, footprint.size().0, old_size.0),
                overlapping(old.y, footprint.size().1, old_size.1),
            );
            let corners = rows.flat_map(|y| columns.clone().map(move |x| (x, y)));
            let mut free = Vec::from_iter(corners.filter(|at| grid.fits(footprint, *at, &[])));
            free.sort_by_key(|(x, y)| x.abs_diff(old.x) + y.abs_diff(old.y));
            free.into_iter().map(move |(x, y)| Spot {
                x,
                y,
                rotation,
                ..old
            })
        });
        let mut refusal = Refusal::NoRoom;
        let agrees = |at: &Location| {
            *at == item.location || may_shift(item, at).map_err(|it| refusal = it).is_ok()
        };
        let place = spots.map(|spot| Location::at(parent, spot)).find(agrees);
        let moved = item.moved_to(place.ok_or(refusal)?);
        self.put(moved);
        Ok(())
    }

    fn grid_after_edit(
        &self,
        grid: &Grid,
        parent: ItemId,
        index: u16,
        is_placed: impl Fn(ItemId) -> bool,
    ) -> Grid {
        let mut grid = grid.clone();
        let corner = |item: &Item| {
            let spot = item
                .location
                .spot()
                .filter(|it| item.location.parent == parent && it.grid == index)?;
            Some((spot.x, spot.y))
        };
        for old in self
            .edit
            .items
            .iter()
            .filter_map(|(id, _)| self.tree.item(*id))
        {
            corner(old)
                .into_iter()
                .for_each(|at| grid.uncover(self.tree.footprint(old), at));
        }
        for new in self.edited().filter(|it| is_placed(it.id)) {
            let footprint = self.tree.footprint(new);
            if let Some(at) = corner(new).filter(|at| grid.fits(footprint, *at, &[])) {
                grid.cover(footprint, at, new.id);
            }
        }
        grid
    }
}
