//! How fresh a perishable stack is. It is worked out when asked for, so waiting costs nothing.

use serde::{Deserialize, Serialize};

use super::Real;

/// The stack had `freshness` at the game time `since`, and has aged at `rate` from then on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Decay {
    pub freshness: Real,
    pub since: Real,
    /// `None` for a stack from a save, which has aged at the rate of wherever it turns out to lie.
    pub rate: Option<Real>,
}

impl Decay {
    pub fn new(freshness: f64, since: f64, rate: Option<f64>) -> Self {
        Self {
            freshness: Real::from(freshness).get().clamp(0.0, 1.0).into(),
            since: since.into(),
            rate: rate.map(Real::from),
        }
    }

    pub fn rate(self) -> f64 {
        self.rate.map_or(0.0, Real::get)
    }

    /// From 1 down to 0.
    pub fn freshness_at(self, now: f64, lifetime: f64) -> f64 {
        let age = (now - self.since.get()).max(0.0) * self.rate();
        (self.freshness.get() - age / lifetime).clamp(0.0, 1.0)
    }

    /// `None` while it does not age.
    pub fn spoils_at(self, lifetime: f64) -> Option<f64> {
        (self.rate() > 0.0)
            .then(|| self.since.get() + self.freshness.get() * lifetime / self.rate())
    }

    /// The same stack in a place that has this rate.
    pub fn at_rate(self, rate: f64, now: f64, lifetime: f64) -> Self {
        match self.rate {
            Some(old) if old != rate.into() => {
                Self::new(self.freshness_at(now, lifetime), now, Some(rate))
            }
            _ => Self {
                rate: Some(rate.into()),
                ..self
            },
        }
    }
}
