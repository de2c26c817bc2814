//! Finds out how much the transport carries.

use std::cell::Cell;
use std::time::Duration;

use godot::classes::{MultiplayerApi, MultiplayerPeer, SceneMultiplayer};
use godot::prelude::*;
use ns_backpack_core::Capacity;

use crate::settings;

/// Godot's around a frame: 17 bytes for the delta, and up to 11 for each of two properties. An RPC
/// has fewer, even the first, which carries the hub's path.
const ENGINE_HEADER_BYTES: usize = 40;
/// Some peers count a header of their own against the limit that they state.
const PEER_HEADER_BYTES: usize = 16;
/// Godot takes no `max_delta_packet_size` under 128, and needs as much to name a synchronizer.
const LEAST_PACKET_BYTES: usize = 160;
/// What is tried first once a packet has been lost. Each further loss halves it.
const CAUTIOUS_PACKET_BYTES: usize = 1024;
const EPIC_PACKET_BYTES: usize = 1170;
/// The most that every browser takes.
const WEBRTC_PACKET_BYTES: usize = 16 * 1024;
/// The least that the core counts a frame as.
const FRAME_COST_BYTES: usize = 32;
/// Nothing signals a change of these limits, and asking is too slow for every tick.
const REVIEW_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Debug, thiserror::Error)]
#[error(
    "{0} limits packets to {1} bytes, which is too few to sync inventories: raise it to \
     {LEAST_PACKET_BYTES} or more"
)]
struct TooSmall(&'static str, usize);

#[derive(Default)]
pub(super) struct PacketLimit {
    capacity: Cell<Capacity>,
    next_review: Cell<Duration>,
    /// On a client: the message size that the server has asked for, or that losses have led to.
    learned: Cell<Option<usize>>,
    /// The game's own `max_delta_packet_size`, and the lower one that stands in its place.
    lowered: Cell<Option<(i32, i32)>>,
    was_told: Cell<bool>,
    has_lost: Cell<bool>,
}

impl PacketLimit {
    pub fn capacity(&self) -> Capacity {
        let mut capacity = self.capacity.get();
        let learned = self.learned.get().unwrap_or(usize::MAX);
        capacity.message_bytes = capacity.message_bytes.min(learned);
        capacity
    }

    /// For another connection, of which nothing is known yet.
    pub fn restart(&self) {
        self.next_review.take();
        self.learned.take();
        self.was_told.set(false);
        self.has_lost.set(false);
    }

    pub fn lower_to(&self, message_bytes: usize) {
        let known = self.learned.get().unwrap_or(usize::MAX);
        self.learned.set(Some(known.min(message_bytes)));
    }

    /// Tells whether it is this connection's first.
    pub fn note_loss(&self) -> bool {
        let headers = ENGINE_HEADER_BYTES + PEER_HEADER_BYTES;
        let half = (self.capacity().message_bytes + headers) / 2;
        self.lower_to(half.clamp(LEAST_PACKET_BYTES, CAUTIOUS_PACKET_BYTES) - headers);
        !self.has_lost.replace(true)
    }

    pub fn review(&self, api: &Gd<MultiplayerApi>, is_server: bool, now: Duration) {
        if now < self.next_review.get() {
            return;
        }
        self.next_review.set(now + REVIEW_INTERVAL);
        let peer = (api.get_multiplayer_peer()).filter(|it| !it.is_class("OfflineMultiplayerPeer"));
        let limit = peer.clone().and_then(|peer| self.find_limit(peer));
        let packet_bytes = limit.map(|bytes| bytes - PEER_HEADER_BYTES);
        let delta_bytes = self.fit_deltas(api, packet_bytes.filter(|_| is_server));

        let mut capacity = peer.as_ref().map_or(Capacity::MOST, preferred_capacity);
        for bytes in packet_bytes.into_iter().chain(delta_bytes) {
            let payload = bytes.saturating_sub(ENGINE_HEADER_BYTES);
            capacity.message_bytes = capacity.message_bytes.min(payload);
        }
        self.capacity.set(capacity);
    }

    /// The largest packet that the transport sends, if it would refuse some of the addon's.
    fn find_limit(&self, peer: Gd<MultiplayerPeer>) -> Option<usize> {
        let (source, bytes) = match settings::max_packet_size() {
            Some(bytes) => ("the project setting ns_backpack/max_packet_size", bytes),
            None => stated_limit(peer)?,
        };
        if bytes < LEAST_PACKET_BYTES && !self.was_told.replace(true) {
            godot_error!("NsBackpack: {}.", TooSmall(source, bytes));
        }
        let is_ample = bytes >= usize::from(u16::MAX);
        (!is_ample).then_some(bytes.max(LEAST_PACKET_BYTES))
    }

    /// Godot packs the game's deltas and the addon's together, up to `max_delta_packet_size`. So that
    /// must be within the limit too. Gives what it is now.
    fn fit_deltas(&self, api: &Gd<MultiplayerApi>, limit: Option<usize>) -> Option<usize> {
        let mut api = api.clone().try_cast::<SceneMultiplayer>().ok()?;
        let present = api.get_max_delta_packet_size();
        let own = match self.lowered.get() {
            Some((own, lowered)) if lowered == present => own,
            _ => present,
        };
        let limit = limit.and_then(|bytes| i32::try_from(bytes).ok());
        let wanted = limit.map_or(own, |limit| own.min(limit));
        self.lowered.set((wanted != own).then_some((own, wanted)));
        if wanted != present {
            api.set_max_delta_packet_size(wanted);
        }
        wanted.try_into().ok()
    }
}

/// Godot does not expose `get_max_packet_size()`, so only a script's override of it can be called.
/// Classes go by name, since an export template may lack their modules.
fn stated_limit(mut peer: Gd<MultiplayerPeer>) -> Option<(&'static str, usize)> {
    if let Some(bytes) = websocket_buffer(&peer) {
        return Some(("a buffer of the WebSocketMultiplayerPeer", bytes));
    }
    if peer.is_class("EOSGMultiplayerPeer") {
        return Some(("Epic Online Services", EPIC_PACKET_BYTES));
    }
    let overrides = ["_get_max_packet_size", "_GetMaxPacketSize"];
    let method = overrides.into_iter().find(|name| peer.has_method(*name))?;
    let bytes = positive(&peer.try_call(method, &[]).ok()?)?;
    Some(("the MultiplayerPeer's _get_max_packet_size()", bytes))
}

/// What leaves the game's own traffic some room.
fn preferred_capacity(peer: &Gd<MultiplayerPeer>) -> Capacity {
    let mut capacity = Capacity::MOST;
    if let Some(buffer) = websocket_buffer(peer) {
        let queue = positive(&peer.get("max_queued_packets")).unwrap_or(usize::MAX);
        let room = buffer.min(queue.saturating_mul(FRAME_COST_BYTES));
        capacity.window_bytes = capacity.window_bytes.min(room - room / 4);
        capacity.message_bytes = capacity.window_bytes / 2;
    } else if peer.is_class("WebRTCMultiplayerPeer") && settings::max_packet_size().is_none() {
        capacity.message_bytes = WEBRTC_PACKET_BYTES - ENGINE_HEADER_BYTES;
    }
    capacity
}

/// The smaller of the two. An outbound buffer of size 0 is unlimited.
fn websocket_buffer(peer: &Gd<MultiplayerPeer>) -> Option<usize> {
    if !peer.is_class("WebSocketMultiplayerPeer") {
        return None;
    }
    let sizes = ["inbound_buffer_size", "outbound_buffer_size"].into_iter();
    sizes.filter_map(|name| positive(&peer.get(name))).min()
}

fn positive(value: &Variant) -> Option<usize> {
    let number = usize::try_from(value.try_to::<i64>().ok()?).ok()?;
    (number > 0).then_some(number)
}
