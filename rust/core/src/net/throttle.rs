//! How often the server does work that nobody is waiting for.
//!
//! A frame costs a packet and a system call however little is in it, and looking whether a view is
//! still in reach costs many calls into the game. In a crowd, doing both for everybody on every
//! tick would be most of the server's work.

use std::cell::Cell;
use std::time::Duration;

/// Up to this many players, nothing waits.
const FEW: usize = 16;
const LONGEST_WAIT: Duration = Duration::from_millis(100);
const LONGEST_ROUND: Duration = Duration::from_millis(500);

/// A crowd shares 500 turns a second.
fn round_of(crowd: usize) -> Duration {
    Duration::from_millis(2 * crowd as u64)
}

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

    pub fn is_due(self, now: Duration, crowd: usize) -> bool {
        let wait = round_of(crowd).min(LONGEST_WAIT);
        crowd <= FEW || self.last_done.is_none_or(|at| now >= at + wait)
    }
}

/// Spreads a check of every player over several ticks.
#[derive(Default)]
pub(super) struct RoundRobin {
    last_tick: Cell<Duration>,
    next_player: Cell<usize>,
}

impl RoundRobin {
    /// Tells by a player's index whether this tick is their turn. `crowd` of them need the check.
    pub fn take_turns(
        &self,
        now: Duration,
        players: usize,
        crowd: usize,
    ) -> impl Fn(usize) -> bool + use<> {
        let elapsed = now.saturating_sub(self.last_tick.replace(now));
        let share = match crowd {
            ..=FEW => 1.0,
            _ => elapsed
                .div_duration_f64(round_of(crowd).min(LONGEST_ROUND))
                .min(1.0),
        };
        let (players, turns) = (players.max(1), (share * players as f64).ceil() as usize);
        let first = self.next_player.get() % players;
        self.next_player.set(first + turns);
        move |index| (index + players - first) % players < turns
    }
}
