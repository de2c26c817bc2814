//! What a request is answered with.

use serde::{Deserialize, Serialize};

use crate::refusal::Refusal;

/// Pairs a request with its answer. Each peer counts its own upwards from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RequestNumber(pub u64);

/// How a request ended: 0, a refusal's code, or what the game's own action returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Outcome(pub i64);

impl Outcome {
    /// Done.
    pub const OK: Self = Self(0);
}

impl From<Refusal> for Outcome {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.code())
    }
}

impl<T> From<Result<T, Refusal>> for Outcome {
    fn from(result: Result<T, Refusal>) -> Self {
        result.map_or_else(Self::from, |_| Self::OK)
    }
}

/// What an answer tells beside its outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Details {
    /// This many units moved, which may be fewer than were asked for.
    Moved(u64),
    /// This much money changed hands.
    Price(u64),
    /// The order has this id.
    Ordered(u64),
}

/// The answer to a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    /// How it ended.
    pub outcome: Outcome,
    /// Present if the request succeeded and has more to tell.
    pub details: Option<Details>,
}

impl Answer {
    /// Done, with nothing more to tell.
    pub const OK: Self = Self {
        outcome: Outcome::OK,
        details: None,
    };
}

impl From<Outcome> for Answer {
    fn from(outcome: Outcome) -> Self {
        let details = None;
        Self { outcome, details }
    }
}

impl From<Refusal> for Answer {
    fn from(refusal: Refusal) -> Self {
        Outcome::from(refusal).into()
    }
}

impl From<Details> for Answer {
    fn from(details: Details) -> Self {
        Self {
            details: Some(details),
            ..Self::OK
        }
    }
}
