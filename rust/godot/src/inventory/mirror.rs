//! The inventories that `NsBackpackAgent.get_predicted()` gives.

use ns_backpack_core::{Inventory, Slots};

use super::NodeHost;
use super::owned::without_node;
use super::registry::{InventoryKind, thread_pin_of};

/// It has signals and the time, but no node and no hooks.
pub fn make(original: &Inventory) -> Inventory {
    let host = without_node(|node| NodeHost::new(node, InventoryKind::Internal, None));
    let mirror = Inventory::with_host(Slots::NONE, host);
    thread_pin_of(original).link(&thread_pin_of(&mirror));
    mirror
}

/// Whether a script holds it or listens to it.
pub fn is_used(mirror: &Inventory) -> bool {
    let Some(host) = NodeHost::of(mirror) else {
        return false;
    };
    host.wrapper.borrow().as_ref().is_some_and(|wrapper| {
        let mut signals = host.signals.of_contents().into_iter();
        wrapper.get_reference_count() > 1 || signals.any(|it| wrapper.has_connections(it))
    })
}
