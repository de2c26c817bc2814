//! The hub's presence in the scene tree: its tick, and the one RPC.

use std::rc::Rc;

use godot::classes::multiplayer_api::RpcMode;
use godot::classes::multiplayer_peer::TransferMode;
use godot::classes::node::{InternalMode, ProcessMode};
use godot::prelude::*;
use godot::register::RpcConfig;
use ns_backpack_core::PeerId;

use super::Hub;
use super::notice::Notice;
use crate::convert::NodeRef;
use crate::threads;

pub const RPC: &str = "deliver";

/// Internal: replicates the inventories of one `MultiplayerAPI`.
#[derive(GodotClass)]
#[class(init, internal, base = Node)]
pub struct NsBackpackHub {
    hub: Option<Rc<Hub>>,
    this: NodeRef,
}

#[godot_api]
impl INode for NsBackpackHub {
    #[func(gd_self)]
    fn process(this: Gd<Self>, _delta: f64) {
        if let Some(hub) = Self::hub(&this) {
            hub.tick();
        }
    }
}

/// Not `on_notification`, for which gdext would take its lock in every frame.
impl Drop for NsBackpackHub {
    fn drop(&mut self) {
        if let Some(hub) = self.hub.take() {
            hub.lose_node(self.this);
        }
    }
}

#[godot_api]
impl NsBackpackHub {
    /// Takes any value, since gdext would log a wrong type once per packet.
    #[func(gd_self)]
    fn deliver(this: Gd<Self>, packet: Variant) {
        let Some(hub) = Self::hub(&this) else {
            return;
        };
        // In this order, since gdext converts any value to a packed array.
        if let Some(notice) = Notice::decode(&packet) {
            hub.receive_notice(notice);
        } else if let Ok(packet) = packet.try_to::<PackedByteArray>() {
            hub.receive(packet.as_slice());
        }
    }

    /// A peer may leave and another come with its id within one poll, so the tick's look is too late.
    #[func(gd_self)]
    fn forget_peer(this: Gd<Self>, peer: i32) {
        if let Some(hub) = Self::hub(&this) {
            hub.forget_peer(PeerId(peer));
        }
    }
}

impl NsBackpackHub {
    /// It is an internal child, so that a game's own use of `root`'s children does not meet it.
    pub fn add_to(root: &mut Gd<Node>, hub: Rc<Hub>) -> Gd<Node> {
        let mut node = Self::new_gd_of(hub).upcast::<Node>();
        node.set_name("NsBackpackHub");
        node.set_process_mode(ProcessMode::ALWAYS);
        let config = RpcConfig {
            rpc_mode: RpcMode::ANY_PEER,
            transfer_mode: TransferMode::RELIABLE,
            ..RpcConfig::default()
        };
        config.configure_node(&mut node, RPC);
        root.add_child_ex(&node)
            .internal(InternalMode::FRONT)
            .done();
        node
    }

    /// A node that only receives, while the hub's own goes on ticking.
    pub fn add_endpoint_to(root: &mut Gd<Node>, hub: Rc<Hub>) -> Gd<Node> {
        let mut node = Self::add_to(root, hub);
        node.set_process_mode(ProcessMode::DISABLED);
        node
    }

    fn new_gd_of(hub: Rc<Hub>) -> Gd<Self> {
        let (hub, this) = (Some(hub), NodeRef::default());
        let mut node = Gd::from_object(Self { hub, this });
        let this = NodeRef::new(Some(&node.clone().upcast()));
        node.bind_mut().this = this;
        node
    }

    fn hub(this: &Gd<Self>) -> Option<Rc<Hub>> {
        threads::require_main("Replication").then(|| this.bind().hub.clone())?
    }
}
