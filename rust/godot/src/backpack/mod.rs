//! The two backpack nodes. gdext cannot let one Rust class extend another, so macros give both the
//! same members, and those call the shared functions beside them.

mod grid;
mod layout;
mod list;
mod node;
mod overrides;
mod slot_calls;
mod start;

pub use grid::NsBackpackGrid;
pub use list::NsBackpack;

/// What the macros' expansions need.
mod prelude {
    pub use godot::classes::notify::NodeNotification;
    pub use godot::prelude::*;
    pub use ns_backpack_core::{Inventory, Slots, Visibility, Weight};

    pub(super) use super::node::backpack_node;
    pub(super) use super::slot_calls::slot_calls;
    pub(super) use super::{layout, overrides, start};
    pub use crate::agent::NsBackpackAgent;
    pub use crate::convert::*;
    pub use crate::inventory::{NodeHost, NsInventory, OwnedInventory};
    pub use crate::items::{ItemArg, ItemDefinition};
    pub use crate::report::Report;
    pub use crate::values::{NsBackpackSlot, NsItem, NsLocation};
}
