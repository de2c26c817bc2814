//! Item ids, and where new ones come from.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroI64;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

/// Names one item for as long as it exists, on every peer.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct ItemId(u64);

impl ItemId {
    /// The inventory itself, as the parent of its outermost items.
    pub const ROOT: Self = Self(0);
    /// Stands for an item that a plan would make, so that a mere check uses up no id.
    pub(crate) const UNBORN: Self = Self(u64::MAX);

    /// The id that has this number.
    pub const fn new(number: u64) -> Self {
        Self(number)
    }

    /// The number.
    pub const fn get(self) -> u64 {
        self.0
    }

    /// Whether this is [`Self::ROOT`].
    pub fn is_root(self) -> bool {
        self == Self::ROOT
    }

    /// Whether it stands for an item that a player has not found yet.
    pub fn is_placeholder(self) -> bool {
        self.0 >> 61 == 1
    }

    /// Whether it names what a request is going to make, until the server has named it.
    pub fn is_provisional(self) -> bool {
        self.0 >> 62 == 1
    }

    pub(crate) fn placeholder(hash: u64) -> Self {
        Self(1 << 61 | hash >> 3)
    }

    /// `tag` tells it from the other items of that request.
    pub(crate) fn provisional(request: u64, tag: u32) -> Self {
        Self(1 << 62 | (request % (1 << 30)) << 32 | u64::from(tag))
    }

    /// Whether an item can have this id: scripts see it as a positive 64-bit integer.
    pub(crate) fn is_item(self) -> bool {
        (1..=i64::MAX as u64).contains(&self.0)
    }
}

/// Hands out the ids of one range, each once.
#[derive(Debug)]
pub struct IdSource {
    range: u64,
    last: AtomicU64,
}

impl IdSource {
    const RANGE_BITS: u32 = 40;
    /// Keeps ids under 2^53, so that they survive JSON.
    const RANGES: u64 = 1 << 13;

    /// The server's range. Its ids start at 1, and so are short on the wire.
    pub const fn shared() -> Self {
        Self::in_range(0)
    }

    /// A range for ids that a server does not know of, picked by any number.
    pub const fn private(seed: u64) -> Self {
        Self::in_range(1 + seed % (Self::RANGES - 1))
    }

    const fn in_range(range: u64) -> Self {
        Self {
            range,
            last: AtomicU64::new(range << Self::RANGE_BITS),
        }
    }

    /// An id that this source has not given before.
    pub fn next(&self) -> ItemId {
        ItemId(self.last.fetch_add(1, Relaxed) + 1)
    }

    /// Never gives `id` from now on: it came from another process.
    pub fn skip(&self, id: ItemId) {
        if id.0 >> Self::RANGE_BITS == self.range {
            self.last.fetch_max(id.0, Relaxed);
        }
    }
}

/// Names an item that does not stack, through saves and on any server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "i64", into = "i64")]
pub struct Uid(NonZeroI64);

impl Uid {
    /// `None` unless the number is above 0.
    pub fn new(number: i64) -> Option<Self> {
        NonZeroI64::new(number)
            .filter(|it| it.is_positive())
            .map(Self)
    }

    /// The number.
    pub fn get(self) -> i64 {
        self.0.get()
    }

    /// For a new item. Each program counts from a random number, so the uids of items that were made
    /// together are as close as their ids, and cost nothing on the wire.
    pub(crate) fn of_new(id: ItemId) -> Option<Self> {
        static START: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(()));
        Self::new((START.wrapping_add(id.0) as i64 & i64::MAX).max(1))
            .filter(|_| !id.is_provisional())
    }
}

impl TryFrom<i64> for Uid {
    type Error = &'static str;

    fn try_from(number: i64) -> Result<Self, Self::Error> {
        Self::new(number).ok_or("a uid is above 0")
    }
}

impl From<Uid> for i64 {
    fn from(uid: Uid) -> Self {
        uid.get()
    }
}
