//! How often a client is told of other people's changes.
//!
//! Each frame costs the server a packet and a system call, however little is in it. With many
//! busy players there is news for every client on every tick, and sending would be most of the work.

use std::time::Duration;

/// Up to this many clients, nothing waits.
const FEW_CLIENTS: usize = 16;
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// The least time between two unawaited frames to one client: a thousand a second for them all.
pub(super) fn interval(clients: usize) -> Duration {
    match clients {
        ..=FEW_CLIENTS => Duration::ZERO,
        _ => Duration::from_millis(clients as u64).min(LONGEST_WAIT),
    }
}

#[derive(Default)]
pub(super) struct Pace {
    /// `None` while the stream holds something that must not wait.
    last_sent: Option<Duration>,
}

impl Pace {
    /// For an answer, a snapshot, or more than a frame can hold.
    pub fn hurry(&mut self) {
        self.last_sent = None;
    }

    pub fn is_due(&self, now: Duration, interval: Duration) -> bool {
        self.last_sent.is_none_or(|at| now >= at + interval)
    }

    /// All that was waiting has been sent.
    pub fn rest(&mut self, now: Duration) {
        self.last_sent = Some(now);
    }
}
