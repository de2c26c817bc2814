//! What lies on a part of a grid, for a view that draws only what is on screen.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Tree;
use crate::item::ItemId;

impl Tree {
    /// Each item that covers one of these cells, row by row. Cells outside the grid are empty.
    pub fn ids_in_region(
        &self,
        parent: ItemId,
        grid: usize,
        columns: Range<u32>,
        rows: Range<u32>,
    ) -> Vec<ItemId> {
        let Some(grid) = self.grids(parent).get(grid) else {
            return Vec::new();
        };
        let columns = columns.start..columns.end.min(grid.size().width());
        let rows = rows.start..rows.end.min(grid.size().height());
        let mut seen = FxHashSet::default();
        rows.flat_map(|y| columns.clone().filter_map(move |x| grid.owner_at(x, y)))
            .filter(|id| seen.insert(*id))
            .collect()
    }
}
