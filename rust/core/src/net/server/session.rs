//! What the server keeps for one client. However the client behaves, it stays bounded.

use std::collections::VecDeque;
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::access::{RequestNumber, SaveUpdate, Sight};
use crate::commit::Clock;
use crate::net::Frame;
use crate::net::clock_sync::ClockTold;
use crate::net::protocol::{self, Greeting, Handle, Subject, Update};
use crate::net::stream::Sender;
use crate::net::throttle::Throttle;

/// The most things that one client watches.
const WATCHES: usize = 1 << 17;
/// Past this many bytes of waiting patches, a slow client gets fresh snapshots in their place.
const BACKLOG_BYTES: usize = 1 << 20;
/// Replies and fits cannot be replaced by snapshots. Past this many bytes, the session ends.
const OVERLOAD_BYTES: usize = 2 * BACKLOG_BYTES;
const USUAL_BATCH_BYTES: usize = 1024;
/// Only a client that keeps asking and never listens has this many jobs waiting.
const JOBS: usize = 4 * WATCHES;

/// One client's interest in a topic. The topic holds it, so that spreading news looks nothing up.
pub(super) struct Watch {
    pub handle: Handle,
    /// How much the client has been sent, if anything. An agent is always seen in full.
    pub sight: Option<Sight>,
    /// Its whole state is going to be sent, so patches are pointless.
    pub is_due: bool,
}

impl Watch {
    pub fn new(handle: Handle) -> Self {
        Self {
            handle,
            sight: None,
            is_due: false,
        }
    }
}

pub(super) enum Job {
    Batch(Vec<u8>),
    /// Encoded only when its turn comes, and so never out of date.
    Refresh(Handle),
    /// It may be far larger than a backlog, so only the newest of each loan waits.
    Save(SaveUpdate),
}

pub(super) struct Session {
    pub greeting: Greeting,
    pub stream: Sender,
    throttle: Throttle,
    pub watches: FxHashMap<Handle, Subject>,
    pub last_request: RequestNumber,
    clock_told: ClockTold,
    jobs: VecDeque<Job>,
    backlog: usize,
    /// This tick's patches, which the client applies together.
    patches: Vec<u8>,
    /// This tick's updates that presume its patches and snapshots.
    closing: Vec<u8>,
    /// This tick's saves, which follow its replies.
    saves: Vec<SaveUpdate>,
}

impl Session {
    pub fn new(greeting: Greeting, answer: Greeting) -> Self {
        Self {
            greeting,
            stream: Sender::new(answer),
            throttle: Throttle::default(),
            watches: FxHashMap::default(),
            last_request: RequestNumber::default(),
            clock_told: ClockTold::default(),
            jobs: VecDeque::new(),
            backlog: 0,
            patches: Vec::new(),
            closing: Vec::new(),
            saves: Vec::new(),
        }
    }

    pub fn is_compatible(&self) -> bool {
        self.greeting.protocol == protocol::PROTOCOL
    }

    pub fn is_overloaded(&self) -> bool {
        self.jobs.len() > JOBS || self.backlog + self.closing.len() > OVERLOAD_BYTES
    }

    pub fn can_watch(&self, handle: Handle) -> bool {
        self.watches.len() < WATCHES && !self.watches.contains_key(&handle)
    }

    pub fn refresh(&mut self, watch: &mut Watch) {
        if !std::mem::replace(&mut watch.is_due, true) {
            self.jobs.push_back(Job::Refresh(watch.handle));
            self.throttle.hurry();
        }
    }

    pub fn patch(&mut self, watch: &mut Watch, patch: &[u8]) {
        if patch.is_empty() {
            return;
        }
        if self.backlog + self.patches.len() + patch.len() > BACKLOG_BYTES {
            return self.refresh(watch);
        }
        protocol::write(&mut self.patches, &Update::Patch(watch.handle, patch));
    }

    /// Queues an update behind everything else of this tick.
    pub fn close_with(&mut self, update: &Update) {
        protocol::write(&mut self.closing, update);
        self.throttle.hurry();
    }

    pub fn send_save(&mut self, update: SaveUpdate) {
        self.jobs
            .retain(|job| !matches!(job, Job::Save(older) if older.loan == update.loan));
        self.saves.retain(|older| older.loan != update.loan);
        self.saves.push(update);
        self.throttle.hurry();
    }

    /// It goes ahead of this tick's items, whose freshness depends on it.
    pub fn tell_time(&mut self, clock: &Clock, now: Duration) {
        if let Some(reading) = self.clock_told.next(clock, now, !self.closing.is_empty()) {
            let batch = protocol::encode(&Update::Clock(reading));
            self.backlog += batch.len();
            self.jobs.push_back(Job::Batch(batch));
            self.throttle.hurry();
        }
    }

    pub fn end_tick(&mut self) {
        for batch in [&mut self.patches, &mut self.closing] {
            if !batch.is_empty() {
                self.backlog += batch.len();
                // A copy, so that the next tick need not grow a buffer from nothing.
                self.jobs.push_back(Job::Batch(batch.clone()));
                batch.clear();
                batch.shrink_to(USUAL_BATCH_BYTES);
            }
        }
        self.jobs.extend(self.saves.drain(..).map(Job::Save));
    }

    /// Whether the stream has a frame that should not wait for more to gather.
    pub fn has_due_frame(&self, now: Duration, clients: usize) -> bool {
        self.stream.has_frame() && (self.throttle.is_due(now, clients) || !self.stream.has_room())
    }

    pub fn next_frame(&mut self, now: Duration) -> Frame {
        let frame = self.stream.next_frame();
        match self.stream.is_drained() && self.jobs.is_empty() {
            true => self.throttle = Throttle::done_at(now),
            false => self.throttle.hurry(),
        }
        frame
    }

    /// The next job, if the stream has room for its bytes.
    pub fn next_job(&mut self) -> Option<Job> {
        let has_room = self.stream.has_room();
        let job = self.jobs.pop_front_if(|_| has_room)?;
        if let Job::Batch(batch) = &job {
            self.backlog -= batch.len();
        }
        Some(job)
    }
}
