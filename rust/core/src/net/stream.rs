//! The ordered stream from the server to one client, cut into frames that any transport can carry.
//!
//! It is a row of batches. A large one that nobody waits for travels in a lane of its own, where later
//! ones overtake it. An empty batch marks its place in the row.

use std::collections::VecDeque;
use std::time::Duration;

use super::protocol::{self, Greeting, Malformed};
use super::{Capacity, NetError};
use crate::limits;

/// About what fits into one packet of the internet.
pub(super) const DATAGRAM_BYTES: usize = 1100;
/// What each frame counts for in the window beside its bytes, as a transport adds headers to it.
const ENVELOPE_BYTES: u64 = 32;
/// A client confirms after this much, so that small updates cost it no bytes at all.
const CONFIRM_BYTES: u64 = Capacity::LEAST.window_bytes as u64 / 2;
/// A player who has waited for something is likely to again, within this time.
pub(super) const YIELD_TIME: Duration = Duration::from_secs(1);
/// The window for what nobody waits for, while the player waits for something else. On a reliable
/// transport, an answer is held up by every packet before it that gets lost.
const YIELDING_WINDOW_BYTES: usize = 10 * 1024;
/// A frame larger than this is followed by an empty one: a synchronizer compares what it holds on
/// every tick, and should hold little while idle.
const LINGER_BYTES: usize = 256;
/// The most that a client gathers for one batch.
const BATCH_BYTES: usize = 2 * limits::SAVE_BYTES;

/// The sequence number of a session's first frame, and of its last.
const GREETING: u8 = 0;

/// One step of the stream. Frames must arrive once each and in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    /// A sequence number, then the next bytes of the batches. It differs from that of the frame before.
    pub patch: Vec<u8>,
    /// The next bytes of a large batch that others may overtake.
    pub bulk: Vec<u8>,
}

