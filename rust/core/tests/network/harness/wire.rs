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

pub fn watch_agent(handle: u32, name: &str) -> Vec<u8> {
    encode(&(2_u8, handle, 1_u8, Address::of(name)))
}

pub fn unwatch(handle: u32) -> Vec<u8> {
    encode(&(3_u8, handle))
}

pub fn request(number: u64, agent: u32, body: &[u8]) -> Vec<u8> {
    encode(&(4_u8, number, agent, body))
}

pub fn capacity(message_bytes: usize, window_bytes: usize) -> Vec<u8> {
    encode(&(6_u8, message_bytes, window_bytes))
}

pub fn part(offset: usize, is_last: bool, bytes: &[u8]) -> Vec<u8> {
    encode(&(7_u8, offset, is_last, bytes))
}

/// What follows a request in its body. `beneath` is the item that it is dropped onto.
pub fn expectation(after: &[u64], beneath: Option<ItemId>) -> Vec<u8> {
    encode(&(after, beneath))
}

pub fn patch(handle: u32, steps: &[u8]) -> Vec<u8> {
    encode(&(0_u8, handle, steps))
}

/// The patch or snapshot that a frame begins with: its kind of update, its handle and its bytes.
pub fn first_update(frame: &Frame) -> Option<(u8, u32, &[u8])> {
    let (_sequence, _length, kind, handle, bytes): (u8, usize, _, _, _) =
        postcard::from_bytes(&frame.patch).ok()?;
    Some((kind, handle, bytes))
}

impl Peer {
    /// Receives a frame that has the right sequence number, and else is up to the caller.
    pub fn inject(&self, bytes: &[u8], bulk: Vec<u8>) {
        let patch = [&[self.link.sequence.get() % u8::MAX + 1], bytes].concat();
        (self.link.down.borrow_mut()).push_front(Frame { patch, bulk });
        self.carry_frames(1);
    }

    pub fn inject_batch(&self, updates: &[u8]) {
        self.inject(&encode(&updates), Default::default());
    }

    pub fn inject_snapshot(&self, handle: u32, snapshot: &[u8]) {
        self.inject_batch(&encode(&(2_u8, handle, snapshot)));
    }
}
