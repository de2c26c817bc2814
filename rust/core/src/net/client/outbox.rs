//! What a client has yet to send. Requests, and the watches that a player waits for, go first.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use crate::net::protocol::{self, Handle, Message, Subject};
use crate::net::stream::{DATAGRAM_BYTES, YIELD_TIME};

/// Within [`YIELD_TIME`] of a request, the rest goes in one small packet per this time. On a reliable
/// transport, a request is held up by every packet before it that gets lost.
const YIELDING_INTERVAL: Duration = Duration::from_millis(50);
/// The most that a `Watch`, a `Received` or the head of a `Part` takes.
const SHORT_MESSAGE_BYTES: usize = 16;

#[derive(Default)]
pub(super) struct Outbox {
    /// Encoded messages.
    awaited: VecDeque<Vec<u8>>,
    /// The bytes of the first that have left as parts.
    sent_of_first: usize,
    watches: BTreeMap<Handle, Subject>,
    /// Each must leave before the next watch of its subject.
    unwatches: BTreeMap<Subject, Handle>,
    yields_until: Duration,
    next_watches: Duration,
}

impl Outbox {
    pub fn push(&mut self, message: Vec<u8>) {
        self.awaited.push_back(message);
    }

    pub fn watch(&mut self, handle: Handle, subject: Subject) {
        self.watches.insert(handle, subject);
    }

    pub fn unwatch(&mut self, handle: Handle, subject: Subject) {
        if self.watches.remove(&handle).is_none() {
            self.unwatches.insert(subject, handle);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.awaited.is_empty() && self.watches.is_empty() && self.unwatches.is_empty()
    }

    pub fn has_watches(&self) -> bool {
        !self.watches.is_empty()
    }

    /// Sends a watch before whatever is pushed next.
    pub fn hurry(&mut self, handle: Handle) {
        if let Some(subject) = self.watches.remove(&handle) {
            let dropped = self.unwatches.remove(&subject).map(Message::Unwatch);
            let messages = dropped.into_iter().chain([Message::Watch(handle, subject)]);
            self.awaited
                .extend(messages.map(|it| protocol::encode(&it)));
        }
    }

    /// Fills `packet` up to `limit` bytes.
    pub fn fill(&mut self, packet: &mut Vec<u8>, limit: usize, now: Duration) {
        if !self.awaited.is_empty() {
            self.yields_until = now + YIELD_TIME;
        }
        while let Some(message) = self.awaited.front() {
            let (room, offset) = (limit.saturating_sub(packet.len()), self.sent_of_first);
            if offset == 0 && message.len() <= room {
                packet.extend(message);
            } else if room > limit / 2 {
                let end = message.len().min(offset + room - SHORT_MESSAGE_BYTES);
                let (is_last, bytes) = (end == message.len(), &message[offset..end]);
                protocol::write(
                    packet,
                    &Message::Part {
                        offset,
                        is_last,
                        bytes,
                    },
                );
                if !is_last {
                    self.sent_of_first = end;
                    break;
                }
            } else {
                break;
            }
            self.sent_of_first = 0;
            self.awaited.pop_front();
        }
        let is_yielding = now < self.yields_until;
        if !self.awaited.is_empty() || is_yielding && now < self.next_watches {
            return;
        }
        let limit = if is_yielding {
            limit.min(DATAGRAM_BYTES)
        } else {
            limit
        };
        while packet.len() + SHORT_MESSAGE_BYTES <= limit
            && let Some(message) = self.next_watch()
        {
            protocol::write(packet, &message);
        }
        if self.has_watches() {
            self.next_watches = now + YIELDING_INTERVAL;
        }
    }

    fn next_watch(&mut self) -> Option<Message<'static>> {
        let dropped = self
            .unwatches
            .pop_first()
            .map(|(_, handle)| Message::Unwatch(handle));
        dropped.or_else(|| {
            self.watches
                .pop_first()
                .map(|(handle, subject)| Message::Watch(handle, subject))
        })
    }
}
