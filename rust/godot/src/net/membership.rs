//! Which game a node belongs to.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::prelude::*;
use ns_backpack_core::Address;

use super::Hub;
use crate::threads::ThreadPin;

/// The hub is kept after the node leaves the tree, so that a replica stays read-only.
#[derive(Default)]
pub struct Membership {
    hub: RefCell<Option<Rc<Hub>>>,
    /// The node, while it is in the tree.
    member: Cell<Option<InstanceId>>,
    /// A hub works on its members from the main thread, and locks nothing.
    pub thread_pin: ThreadPin,
}

impl Membership {
    /// `None` if the node has never been in the tree.
    pub fn hub(&self) -> Option<Rc<Hub>> {
        self.hub.borrow().clone()
    }

    /// Leaves the former game, and joins the one that `node` is in, under the node's path.
    pub fn update(
        &self,
        node: Option<Gd<Node>>,
        leave: impl FnOnce(&Hub),
        join: impl FnOnce(&Hub, Address),
    ) {
        if let Some(former) = self.hub() {
            self.member.take().inspect(|id| former.dismiss(*id));
            leave(&former);
        }
        if let Some((hub, address)) = node.as_ref().and_then(Hub::admit) {
            self.member
                .set(node.as_ref().map(Gd::instance_id_unchecked));
            join(&hub, address);
            self.hub.replace(Some(hub));
            self.thread_pin.pin();
        }
    }

    /// For a freed node. A hub's queue may still hold its core, which must not hold the hub in turn.
    pub fn end(&self) {
        self.hub.take();
    }
}
