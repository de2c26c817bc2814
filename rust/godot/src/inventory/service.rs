//! The node that makes an inventory a station or a vendor.

use std::any::Any;
use std::rc::Rc;

use ns_backpack_core::{Inventory, Refusal};

use super::NodeHost;

/// An inventory keeps it after the node has gone, until another takes its place.
pub trait ServiceNode: Any {
    /// Whether its node is still there, and still means this inventory.
    fn is_present(&self) -> bool;
    /// Whether another node may take its place, as after `queue_free()`.
    fn gives_way(&self) -> bool;
    /// Follows edits to the node's set-up, and tells whether players' requests are taken.
    fn check_ready(&self) -> Result<(), Refusal>;
    /// Emits the node's `changed`.
    fn announce_change(&self);
}

pub fn service_of(inventory: &Inventory) -> Option<Rc<dyn ServiceNode>> {
    NodeHost::of(&inventory.original())?
        .service
        .borrow()
        .clone()
}
