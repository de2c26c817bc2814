//! Keeps a hub where the other peers can find it.
//!
//! Godot finds the target of an RPC or a synchronizer by its path from `root_path`. The endpoint
//! is the node that has the hub's RPC and channels. It is the hub's own node, unless `root_path`
//! is further down. Then it is a second node there, which goes when its level does.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use ns_backpack_core::{PeerId, Role};

use super::Hub;
use super::channel::Channel;
use super::hub_node::NsBackpackHub;
use super::notice::Notice;
use crate::convert::NodeRef;

#[derive(Default)]
pub(super) struct Endpoint {
    node: Cell<NodeRef>,
    /// The peers that spoke to a former endpoint, and have not been told of the new one.
    misdirected: RefCell<BTreeSet<PeerId>>,
    is_review_due: Cell<bool>,
}

impl Hub {
    /// The endpoint, if there is a root for it to be under.
    pub(super) fn node(&self) -> Option<Gd<Node>> {
        (self.endpoint.node.get().get()).filter(|it| it.is_inside_tree())
    }

    /// Follows `root_path`, and the node that it names. Tells whether the endpoint has changed.
    pub(super) fn follow_root(self: &Rc<Self>) -> bool {
        let api = self.connection.api.borrow().clone();
        if self.root.follow(&api) {
            self.renew_addresses();
        }
        let (old, own) = (self.endpoint.node.get(), self.own_node.get());
        let is_in_place = match self.root.is_branch() {
            true => old == own,
            false => match self.node() {
                Some(node) => node.get_parent() == self.root.node(),
                None => old == NodeRef::default() && self.root.node().is_none(),
            },
        };
        if is_in_place {
            return false;
        }
        self.take_channels().for_each(Channel::close);
        self.endpoint.node.take();
        if let Some(node) = old.get().filter(|_| old != own) {
            node.free();
        }
        let new = match self.root.node() {
            Some(_) if self.root.is_branch() => own.get(),
            Some(mut root) => Some(NsBackpackHub::add_endpoint_to(&mut root, self.clone())),
            None => None,
        };
        self.endpoint.node.set(NodeRef::new(new.as_ref()));
        true
    }

    /// A level that arrives after this frame's tick needs its endpoint before the next poll.
    pub(super) fn follow_root_soon(self: &Rc<Self>) {
        if self.endpoint.is_review_due.replace(true) {
            return;
        }
        let hub = Rc::downgrade(self);
        let review = move |_: &[&Variant]| {
            if let Some(hub) = hub.upgrade() {
                hub.endpoint.is_review_due.set(false);
                if hub.own_node.get().get().is_some() && hub.follow_root() {
                    hub.update_connection();
                }
            }
        };
        Callable::from_fn("follow_ns_backpack_root", review).call_deferred(&[]);
    }

    /// The channels are its children, so they are freed with it.
    pub(super) fn note_freed(&self, node: NodeRef) {
        if self.endpoint.node.get() == node {
            self.take_channels().for_each(drop);
        }
    }

    pub(super) fn announce_endpoint(&self) {
        if self.endpoint.misdirected.borrow().is_empty() || self.node().is_none() {
            return;
        }
        for peer in self.endpoint.misdirected.take() {
            self.notify(peer, Notice::NewEndpoint);
        }
    }

    fn take_channels(&self) -> impl Iterator<Item = Channel> {
        let channels = self.channels.take();
        let is_client = self.connection.is_known_as(Role::Client);
        let other_end = |peer: &PeerId| if is_client { PeerId::SERVER } else { *peer };
        (self.endpoint.misdirected.borrow_mut()).extend(channels.keys().map(other_end));
        channels.into_values()
    }

    /// To each member, a new root is the same as a new path.
    fn renew_addresses(&self) {
        let members = Vec::from_iter(self.members.borrow().iter().copied());
        for member in members {
            if let Ok(mut node) = Gd::<Node>::try_from_instance_id(member) {
                node.notify(NodeNotification::PATH_RENAMED);
            }
        }
    }
}
