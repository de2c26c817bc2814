//! How much of a frame saving may take.

use std::time::{Duration, Instant};

/// A limit on the work of one tick. What is left waits for the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    /// It starts on no further inventory after this long.
    Time(Duration),
    /// It works on this many inventories, however long that takes.
    Inventories(usize),
}

impl Default for Budget {
    fn default() -> Self {
        Self::Time(Duration::from_micros(1500))
    }
}

/// What is left of a [`Budget`].
pub(in crate::save) enum Allowance {
    Until(Instant),
    Steps(usize),
}

impl Allowance {
    pub const UNLIMITED: Self = Self::Steps(usize::MAX);

    pub fn new(budget: Budget) -> Self {
        match budget {
            Budget::Time(time) => Instant::now()
                .checked_add(time)
                .map_or(Self::UNLIMITED, Self::Until),
            Budget::Inventories(count) => Self::Steps(count),
        }
    }

    /// Counts a step that was taken, and tells whether another may follow.
    pub fn spend(&mut self) -> bool {
        match self {
            Self::Until(end) => Instant::now() < *end,
            Self::Steps(left) => {
                *left = left.saturating_sub(1);
                *left > 0
            }
        }
    }
}
