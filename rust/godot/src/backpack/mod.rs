//! The two backpack nodes. gdext cannot let one Rust class extend another, so macros give both the
//! same members, and those call the shared functions beside them.

mod access_exports;
mod grid;
mod hooks;
mod layout;
mod layout_exports;
mod lazy_box;
mod list;
mod node;
mod overrides;
mod slot_calls;
mod start;
mod start_exports;
mod start_loot;

use godot::prelude::*;

pub use self::start::OUTSIDE_CATALOG;

/// If `node` is a backpack, which a new game has emptied, gives it its start items and loot again.
pub fn restock(node: &Gd<Node>) {
    match node.clone().try_cast() {
        Ok(backpack) => list::NsBackpack::restock(&backpack),
        Err(node) => node
            .try_cast()
            .iter()
            .for_each(grid::NsBackpackGrid::restock),
    }
}
