//! Messages about an inventory name its node.

use std::fmt::Display;

use godot::prelude::*;
use ns_backpack_core::Inventory;

use super::NodeHost;
use crate::report::{Report, name_of};

pub fn name_of_inventory(inventory: &Inventory) -> String {
    let node = NodeHost::of(inventory).and_then(NodeHost::node);
    node.map_or_else(|| "NsInventory".to_owned(), |node| name_of(&node))
}

impl Report for Inventory {
    fn error(&self, error: impl Display) {
        godot_error!("{}: {error}", name_of_inventory(self));
    }

    fn warning(&self, warning: impl Display) {
        godot_warn!("{}: {warning}", name_of_inventory(self));
    }
}
