//! What a network needs from the program around it.

use serde::{Deserialize, Serialize};

use super::{Frame, NetProblem};
use crate::access::PeerId;

/// How much a transport carries. Less than 64 bytes at once, or 8 KiB on the way, counts as that much.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Capacity {
    /// The most in one frame or packet.
    pub message_bytes: usize,
    /// The most that may be on its way to a client.
    pub window_bytes: usize,
}

impl Capacity {
    /// Well under the 65,535 bytes that a synchronizer sends at once, and that a WebSocket buffers.
    pub const MOST: Self = Self {
        message_bytes: 24 * 1024,
        window_bytes: 48 * 1024,
    };
    /// Twice what a client receives before it confirms.
    pub const LEAST: Self = Self {
        message_bytes: 64,
        window_bytes: 8 * 1024,
    };

    /// What both ends can take.
    pub(super) fn shared_with(self, other: Self) -> Self {
        let pick = |of: fn(Self) -> usize| {
            of(self)
                .min(of(other))
                .clamp(of(Self::LEAST), of(Self::MOST))
        };
        Self {
            message_bytes: pick(|it| it.message_bytes),
            window_bytes: pick(|it| it.window_bytes),
        }
    }
}

impl Default for Capacity {
    fn default() -> Self {
        Self::MOST
    }
}

/// Carries bytes, reliably and in order.
pub trait Transport {
    /// Asked once in each tick.
    fn capacity(&self) -> Capacity {
        Capacity::MOST
    }

    /// Whether the next frame for a client, or the next packet for the server, can be sent.
    fn is_ready(&self, peer: PeerId) -> bool;
    /// To be given to that client's [`receive_frame`](super::Network::receive_frame).
    fn send_frame(&mut self, peer: PeerId, frame: Frame);
    /// To be given to the server's [`receive_packet`](super::Network::receive_packet).
    fn send_packet(&mut self, packet: Vec<u8>);
    /// Something that the developer must fix.
    fn report(&mut self, problem: NetProblem);
}
