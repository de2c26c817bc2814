//! The ordered stream from the server to one client, cut into frames that any transport can carry.

use std::collections::VecDeque;

use super::protocol::{self, Greeting, Malformed};
use crate::limits;

/// Well under the 65,535 bytes that a synchronizer sends at once.
const FRAME_BYTES: usize = 24 * 1024;
/// The most that is on its way unconfirmed. It fits the buffers of a WebSocket.
const WINDOW_BYTES: u64 = 48 * 1024;
/// What each frame counts for in the window beside its bytes, as a transport adds headers to it.
const ENVELOPE_BYTES: u64 = 32;
/// A client confirms after this much, so that small updates cost it no bytes at all.
const CONFIRM_BYTES: u64 = 12 * 1024;
/// A frame larger than this is followed by an empty one: a synchronizer compares what it holds on
/// every tick, and should hold little while idle.
const LINGER_BYTES: usize = 256;
/// The most that a client gathers for one batch.
const BATCH_BYTES: usize = 2 * limits::SAVE_BYTES;

/// The sequence number of a session's first frame, and of its last.
const GREETING: u8 = 0;
/// The lane of batches, which follows the three of snapshots.
const BATCHES: usize = 3;

/// One step of the stream. Frames must arrive once each and in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    /// A sequence number, then batches of small updates. It differs from that of the frame before.
    pub patch: Vec<u8>,
    /// The lanes of snapshots: their slots, rotations and widths.
    pub snapshot: [Vec<u8>; 3],
}

impl Frame {
    /// Its size in bytes.
    pub fn size(&self) -> usize {
        self.patch.len() + self.snapshot.iter().map(Vec::len).sum::<usize>()
    }

    /// Tells a client that the server has ended its session.
    pub(super) fn farewell() -> Self {
        Self {
            patch: vec![GREETING],
            ..Self::default()
        }
    }

    pub(super) fn is_farewell(&self) -> bool {
        self.patch == [GREETING]
    }

    /// What both ends count it as.
    fn cost(&self) -> u64 {
        self.size() as u64 + ENVELOPE_BYTES
    }

    /// The server's greeting, if this is a session's first frame.
    pub(super) fn greeting(&self) -> Option<Greeting> {
        let mut body = self.patch.strip_prefix(&[GREETING])?;
        protocol::read(&mut body).ok()
    }
}

fn after(sequence: u8) -> u8 {
    sequence.checked_add(1).unwrap_or(GREETING + 1)
}

/// Extending from a drain would copy them one by one.
fn move_bytes(from: &mut VecDeque<u8>, count: usize, to: &mut Vec<u8>) {
    to.extend_from_slice(&from.make_contiguous()[..count]);
    from.drain(..count);
}

/// The server's end.
#[derive(Default)]
pub(super) struct Sender {
    greeting: Option<Greeting>,
    /// Bytes with their lane. They leave in this order, so that no lane can starve another.
    pieces: VecDeque<(usize, VecDeque<u8>)>,
    waiting: usize,
    sequence: u8,
    sent: u64,
    confirmed: u64,
    last_frame_bytes: usize,
}

impl Sender {
    pub fn new(greeting: Greeting) -> Self {
        Self {
            greeting: Some(greeting),
            ..Self::default()
        }
    }

    /// Whether the next frame would not be full. Nothing more is encoded until then.
    pub fn has_room(&self) -> bool {
        self.waiting < FRAME_BYTES
    }

    pub fn is_drained(&self) -> bool {
        self.waiting == 0
    }

    pub fn has_frame(&self) -> bool {
        let has_news = self.waiting > 0 && self.credit() > 0;
        has_news || self.greeting.is_some() || self.last_frame_bytes > LINGER_BYTES
    }

    fn credit(&self) -> usize {
        let open = WINDOW_BYTES.saturating_sub(self.sent - self.confirmed);
        FRAME_BYTES.min(open as usize)
    }

    pub fn push_batch(&mut self, updates: &[u8]) {
        let mut batch = Vec::with_capacity(size_of::<usize>() + updates.len());
        protocol::write(&mut batch, &updates.len());
        batch.extend(updates);
        self.push(BATCHES, batch);
    }

