//! A hub as the core's transport: frames go through channels, and packets by RPC.

use godot::prelude::*;
use ns_backpack_core::{Frame, NetError, NetProblem, PeerId, Transport};

use super::Hub;
use super::channel::Channel;
use super::hub_node::RPC;

pub(super) struct HubTransport<'a>(pub &'a Hub);

impl Transport for HubTransport<'_> {
    fn is_ready(&self, peer: PeerId) -> bool {
        if peer == PeerId::SERVER {
            return self.0.connection.reaches_server();
        }
        let channels = self.0.channels.borrow();
        channels.get(&peer).is_none_or(Channel::is_ready)
    }

    fn send_frame(&mut self, peer: PeerId, frame: Frame) {
        // Taken out, since adding a node runs the game's `node_added` handlers.
        let known = self.0.channels.borrow_mut().remove(&peer);
        let open = || Some(Channel::open(&mut self.0.node()?, peer, false));
        if let Some(mut channel) = known.or_else(open) {
            channel.send(frame);
            self.0.channels.borrow_mut().insert(peer, channel);
        }
    }

    fn send_packet(&mut self, packet: Vec<u8>) {
        if let Some(mut node) = self.0.node() {
            let packet = PackedByteArray::from(packet).to_variant();
            node.rpc_id(PeerId::SERVER.0.into(), RPC, &[packet]);
        }
    }

    fn report(&mut self, NetProblem { inventory, error }: NetProblem) {
        match inventory.map(|it| self.0.host.name_of(&it)) {
            // The server may also have freed it a moment ago.
            Some(name) if error == NetError::Unmatched => godot_warn!("{name}: {error}."),
            Some(name) => godot_error!("{name}: {error}."),
            None => godot_error!("NsBackpack: {error}."),
        }
    }
}
