//! The messages between a client and the server.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Capacity;
use super::clock_sync::ClockReading;
use crate::access::{
    Details, LoadoutProgress, NewItems, Outcome, PeerId, RequestNumber, SaveUpdate, Timers,
    TradeView,
};
use crate::item::{ItemId, Name};
use crate::limits;

/// Raised with every change to what travels. Peers must agree on it.
pub const PROTOCOL: u32 = 2;

/// The largest packet that a client sends: room for an action with the largest arguments.
pub(super) const PACKET_BYTES: usize = limits::DATA_BYTES + 4096;

/// Names an inventory or agent on every peer. It is a hash, so a peer's word is never a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Address([u8; 8]);

impl Address {
    /// The address of whatever has this name, such as a node's path.
    pub fn of(name: &str) -> Self {
        Self(xxh3_64(name.as_bytes()).to_le_bytes())
    }
}

/// A client's short name for one thing that it watches. It never uses one twice in a session.
pub(super) type Handle = u32;

/// What a client can watch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) enum Subject {
    Inventory(Address),
    Agent(Address),
}

/// Opens a session, and is the server's answer too. Its place and fields can never change, or
/// peers of different versions could not say so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Greeting {
    pub protocol: u32,
    /// Tells this session of a connection from its earlier ones.
    pub session: u32,
}

/// From a client. A packet holds several, one after another.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Message<'a> {
    Hello(Greeting),
    /// The number of the stream's bytes that have arrived.
    Received(u64),
    Watch(Handle, Subject),
    Unwatch(Handle),
    Request {
        number: RequestNumber,
        agent: Handle,
        /// A `Request<Handle>`, and then any `Expectation`. It is not even read if its sender is over the rate.
        body: &'a [u8],
    },
    /// It is numbered and rationed with the requests.
    Loadout {
        number: RequestNumber,
        agent: Handle,
        /// A `(Handle, LoadoutPart)`: the inventory, and the next part of its save.
        body: &'a [u8],
    },
    /// What the client's end of the transport can take, if that is less than the most.
    Capacity(Capacity),
    /// A piece of a message that is too long for one packet.
    Part {
        offset: usize,
        is_last: bool,
        bytes: &'a [u8],
    },
}

/// What every peer knows of an agent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct AgentState {
    pub peer: PeerId,
    pub alive: bool,
    /// What it has open. Told to the agent's own peer alone, as is the next.
    pub loot: Vec<Address>,
    /// `None` in place of the default.
    pub dealings: Option<Box<Dealings>>,
}

/// What a player knows of their own buying, trading and searching.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Dealings {
    /// From the vendor that they have open, of each offer that has a limit.
    pub purchases: Vec<(Name, u64)>,
    pub trading: TradeView<Address>,
    pub timers: Timers,
}

/// From the server. The updates of one batch take effect together.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Update<'a> {
    /// See [`patch`](super::patch).
    Patch(Handle, &'a [u8]),
    Finished(RequestNumber, Outcome),
    /// See [`snapshot`](super::snapshot).
    Snapshot(Handle, &'a [u8]),
    /// The server does not have the inventory or agent any more.
    Lost(Handle),
    Agent(Handle, AgentState),
    Fitted {
        inventory: Handle,
        host: ItemId,
        part: ItemId,
        agent: Option<Address>,
    },
    /// Takes the place of `Finished` for a request that succeeded and has more to tell.
    Detailed(RequestNumber, Details),
    /// The answer to a part of a loadout that was taken. `Finished` refuses one.
    Loadout(RequestNumber, LoadoutProgress),
    Save(SaveUpdate),
    Clock(ClockReading),
    /// Comes just before the state of an agent that is trading: the snapshots of both offers.
    Offers(#[serde(borrow)] [&'a [u8]; 2]),
    /// It follows the items that the trade has moved.
    TradeEnded(Handle, Outcome),
    /// Comes just before the answer to a request that has made items.
    Made(NewItems),
}

/// Appends `value` to `bytes`.
pub(super) fn write(bytes: &mut Vec<u8>, value: &impl Serialize) {
    // Writing to memory fails only for a sequence of unknown length, and none is sent.
    let written = postcard::to_io(value, bytes);
    debug_assert!(written.is_ok());
}

/// With room for a move or an answer, which would otherwise grow it twice.
pub(super) fn new_buffer() -> Vec<u8> {
    Vec::with_capacity(64)
}

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(&mut bytes, value);
    bytes
}

/// Bytes that are not what the protocol says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Malformed;

/// Takes one value off the front of `bytes`.
pub(super) fn read<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Result<T, Malformed> {
    let (value, rest) = postcard::take_from_bytes(bytes).map_err(|_| Malformed)?;
    *bytes = rest;
    Ok(value)
}

/// Reads values until the bytes end, or until one is malformed.
pub(super) fn read_all<'a, T: Deserialize<'a>>(
    mut bytes: &'a [u8],
) -> impl Iterator<Item = Result<T, Malformed>> {
    std::iter::from_fn(move || {
        let value = (!bytes.is_empty()).then(|| read(&mut bytes))?;
        Some(value.inspect_err(|_| bytes = &[]))
    })
}
