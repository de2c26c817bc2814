//! How often one peer may ask.

use std::time::Duration;

/// A token bucket that holds one second of requests.
#[derive(Default)]
pub(super) struct TokenBucket {
    spent: f64,
    updated: Duration,
}

impl TokenBucket {
    /// Spends one request, if the peer has one left. A rate of 0 is unlimited.
    pub fn spend(&mut self, per_second: u32, now: Duration) -> bool {
        let rate = f64::from(per_second);
        let regained = now.saturating_sub(self.updated).as_secs_f64() * rate;
        (self.spent, self.updated) = ((self.spent - regained).max(0.0), now);
        let has_one = self.spent + 1.0 <= rate;
        self.spent += f64::from(has_one);
        has_one || per_second == 0
    }
}
