//! What the server keeps for one client, and the order in which it is sent. However the client behaves,
//! it stays bounded.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::watch::{Urgency, Watch};
use crate::access::{RequestNumber, SaveUpdate};
use crate::commit::Clock;
use crate::net::clock_sync::{ClockReading, ClockTold};
use crate::net::protocol::{self, Greeting, Handle, Subject, Update};
use crate::net::stream::{DATAGRAM_BYTES, Sender, YIELD_TIME};
use crate::net::throttle::Throttle;
use crate::net::{Capacity, Frame};

/// The most things that one client watches.
const WATCHES: usize = 1 << 17;
/// A batch ends past this size, and the rest waits until the client has taken it.
const BATCH_BYTES: usize = 1 << 20;
/// Answers cannot be merged as changes can. Past this many bytes, the session ends.
const OVERLOAD_BYTES: usize = 2 << 20;
/// Only a client that keeps asking and never listens has this many turns waiting.
const TURNS: usize = 4 * WATCHES;

/// Appends what a watch is owed to a batch, or as much as it can within about so many bytes.
pub(super) trait WriteOwed: FnMut(Handle, &mut Watch, usize, &mut Vec<u8>) {}
impl<T: FnMut(Handle, &mut Watch, usize, &mut Vec<u8>)> WriteOwed for T {}

pub(super) struct Session {
    pub greeting: Greeting,
    pub stream: Sender,
    pub watches: FxHashMap<Handle, Watch>,
    pub last_request: RequestNumber,
    /// What the client says that its end takes.
    pub capacity: Capacity,
    /// The message that is arriving in parts.
    pub parts: Vec<u8>,
    /// What this tick's requests name.
    pub named: BTreeSet<Handle>,
    throttle: Throttle,
    clock_told: ClockTold,
    clock: Option<ClockReading>,
    /// One for each urgency. A watch that has risen leaves a dead turn behind.
    queues: [VecDeque<Handle>; 4],
    /// The watch that the stream's bulk is about.
    in_bulk: Option<Handle>,
    yields_until: Duration,
    /// The updates that presume all that is awaited.
    closing: Vec<u8>,
    /// They follow the answers. One may be large, so only the newest of each loan waits.
    saves: VecDeque<SaveUpdate>,
}

impl Session {
    pub fn new(greeting: Greeting, answer: Greeting) -> Self {
        Self {
            greeting,
            stream: Sender::new(answer),
            watches: FxHashMap::default(),
            last_request: RequestNumber::default(),
            capacity: Capacity::MOST,
            parts: Vec::new(),
            named: BTreeSet::new(),
            throttle: Throttle::default(),
            clock_told: ClockTold::default(),
            clock: None,
            queues: Default::default(),
            in_bulk: None,
            yields_until: Duration::ZERO,
            closing: Vec::new(),
            saves: VecDeque::new(),
        }
    }

    pub fn is_compatible(&self) -> bool {
        self.greeting.protocol == protocol::PROTOCOL
    }

    pub fn is_overloaded(&self) -> bool {
        self.queues.iter().map(VecDeque::len).sum::<usize>() > TURNS
            || self.closing.len() > OVERLOAD_BYTES
    }

    pub fn can_watch(&self, handle: Handle) -> bool {
        self.watches.len() < WATCHES && !self.watches.contains_key(&handle)
    }

    /// Has the whole state sent, or word that there is none.
    pub fn refresh(&mut self, handle: Handle, urgency: Urgency) {
        self.update_watch(handle, urgency, |watch| watch.needs_snapshot = true);
    }

    /// Lets `change` add to what a watch is owed, and queues it at `urgency` or above.
    pub fn update_watch(
        &mut self,
        handle: Handle,
        urgency: Urgency,
        change: impl FnOnce(&mut Watch),
    ) {
        let Some(watch) = self.watches.get_mut(&handle) else {
            return;
        };
        change(watch);
        let is_in_bulk = self.in_bulk == Some(handle);
        let urgency = match (watch.subject, urgency) {
            (Subject::Agent(_), _) => Urgency::Agent,
            // The client has no items yet that another replica could repeat.
            (_, Urgency::Linked) if watch.sight.is_none() || is_in_bulk => Urgency::Background,
            _ => urgency,
        };
        if (watch.is_behind() || is_in_bulk && urgency == Urgency::Awaited)
            && watch.urgency < Some(urgency)
        {
            watch.urgency = Some(urgency);
            self.queues[urgency as usize].push_back(handle);
        }
        if watch.needs_snapshot {
            self.throttle.hurry();
        }
    }

    /// Queues an update behind everything that the player waits for.
    pub fn close_with(&mut self, update: &Update) {
        protocol::write(&mut self.closing, update);
        self.throttle.hurry();
    }

    /// It replaces an older text, but not the news of another life: a client that missed one would
    /// take the second death for the first, and lose what was secured in between.
    pub fn send_save(&mut self, update: SaveUpdate) {
        (self.saves).retain(|older| older.loan != update.loan || older.is_alive != update.is_alive);
        self.saves.push_back(update);
        self.throttle.hurry();
    }

    /// It goes ahead of this tick's items, whose freshness depends on it.
    pub fn tell_time(&mut self, clock: &Clock, now: Duration) {
        if let Some(reading) = self.clock_told.next(clock, now, !self.closing.is_empty()) {
            self.clock = Some(reading);
            self.throttle.hurry();
        }
    }

