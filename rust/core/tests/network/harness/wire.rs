//! The protocol's bytes, written a second time, to say what no honest peer would.
//!
//! A client numbers its handles from 1, in the order in which it adds inventories and agents.

use ns_backpack_core::*;
use serde::Serialize;

use super::Peer;

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).unwrap()
}

pub fn contains(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

/// A client's first packet, and also the server's first frame.
pub fn greeting(protocol: u32, session: u32) -> Vec<u8> {
    encode(&(0_u8, protocol, session))
}

pub fn received(count: u64) -> Vec<u8> {
    encode(&(1_u8, count))
}

pub fn watch_inventory(handle: u32, name: &str) -> Vec<u8> {
    encode(&(2_u8, handle, 0_u8, Address::of(name)))
}

pub fn unwatch(handle: u32) -> Vec<u8> {
    encode(&(3_u8, handle))
}

pub fn request(number: u64, agent: u32, body: &[u8]) -> Vec<u8> {
    encode(&(4_u8, number, agent, body))
}

pub fn patch(handle: u32, steps: &[u8]) -> Vec<u8> {
    encode(&(0_u8, handle, steps))
}

/// Whether a frame begins with a patch for this handle.
pub fn is_patch_of(frame: &Frame, handle: u32) -> bool {
    let start = postcard::from_bytes::<(u8, usize, u8, u32)>(&frame.patch);
    start.is_ok_and(|(_sequence, _length, kind, subject)| (kind, subject) == (0, handle))
}

/// The steps in a frame that holds one patch.
pub fn steps_of(frame: &Frame) -> &[u8] {
    let (_sequence, _length, _kind, _handle, steps): (u8, usize, u8, u32, _) =
        postcard::from_bytes(&frame.patch).unwrap();
    steps
}

impl Peer {
    /// Receives a frame that has the right sequence number, and else is up to the caller.
    pub fn inject(&self, bytes: &[u8], snapshot: [Vec<u8>; 3]) {
        let patch = [&[self.link.sequence.get() % u8::MAX + 1], bytes].concat();
        (self.link.down.borrow_mut()).push_front(Frame { patch, snapshot });
        self.carry_frames(1);
    }

    pub fn inject_batch(&self, updates: &[u8]) {
        self.inject(&encode(&updates), Default::default());
    }

    pub fn inject_snapshot(&self, handle: u32, lanes: [Vec<u8>; 3]) {
        let update = encode(&(2_u8, handle, lanes.each_ref().map(Vec::len)));
        self.inject(&encode(&update), lanes);
    }
}
