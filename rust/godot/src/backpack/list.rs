use std::cell::Cell;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use ns_backpack_core::{Inventory, Slots, Visibility, Weight};

use super::lazy_box::LazyBox;
use super::node::backpack_node;
use super::slot_calls::slot_calls;
use super::{layout, overrides, start, start_loot};
use crate::agent::NsBackpackAgent;
use crate::convert::{Arg, ExportedArray, IntoGd, from_index, to_index, to_units};
use crate::engine::in_editor;
use crate::inventory::{InventoryKind, NodeHost, NsInventory, NsItem, OwnedInventory, core_of};
use crate::items::{ItemArg, ItemDefinition, NsLootTable};
use crate::report::Report;
use crate::threads::{self, ThreadBound};
use crate::values::{NsBackpackSlot, NsLocation};

backpack_node! {
    /// An inventory of numbered slots, in which every item takes one.
    ///
    /// It replicates by itself: the server changes it, and every client that has a node at the same
    /// path gets a copy. Its calls see only the numbered slots, and `inventory` has the rest. Null
    /// items, quantities under 1 and bad indices change nothing. All calls work outside the tree too.
    NsBackpack, slots: Slots::HOTBAR,
    exports {}
    accessors {}
}

slot_calls!(NsBackpack);