    /// Encodes what the stream has room for. What the player waits for is one batch with their answers,
    /// so that a client never sees a request's result without its answer.
    pub fn fill_stream(&mut self, capacity: Capacity, now: Duration, mut write: impl WriteOwed) {
        while let Some(handle) = self.named.pop_first() {
            self.update_watch(handle, Urgency::Awaited, |_| {});
        }
        self.stream.capacity = capacity.shared_with(self.capacity);
        self.stream.is_yielding = now < self.yields_until;
        self.in_bulk.take_if(|_| !self.stream.has_bulk());
        if !self.owes_anything() || !self.stream.has_room() {
            return;
        }
        if let Some(reading) = self.clock.take() {
            self.stream
                .push_batch(&protocol::encode(&Update::Clock(reading)));
        }
        let is_awaited = !self.closing.is_empty()
            || !self.saves.is_empty()
            || self.queues[Urgency::Awaited as usize..]
                .iter()
                .any(|it| !it.is_empty());
        if is_awaited {
            self.give_way(now);
        } else if self.stream.spare_bytes() == 0 {
            return;
        }
        let mut batch = protocol::new_buffer();
        let mut is_whole = [Urgency::Awaited, Urgency::Linked]
            .into_iter()
            .all(|urgency| self.write_all(urgency, &mut write, &mut batch));
        if is_whole {
            // A little costs no time, and in a quiet game keeps every change ahead of a later answer.
            let most = if is_awaited {
                DATAGRAM_BYTES
            } else {
                usize::MAX
            };
            self.write_background(most, now, &mut write, &mut batch);
            is_whole = self.write_all(Urgency::Agent, &mut write, &mut batch);
        }
        if is_whole {
            batch.append(&mut self.closing);
            self.closing.shrink_to(DATAGRAM_BYTES);
        }
        self.stream.push_batch(&batch);
        while let Some(save) = self
            .saves
            .pop_front_if(|_| is_whole && self.stream.has_room())
        {
            self.stream
                .push_batch(&protocol::encode(&Update::Save(save)));
        }
    }

    /// Beside what is in the stream already.
    fn owes_anything(&self) -> bool {
        self.clock.is_some()
            || !self.closing.is_empty()
            || !self.saves.is_empty()
            || self.queues.iter().any(|it| !it.is_empty())
    }

    fn give_way(&mut self, now: Duration) {
        (self.yields_until, self.stream.is_yielding) = (now + YIELD_TIME, true);
    }

    /// False if the batch became too large first.
    fn write_all(
        &mut self,
        urgency: Urgency,
        write: &mut impl WriteOwed,
        batch: &mut Vec<u8>,
    ) -> bool {
        while batch.len() < BATCH_BYTES {
            let Some(handle) = self.write_next(urgency, DATAGRAM_BYTES, write, batch) else {
                return true;
            };
            if self.in_bulk == Some(handle) {
                self.stream.place_bulk();
            }
        }
        false
    }

    fn write_background(
        &mut self,
        most: usize,
        now: Duration,
        write: &mut impl WriteOwed,
        batch: &mut Vec<u8>,
    ) {
        let end = batch.len().saturating_add(most);
        loop {
            let start = batch.len();
            let room = self.stream.spare_bytes().min(end).saturating_sub(start);
            let Some(handle) = (room > 0)
                .then(|| self.write_next(Urgency::Background, room, write, batch))
                .flatten()
            else {
                return;
            };
            // Poses come faster than they go, and would fill any window.
            if self.watches.get(&handle).is_some_and(Watch::is_behind) {
                self.give_way(now);
            }
            if batch.len() - start > room.max(2 * DATAGRAM_BYTES) {
                self.stream.push_bulk(&batch[start..]);
                batch.truncate(start);
                self.in_bulk = Some(handle);
            }
        }
    }

    /// Gives the watch whose turn it was.
    fn write_next(
        &mut self,
        urgency: Urgency,
        room: usize,
        write: &mut impl WriteOwed,
        batch: &mut Vec<u8>,
    ) -> Option<Handle> {
        loop {
            let handle = self.queues[urgency as usize].pop_front()?;
            let Some(watch) = self
                .watches
                .get_mut(&handle)
                .filter(|it| it.urgency == Some(urgency))
            else {
                continue;
            };
            if watch.changes.as_ref().is_some_and(|it| !it.fits.is_empty()) {
                self.throttle.hurry();
            }
            write(handle, watch, room, batch);
            watch.urgency = watch.is_behind().then_some(Urgency::Background);
            self.queues[Urgency::Background as usize].extend(watch.urgency.map(|_| handle));
            return Some(handle);
        }
    }

    /// Whether the stream has a frame that should not wait for more to gather.
    pub fn has_due_frame(&self, now: Duration, clients: usize) -> bool {
        self.stream.has_frame()
            && (self.throttle.is_due(now, clients) || self.stream.spare_bytes() == 0)
    }

    pub fn next_frame(&mut self, now: Duration) -> Frame {
        let frame = self.stream.next_frame();
        match self.stream.is_drained() && !self.owes_anything() {
            true => self.throttle = Throttle::done_at(now),
            false => self.throttle.hurry(),
        }
        frame
    }
}