impl Frame {
    /// Its size in bytes.
    pub fn size(&self) -> usize {
        self.patch.len() + self.bulk.len()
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

/// Batches one after another, each behind its length.
#[derive(Default)]
struct ByteQueue(VecDeque<u8>);

impl ByteQueue {
    fn push(&mut self, batch: &[u8]) {
        self.0
            .extend(postcard::to_slice(&batch.len(), &mut [0; 10]).map_or(&[][..], |it| it));
        self.0.extend(batch);
    }

    /// Moves up to `most` bytes, and tells how many.
    fn pour(&mut self, most: usize, into: &mut Vec<u8>) -> usize {
        let count = most.min(self.0.len());
        // Extending from a drain would copy them one by one.
        into.extend_from_slice(&self.0.make_contiguous()[..count]);
        self.discard(count);
        count
    }

    fn pop(&mut self) -> Result<Option<Vec<u8>>, Malformed> {
        if self.0.is_empty() {
            return Ok(None);
        }
        let bytes = self.0.make_contiguous();
        let (length, rest) = match postcard::take_from_bytes::<usize>(bytes) {
            Ok((length, rest)) if length <= rest.len() => (length, rest),
            Ok(_) | Err(postcard::Error::DeserializeUnexpectedEnd) => return Ok(None),
            Err(_) => return Err(Malformed),
        };
        let (batch, consumed) = (rest[..length].to_vec(), bytes.len() - rest.len() + length);
        self.discard(consumed);
        Ok(Some(batch))
    }

    fn discard(&mut self, count: usize) {
        if count < self.0.len() {
            self.0.drain(..count);
        } else {
            self.0.clear();
            self.0.shrink_to(Capacity::MOST.message_bytes);
        }
    }
}

/// The server's end.
#[derive(Default)]
pub(super) struct Sender {
    pub capacity: Capacity,
    /// The player waits for something, or is likely to.
    pub is_yielding: bool,
    greeting: Option<Greeting>,
    batches: ByteQueue,
    bulk: ByteQueue,
    /// The bulk has no place in the row yet.
    is_bulk_loose: bool,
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

    /// Whether it takes a batch that somebody waits for. Nothing is encoded until then.
    pub fn has_room(&self) -> bool {
        let bulk = if self.is_bulk_loose {
            0
        } else {
            self.bulk.0.len()
        };
        self.batches.0.len() + bulk < Capacity::MOST.message_bytes
    }

    /// How much it takes that nobody waits for: no more than would leave with the next frame.
    pub fn spare_bytes(&self) -> usize {
        match self.has_bulk() {
            true => 0,
            false => self
                .credit(self.is_yielding)
                .saturating_sub(self.batches.0.len()),
        }
    }

    pub fn has_bulk(&self) -> bool {
        !self.bulk.0.is_empty()
    }

    pub fn is_drained(&self) -> bool {
        self.batches.0.is_empty() && !self.has_bulk()
    }

    pub fn has_frame(&self) -> bool {
        let has_batches = !self.batches.0.is_empty() && self.credit(false) > 0;
        let has_bulk = self.has_bulk() && self.bulk_credit() > 0;
        has_batches || has_bulk || self.greeting.is_some() || self.last_frame_bytes > LINGER_BYTES
    }

    /// The bytes that the next frame can take beside its sequence number.
    fn credit(&self, is_yielding: bool) -> usize {
        let most = if is_yielding {
            YIELDING_WINDOW_BYTES
        } else {
            usize::MAX
        };
        let window = self.capacity.window_bytes.min(most) as u64;
        let open = window.saturating_sub(self.sent - self.confirmed);
        (self.capacity.message_bytes - 1).min(open as usize)
    }

    fn bulk_credit(&self) -> usize {
        self.credit(self.is_yielding && self.is_bulk_loose)
    }

    pub fn push_batch(&mut self, updates: &[u8]) {
        if !updates.is_empty() {
            self.batches.push(updates);
        }
    }

    /// There must be no other bulk.
    pub fn push_bulk(&mut self, updates: &[u8]) {
        self.bulk.push(updates);
        self.is_bulk_loose = true;
    }

    /// Nothing that is pushed from now on overtakes the bulk.
    pub fn place_bulk(&mut self) {
        if std::mem::take(&mut self.is_bulk_loose) {
            self.batches.push(&[]);
        }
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
        frame
            .patch
            .reserve(1 + self.credit(false).min(self.batches.0.len()));
        frame.patch.push(self.sequence);
        let mut used = self.batches.pour(self.credit(false), &mut frame.patch);
        if self.has_bulk() {
            // A frame is read only once all of it has arrived, so one that is waited for stays small.
            let is_awaited = used > 0 && self.is_yielding && self.is_bulk_loose;
            let credit = self.bulk_credit().min(if is_awaited {
                DATAGRAM_BYTES
            } else {
                usize::MAX
            });
            used += self.bulk.pour(credit.saturating_sub(used), &mut frame.bulk);
            if !self.has_bulk() {
                self.place_bulk();
                self.batches
                    .pour(self.credit(false) - used, &mut frame.patch);
            }
        }
        self.sent += frame.cost();
        self.last_frame_bytes = frame.size();
        frame
    }
}

/// The client's end, from the frame after the greeting on.
#[derive(Default)]
pub(super) struct Receiver {
    batches: ByteQueue,
    bulk: ByteQueue,
    is_bulk_next: bool,
    sequence: u8,
    received: u64,
    confirmed: u64,
}

impl Receiver {
    pub fn accept(&mut self, frame: Frame) -> Result<(), NetError> {
        let (&sequence, batches) = frame.patch.split_first().ok_or(Malformed)?;
        self.sequence = after(self.sequence);
        self.received += frame.cost();
        self.batches.0.extend(batches);
        self.bulk.0.extend(&frame.bulk);
        let held = self.batches.0.len() + self.bulk.0.len();
        if sequence == GREETING || held > BATCH_BYTES {
            return Err(NetError::Malformed);
        }
        (sequence == self.sequence)
            .then_some(())
            .ok_or(NetError::Lost)
    }

    /// The next batch, once all of it has arrived.
    pub fn next_batch(&mut self) -> Result<Option<Vec<u8>>, Malformed> {
        if !self.is_bulk_next {
            match self.batches.pop()? {
                Some(mark) if mark.is_empty() => {}
                batch => return Ok(batch),
            }
        }
        let batch = self.bulk.pop()?;
        self.is_bulk_next = batch.is_none();
        Ok(batch)
    }

    pub fn owes_confirmation(&self) -> bool {
        self.received - self.confirmed >= CONFIRM_BYTES
    }

    /// The count to confirm, when it is due.
    pub fn confirmation(&mut self) -> Option<u64> {
        self.owes_confirmation().then(|| {
            self.confirmed = self.received;
            self.received
        })
    }
}
