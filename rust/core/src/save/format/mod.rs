//! The fields of a save. Every later release must read what this writes.

mod collections;
mod services;
pub(super) mod text;
pub(super) mod writer;

use std::collections::BTreeMap;

use serde::Deserialize;

use self::collections::distinct_keys;
use crate::commit::Moment;
use crate::item::{Data, SavedItem, bounded};
use crate::limits;
use crate::tree::{OwnFields, Sales, Slots, Work};

/// The newest version. A save that uses nothing of it is written as version 1.
pub const FORMAT_VERSION: u64 = 2;

/// An inventory reckons at least 64 bytes of its save for each stack.
const MOST_STACKS: usize = limits::SAVE_BYTES / 64;

/// One inventory. A misspelt field is an error, since ignoring it would lose what it says.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Save")]
pub(in crate::save) struct SaveFile {
    #[serde(rename = "version")]
    _version: Version,
    /// It only tells what a file is called. A copy under another key loads all the same.
    key: Option<String>,
    pub slots: Option<i64>,
    pub width: Option<i64>,
    #[serde(default)]
    pub data: Data,
    #[serde(default, deserialize_with = "services::station")]
    station: Option<Work>,
    #[serde(default, deserialize_with = "services::vendor")]
    vendor: Option<Sales>,
    /// When it was written, if the age of anything in it depends on that.
    pub clock: Option<Moment>,
    #[serde(deserialize_with = "bounded::deserialize")]
    pub items: Vec<SavedItem>,
    #[serde(default, deserialize_with = "bounded::deserialize")]
    pub overflow: Vec<SavedItem>,
}

/// Many inventories, by key.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Slot")]
pub(in crate::save) struct SlotFile {
    #[serde(rename = "version")]
    _version: Version,
    #[serde(deserialize_with = "distinct_keys")]
    pub inventories: BTreeMap<String, SaveFile>,
    /// By their key's id: files of format 1, which do not state their key.
    #[serde(default, deserialize_with = "distinct_keys")]
    pub unnamed: BTreeMap<String, SaveFile>,
    /// The game's own values, as a save without items.
    pub game: Option<SaveFile>,
}

/// A version that this release can read. It is written first, so that it is what a reader of an
/// older release stumbles over.
#[derive(Deserialize)]
#[serde(try_from = "u64")]
struct Version;

impl TryFrom<u64> for Version {
    type Error = String;

    fn try_from(version: u64) -> Result<Self, String> {
        match version {
            1..=FORMAT_VERSION => Ok(Self),
            0 => Err("there is no format version 0".to_owned()),
            _ => Err(format!(
                "the save has format version {version}, which is newer than this release's version {FORMAT_VERSION}"
            )),
        }
    }
}

impl SaveFile {
    /// A save that leaves the size of the root as it is.
    pub fn of(items: Vec<SavedItem>) -> Self {
        Self {
            _version: Version,
            key: None,
            slots: None,
            width: None,
            data: Data::default(),
            station: None,
            vendor: None,
            clock: None,
            items,
            overflow: Vec::new(),
        }
    }

    /// Gives its items the times of the game that is at `now`. Time has passed for them only if that
    /// is the game which wrote it.
    pub fn rebase(&mut self, now: Option<Moment>) {
        let is_unrelated =
            |(then, now): &(Moment, Moment)| then.timeline != now.timeline || then.time > now.time;
        let Some((then, now)) = self.clock.zip(now).filter(is_unrelated) else {
            return;
        };
        let shift = now.time.get() - then.time.get();
        let mut own = self.own_state();
        let entries = self.items.iter_mut().chain(&mut self.overflow);
        let times = entries.flat_map(SavedItem::times).chain(own.times());
        times.for_each(|time| time.shift(shift));
        OwnFields {
            data: self.data,
            work: self.station,
            sales: self.vendor,
        } = own;
        self.clock = Some(now);
    }

    pub fn own_state(&self) -> OwnFields {
        OwnFields {
            data: self.data.clone(),
            work: self.station.clone(),
            sales: self.vendor.clone(),
        }
    }

    /// Whether it names more stacks than any inventory can have, loaded rounds included.
    pub fn is_oversized(&self) -> bool {
        let entries = self.items.iter().chain(&self.overflow);
        entries.map(|entry| 1 + entry.rounds.len()).sum::<usize>() > MOST_STACKS
    }

    /// The saved size of the root, as the kind of slots that `present` is.
    pub fn slots(&self, present: Slots) -> Option<Slots> {
        let width = present.width().map(|now| self.width.unwrap_or(now.into()));
        Slots::new(self.slots.unwrap_or(present.count() as i64), width).ok()
    }
}
