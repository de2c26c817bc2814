//! A number that can be a part of a state.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::limits;

/// A finite number. Unlike a float, it always equals itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(from = "f64", into = "f64")]
pub struct Real(f64);

impl Eq for Real {}

impl Hash for Real {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        // Adding 0 turns -0 into the 0 that it equals.
        (self.0 + 0.0).to_bits().hash(hasher);
    }
}

impl Real {
    /// 1.
    pub const ONE: Self = Self(1.0);

    /// The number.
    pub fn get(self) -> f64 {
        self.0
    }

    pub(crate) fn shift(&mut self, by: f64) {
        *self = (self.0 + by).into();
    }
}

impl From<f64> for Real {
    /// NaN counts as 0, and what is huge as 10^15.
    fn from(number: f64) -> Self {
        Self(if number.is_nan() {
            0.0
        } else {
            number.clamp(-limits::NUMBER, limits::NUMBER)
        })
    }
}

impl From<Real> for f64 {
    fn from(number: Real) -> Self {
        number.0
    }
}
