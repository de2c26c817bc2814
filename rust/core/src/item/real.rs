//! A number that can be a part of a state.

use serde::{Deserialize, Serialize};

/// A finite number. Unlike a float, it always equals itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(from = "f64", into = "f64")]
pub struct Real(f64);

/// Far from overflowing, however many are added and multiplied.
const LARGEST: f64 = 1e15;

impl Eq for Real {}

impl Real {
    /// 1.
    pub const ONE: Self = Self(1.0);

    /// The number.
    pub fn get(self) -> f64 {
        self.0
    }
}

impl From<f64> for Real {
    /// NaN counts as 0, and what is huge as 10^15.
    fn from(number: f64) -> Self {
        Self(if number.is_nan() {
            0.0
        } else {
            number.clamp(-LARGEST, LARGEST)
        })
    }
}

impl From<Real> for f64 {
    fn from(number: Real) -> Self {
        number.0
    }
}
