//! How fresh a perishable stack is. It is worked out when asked for, so waiting costs nothing.

use serde::{Deserialize, Serialize};

use super::{Real, Stack};

/// The stack had `freshness` at the game time `since`, and has aged at `rate` from then on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Decay {
    pub freshness: Real,
    pub since: Real,
    /// `None` for a stack on its way, which has aged at the rate of wherever it turns out to lie.
    pub rate: Option<Real>,
}

impl Decay {
    pub fn new(freshness: f64, since: f64, rate: Option<f64>) -> Self {
        Self {
            freshness: Real::from(freshness).get().clamp(0.0, 1.0).into(),
            since: since.into(),
            rate: rate.map(|it| it.max(0.0).into()),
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

    /// The same ageing, stated for `time`, or for when it spoiled if that was earlier.
    pub fn as_of(self, time: f64, lifetime: f64) -> Self {
        let (freshness, since) = match self.spoils_at(lifetime) {
            Some(due) if due <= time => (0.0, due),
            _ if self.rate.is_none() || time <= self.since.get() => return self,
            _ => (self.freshness_at(time, lifetime), time),
        };
        Self::new(freshness, since, Some(self.rate()))
    }

    /// The same stack in a place that has this rate. No freezer keeps what has spoiled already.
    pub fn at_rate(self, rate: f64, now: f64, lifetime: f64) -> Self {
        let old = Self {
            rate: self.rate.or(Some(rate.into())),
            ..self
        };
        if old.rate == Some(rate.into()) && (rate > 0.0 || old.freshness.get() > 0.0) {
            return old;
        }
        let present = old.as_of(now, lifetime);
        let is_spoiled = present.freshness.get() == 0.0;
        Self {
            rate: Some(if is_spoiled { Real::ONE } else { rate.into() }),
            ..present
        }
    }
}

impl Stack {
    #[inline]
    pub(crate) fn has_perishable_rounds(&self) -> bool {
        let mut runs = self.state.extras().rounds.runs().iter();
        runs.any(|run| run.definition.abilities().perishable.is_some())
    }

    #[inline]
    pub(crate) fn is_or_has_perishables(&self) -> bool {
        let abilities = self.definition.abilities.as_ref();
        abilities.is_some_and(|it| it.perishable.is_some()) || self.has_perishable_rounds()
    }

    /// When it or any of its rounds spoils first.
    pub(crate) fn next_spoil_time(&self) -> Option<f64> {
        self.with_rounds()
            .filter_map(Self::spoils_at)
            .reduce(f64::min)
    }

    /// It, and each run of its rounds.
    pub(crate) fn with_rounds(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.state.extras().rounds.runs())
    }

    /// Changes its decay and that of its rounds, of those that spoil. `change` also gets the lifetime.
    /// What has no decay yet is fresh at `now`.
    pub(crate) fn change_decay(&mut self, now: f64, change: &impl Fn(Decay, f64) -> Decay) {
        if let Some(lifetime) = self.definition.abilities().lifetime() {
            let old = self.state.extras().decay;
            let new = Some(change(old.unwrap_or(Decay::new(1.0, now, None)), lifetime));
            if new != old {
                self.state.change(|it| it.decay = new);
            }
        }
        if self.has_perishable_rounds() {
            let mut runs = self.state.extras().rounds.runs().to_vec();
            runs.iter_mut()
                .for_each(|run| run.change_decay(now, change));
            self.state
                .change(|it| it.rounds = runs.into_iter().collect());
        }
    }
}
