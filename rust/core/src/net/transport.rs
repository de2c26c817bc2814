//! What a network needs from the program around it.

use super::{Frame, NetProblem};
use crate::access::PeerId;

/// Carries bytes, reliably and in order.
pub trait Transport {
    /// Whether the next frame for a client, or the next packet for the server, can be sent.
    fn is_ready(&self, peer: PeerId) -> bool;
    /// To be given to that client's [`receive_frame`](super::Network::receive_frame).
    fn send_frame(&mut self, peer: PeerId, frame: Frame);
    /// To be given to the server's [`receive_packet`](super::Network::receive_packet).
    fn send_packet(&mut self, packet: Vec<u8>);
    /// Something that the developer must fix.
    fn report(&mut self, problem: NetProblem);
}
