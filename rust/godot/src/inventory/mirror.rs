//! The inventories that `NsBackpackAgent.get_predicted()` gives.

use godot::prelude::*;
use ns_backpack_core::{Inventory, Slots};

use super::NodeHost;
use super::registry::{InventoryKind, thread_pin_of};

/// It has signals and the time, but no node and no hooks.
pub fn make(original: &Inventory) -> Inventory {
    let mirror = Inventory::with_host(Slots::NONE, NodeHost::without_node());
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

impl NodeHost {
    fn without_node() -> Self {
        // A host copes with a node that is gone.
        let node = Node::new_alloc();
        let host = Self::new(node.clone(), InventoryKind::Internal, None);
        node.free();
        host
    }
}
