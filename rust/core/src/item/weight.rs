//! Weights that add up exactly.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use serde::{Deserialize, Serialize};

const PARTS_PER_UNIT: f64 = 1e9;
/// Keeps the heaviest possible inventory inside 128 bits.
const HEAVIEST: f64 = 1e12;
/// Lets three items of 2/3 pass a limit of 2, although each was rounded up.
const ROUNDING_SLACK: u128 = 1_000;

/// A weight in billionths, so that a running total never drifts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "f64", into = "f64")]
pub struct Weight(u128);

impl Weight {
    /// No weight.
    pub const ZERO: Self = Self(0);

    /// Reads a limit, where zero means none.
    pub fn limit(limit: f64) -> Option<Self> {
        Some(Self::from(limit)).filter(|limit| *limit > Self::ZERO)
    }

    /// How many things of weight `each` can join this load under `limit` once `leaving` has gone.
    /// A load that is already too heavy may stay as heavy as it is.
    pub(crate) fn room_for(self, each: Self, limit: Self, leaving: Self) -> u64 {
        let spare = (limit.0 + ROUNDING_SLACK).saturating_sub(self.0) + leaving.0;
        spare
            .checked_div(each.0)
            .map_or(u64::MAX, |count| count.try_into().unwrap_or(u64::MAX))
    }
}

impl From<f64> for Weight {
    /// Negative weights and NaN count as zero.
    fn from(units: f64) -> Self {
        Self((units.clamp(0.0, HEAVIEST) * PARTS_PER_UNIT).round() as u128)
    }
}

impl From<Weight> for f64 {
    fn from(weight: Weight) -> Self {
        weight.0 as f64 / PARTS_PER_UNIT
    }
}

impl Add for Weight {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Weight {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl AddAssign for Weight {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Weight {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Mul<u32> for Weight {
    type Output = Self;

    fn mul(self, count: u32) -> Self {
        Self(self.0 * u128::from(count))
    }
}

impl Sum for Weight {
    fn sum<I: Iterator<Item = Self>>(weights: I) -> Self {
        weights.fold(Self::ZERO, Add::add)
    }
}
