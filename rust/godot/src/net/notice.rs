//! What two hubs tell each other about the link itself, beside the core's messages.

use godot::prelude::*;
use ns_backpack_core::{PeerId, Role};

use super::Hub;
use super::hub_node::RPC;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Notice {
    /// The sender has another endpoint, so whatever was on its way to the old one is lost.
    NewEndpoint,
    /// The server takes packets of only this many bytes.
    Limit(usize),
    /// The client's last packet had this many bytes. Godot does not tell if a peer refuses one.
    Sent(usize),
    /// The server has not received a packet that the client says it sent.
    Lost(usize),
}

impl Notice {
    /// A vector, so that the one RPC can tell it from a packet.
    fn encode(self) -> Variant {
        let (kind, bytes) = match self {
            Self::NewEndpoint => (0, 0),
            Self::Limit(bytes) => (1, bytes),
            Self::Sent(bytes) => (2, bytes),
            Self::Lost(bytes) => (3, bytes),
        };
        Vector2i::new(kind, bytes.try_into().unwrap_or(i32::MAX)).to_variant()
    }

    pub fn decode(value: &Variant) -> Option<Self> {
        let Vector2i { x: kind, y: bytes } = value.try_to().ok()?;
        let bytes = bytes.try_into().ok()?;
        match kind {
            0 => Some(Self::NewEndpoint),
            1 => Some(Self::Limit(bytes)),
            2 => Some(Self::Sent(bytes)),
            3 => Some(Self::Lost(bytes)),
            _ => None,
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "a packet of {0} bytes for the server was lost on a reliable channel, so this peer syncs anew: \
     if the transport has refused it, set the project setting ns_backpack/max_packet_size to the \
     most that it carries"
)]
struct PacketLost(usize);

impl Hub {
    pub(super) fn notify(&self, peer: PeerId, notice: Notice) {
        if let Some(mut node) = self.node().filter(|_| self.connection.has_peer(peer)) {
            node.rpc_id(peer.0.into(), RPC, &[notice.encode()]);
        }
    }

    pub(super) fn receive_notice(&self, notice: Notice) {
        let sender = PeerId(self.connection.api.borrow().get_remote_sender_id());
        if self.connection.is_known_as(Role::Authority) {
            self.hear_client(sender, notice);
        } else if self.connection.is_known_as(Role::Client) && sender == PeerId::SERVER {
            self.hear_server(notice);
        }
    }

    /// In the tick, so that a client gets one answer however often it asks.
    pub(super) fn announce_losses(&self) {
        for (client, bytes) in self.losses.take() {
            self.notify(client, Notice::Lost(bytes));
        }
    }

    fn hear_client(&self, client: PeerId, notice: Notice) {
        match notice {
            // Godot names a synchronizer to a peer only once, so a new one must take its place.
            Notice::NewEndpoint => self.close_channel(client),
            Notice::Sent(bytes) => {
                if let Some(channel) = self.channels.borrow_mut().get_mut(&client)
                    && std::mem::take(&mut channel.last_packet_bytes) != bytes
                {
                    self.losses.borrow_mut().insert(client, bytes);
                }
            }
            Notice::Limit(_) | Notice::Lost(_) => {}
        }
    }

    fn hear_server(&self, notice: Notice) {
        match notice {
            Notice::NewEndpoint => self.must_restart.set(true),
            Notice::Limit(bytes) => self.packet_limit.lower_to(bytes),
            // A larger packet than it now sends was lost before the last restart.
            Notice::Lost(bytes) if bytes <= self.packet_limit.capacity().message_bytes => {
                self.must_restart.set(true);
                if self.packet_limit.note_loss() {
                    godot_error!("NsBackpack: {}.", PacketLost(bytes));
                }
            }
            Notice::Lost(_) | Notice::Sent(_) => {}
        }
    }
}
