//! Makes a node's inventory, and ends it with the node.

use godot::prelude::*;
use ns_backpack_core::{Inventory, Layout};

use super::registry::{self, InventoryKind, Registration};
use super::{InventoryListener, NodeHost};
use crate::convert::NodeRef;
use crate::threads::ThreadBound;

/// A node's hold on its inventory, which closes when the node is freed.
pub struct OwnedInventory(pub Inventory, #[expect(dead_code)] Registration);

impl OwnedInventory {
    pub fn new(
        node: Gd<Node>,
        kind: InventoryKind,
        layout: Layout,
        listener: Option<Box<dyn InventoryListener>>,
    ) -> ThreadBound<Self> {
        let host = NodeHost::new(node.clone(), kind, listener);
        let inventory = Inventory::with_host(layout, host);
        let thread_pin = registry::thread_pin_of(&inventory);
        let registration = registry::register(node.instance_id_unchecked(), inventory.clone());
        ThreadBound::for_node(&node, &thread_pin, Self(inventory, registration))
    }

    /// One that only this peer has, for `holder` to show. It has signals and a clock, but no hooks.
    pub fn display(holder: NodeRef, layout: Layout) -> ThreadBound<Self> {
        let owned = without_node(|node| Self::new(node, InventoryKind::Internal, layout, None));
        owned.0.set_replicated(false);
        NodeHost::of(&owned.0).inspect(|host| host.display_holder.set(holder));
        owned
    }
}

/// Makes what needs a node, for an inventory that has none. A host copes with a node that is gone.
pub(super) fn without_node<T>(make: impl FnOnce(Gd<Node>) -> T) -> T {
    let node = Node::new_alloc();
    let made = make(node.clone());
    node.free();
    made
}

impl Drop for OwnedInventory {
    fn drop(&mut self) {
        self.0.close();
        NodeHost::of(&self.0).inspect(|host| host.let_go());
    }
}
