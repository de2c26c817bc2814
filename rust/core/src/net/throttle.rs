//! How often the server does work that nobody is waiting for.
//!
//! A frame costs a packet and a system call however little is in it, and looking whether a view is
//! still in reach costs many calls into the game. In a crowd, doing both for everybody on every
//! tick would be most of the server's work.

use std::time::Duration;

/// Up to this many players, nothing waits.
const FEW: usize = 16;
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// When one recurring piece of work is due.
#[derive(Clone, Copy, Default)]
pub(super) struct Throttle {
    /// `None` while it must not wait.
    last_done: Option<Duration>,
}

impl Throttle {
    pub fn hurry(&mut self) {
        self.last_done = None;
    }

    pub fn done_at(now: Duration) -> Self {
        let last_done = Some(now);
        Self { last_done }
    }

    /// A crowd shares 500 turns a second.
    pub fn is_due(self, now: Duration, crowd: usize) -> bool {
        let wait = Duration::from_millis(2 * crowd as u64).min(LONGEST_WAIT);
        crowd <= FEW || self.last_done.is_none_or(|at| now >= at + wait)
    }
}
