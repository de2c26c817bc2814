//! A hub as the core's transport: frames go through channels, and packets by RPC.

use godot::prelude::*;
use ns_backpack_core::{Capacity, Frame, NetError, NetProblem, PeerId, Transport};

use super::Hub;
use super::channel::Channel;
use super::hub_node::RPC;
use super::notice::Notice;

/// A packet over this size is followed by word of it, in case the transport has refused it.
const SURE_PACKET_BYTES: usize = 256;

pub(super) struct HubTransport<'a>(pub &'a Hub);

impl HubTransport<'_> {
    fn open_channel(&self, client: PeerId) -> Option<Channel> {
        let message_bytes = self.capacity().message_bytes;
        if message_bytes < Capacity::MOST.message_bytes {
            self.0.notify(client, Notice::Limit(message_bytes));
        }
        Some(Channel::open(&mut self.0.node()?, client, false))
    }
}

impl Transport for HubTransport<'_> {
    fn capacity(&self) -> Capacity {
        self.0.packet_limit.capacity()
    }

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
        if let Some(mut channel) = known.or_else(|| self.open_channel(peer)) {
            channel.send(frame);
            self.0.channels.borrow_mut().insert(peer, channel);
        }
    }

    fn send_packet(&mut self, packet: Vec<u8>) {
        if let Some(mut node) = self.0.node() {
            let bytes = packet.len();
            let packet = PackedByteArray::from(packet).to_variant();
            node.rpc_id(PeerId::SERVER.0.into(), RPC, &[packet]);
            if bytes > SURE_PACKET_BYTES {
                self.0.notify(PeerId::SERVER, Notice::Sent(bytes));
            }
        }
    }

    fn report(&mut self, NetProblem { inventory, error }: NetProblem) {
        if error == NetError::Lost {
            self.0.packet_limit.note_loss();
        }
        match inventory.map(|it| self.0.host.name_of(&it)) {
            // The server may also have freed it a moment ago.
            Some(name) if error == NetError::Unmatched => godot_warn!("{name}: {error}."),
            Some(name) => godot_error!("{name}: {error}."),
            None if error == NetError::Lost => godot_error!(
                "NsBackpack: {error}: if the transport has refused it, set the project setting \
                 ns_backpack/max_packet_size to the most that it carries."
            ),
            None => godot_error!("NsBackpack: {error}."),
        }
    }
}
