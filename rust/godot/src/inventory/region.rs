//! Lets a view ask for what is on screen, and for nothing else.

use godot::prelude::*;

use super::NsInventory;
use crate::convert::{from_id, to_id, to_index};

#[godot_api(secondary)]
impl NsInventory {
    // The items that cover any of these cells of a grid.
    #[func(gd_self)]
    fn _get_ids_in(this: Gd<Self>, parent_id: i64, grid: i64, cells: Rect2i) -> PackedInt64Array {
        let span = |start: i32, length: i32| {
            start.max(0).unsigned_abs()..start.saturating_add(length).max(0).unsigned_abs()
        };
        let columns = span(cells.position.x, cells.size.x);
        let rows = span(cells.position.y, cells.size.y);
        let inventory = Self::core(&this);
        let tree = inventory.tree();
        let ids = tree.ids_in_region(to_id(parent_id), to_index(grid), columns, rows);
        ids.into_iter().map(from_id).collect()
    }
}
