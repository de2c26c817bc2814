//! How far a station is. It tells of one game time, so that working costs no time and no bytes.

use serde::{Deserialize, Serialize};

use crate::item::{Name, Real};

/// A recipe that a station has been asked to make.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Order {
    /// Names it among the orders of its station.
    pub id: u64,
    /// The id of the recipe.
    pub recipe: Name,
    /// How many are still to be made.
    pub times: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Work {
    /// The game time at which the rest was true.
    pub since: Real,
    /// Whether `left` and `fuel` have been falling from then on.
    #[serde(rename = "running")]
    pub is_running: bool,
    /// The id of the recipe that has been begun.
    pub recipe: Option<Name>,
    /// The seconds that it takes, and those that are left of them.
    pub duration: Real,
    pub left: Real,
    /// The seconds that the burning fuel gave at first, and those that are left of them.
    pub full_fuel: Real,
    pub fuel: Real,
    pub orders: Vec<Order>,
    pub last_order: u64,
}

impl Work {
    /// The game time at which the recipe is done or the fuel is out, if it is running.
    pub fn next_stop(&self, needs_fuel: bool) -> Option<f64> {
        self.is_running
            .then(|| self.since.get() + self.span(needs_fuel))
    }

    fn span(&self, needs_fuel: bool) -> f64 {
        let fuel = if needs_fuel {
            self.fuel.get()
        } else {
            f64::INFINITY
        };
        self.left.get().min(fuel).max(0.0)
    }

    /// Counts the work up to `time` or its next stop, whichever comes first.
    pub fn stop_at(&mut self, time: f64, needs_fuel: bool) {
        /// A hundred crafts of 0.1 seconds must not light a second coal of 10.
        const ROUNDING: f64 = 1e-6;
        let Some(stop) = self.next_stop(needs_fuel) else {
            return;
        };
        let worked = match time >= stop {
            true => self.span(needs_fuel),
            false => (time - self.since.get()).max(0.0),
        };
        let less = |seconds: Real| Some(seconds.get() - worked).filter(|it| *it > ROUNDING);
        self.left = less(self.left).unwrap_or(0.0).into();
        self.fuel = less(self.fuel).unwrap_or(0.0).into();
        (self.since, self.is_running) = ((self.since.get() + worked).into(), false);
    }

    /// Notes that it has not been able to work before `time`, unless it is running.
    pub fn wait_until(&mut self, time: f64) {
        if !self.is_running {
            self.since = self.since.get().max(time).into();
        }
    }

    pub fn begin(&mut self, recipe: Name, duration: f64) {
        (self.recipe, self.duration, self.left) = (Some(recipe), duration.into(), duration.into());
    }

    pub fn abandon(&mut self) {
        (self.recipe, self.duration, self.left) = Default::default();
    }

    /// The recipe has been made once.
    pub fn finish(&mut self) {
        let is_present = |order: &&mut Order| Some(&order.recipe) == self.recipe.as_ref();
        if let Some(order) = self.orders.first_mut().filter(is_present) {
            order.times = order.times.saturating_sub(1);
            self.orders.retain(|order| order.times > 0);
        }
        self.abandon();
    }
}