    /// The batch that announces them must follow.
    pub fn push_snapshot(&mut self, lanes: [Vec<u8>; 3]) {
        for (lane, bytes) in lanes.into_iter().enumerate() {
            self.push(lane, bytes);
        }
    }

    fn push(&mut self, lane: usize, bytes: Vec<u8>) {
        self.waiting += bytes.len();
        self.pieces.push_back((lane, bytes.into()));
    }

    pub fn confirm(&mut self, received: u64) {
        self.confirmed = received.clamp(self.confirmed, self.sent);
    }

    pub fn next_frame(&mut self) -> Frame {
        let mut frame = Frame::default();
        if let Some(greeting) = self.greeting.take() {
            frame.patch = protocol::encode(&(GREETING, greeting));
            return frame;
        }
        self.sequence = after(self.sequence);
        frame.patch.push(self.sequence);
        let mut credit = self.credit();
        frame.patch.reserve(credit.min(self.waiting));
        while credit > 0
            && let Some((lane, bytes)) = self.pieces.front_mut()
        {
            let count = credit.min(bytes.len());
            let part = frame.snapshot.get_mut(*lane).unwrap_or(&mut frame.patch);
            move_bytes(bytes, count, part);
            (credit, self.waiting) = (credit - count, self.waiting - count);
            self.pieces.pop_front_if(|(_, bytes)| bytes.is_empty());
        }
        self.sent += frame.cost();
        self.last_frame_bytes = frame.size();
        frame
    }
}

/// The client's end, from the frame after the greeting on.
#[derive(Default)]
pub(super) struct Receiver {
    batches: VecDeque<u8>,
    snapshots: [VecDeque<u8>; 3],
    sequence: u8,
    received: u64,
    confirmed: u64,
}

impl Receiver {
    pub fn accept(&mut self, frame: Frame) -> Result<(), Malformed> {
        let (&sequence, batches) = frame.patch.split_first().ok_or(Malformed)?;
        self.sequence = after(self.sequence);
        self.received += frame.cost();
        self.batches.extend(batches);
        for (lane, bytes) in self.snapshots.iter_mut().zip(frame.snapshot) {
            lane.extend(bytes);
        }
        let held = self.batches.len() + self.snapshots.iter().map(VecDeque::len).sum::<usize>();
        let is_sound = sequence == self.sequence && held <= BATCH_BYTES;
        is_sound.then_some(()).ok_or(Malformed)
    }

    /// The next batch, once all of it has arrived.
    pub fn next_batch(&mut self) -> Result<Option<Vec<u8>>, Malformed> {
        let bytes = self.batches.make_contiguous();
        let (length, rest) = match postcard::take_from_bytes::<usize>(bytes) {
            Ok((length, rest)) if length <= rest.len() => (length, rest),
            Ok(_) | Err(postcard::Error::DeserializeUnexpectedEnd) => return Ok(None),
            Err(_) => return Err(Malformed),
        };
        let (batch, consumed) = (rest[..length].to_vec(), bytes.len() - rest.len() + length);
        self.batches.drain(..consumed);
        if self.batches.is_empty() {
            self.batches.shrink_to(FRAME_BYTES);
        }
        Ok(Some(batch))
    }

    pub fn take_snapshot(&mut self, lengths: [usize; 3]) -> Result<[Vec<u8>; 3], Malformed> {
        let mut parts = <[Vec<u8>; 3]>::default();
        for ((lane, length), part) in self.snapshots.iter_mut().zip(lengths).zip(&mut parts) {
            if length > lane.len() {
                return Err(Malformed);
            }
            move_bytes(lane, length, part);
            if lane.is_empty() {
                lane.shrink_to(FRAME_BYTES);
            }
        }
        Ok(parts)
    }

    /// The count to confirm, when it is due.
    pub fn confirmation(&mut self) -> Option<u64> {
        (self.received - self.confirmed >= CONFIRM_BYTES).then(|| {
            self.confirmed = self.received;
            self.received
        })
    }
}
