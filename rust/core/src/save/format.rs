//! The fields of a save. Every later release must read what this writes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::collections::{bounded, distinct_keys};
use super::{GroundPose, SaveError};
use crate::{Data, Item, ItemId, Location, Name, Place, Quantity, Rotation, Slots, Stack, limits};

/// The version that this release writes.
pub const FORMAT_VERSION: u64 = 1;

/// An inventory reckons at least 64 bytes of its save for each stack.
const MOST_STACKS: usize = limits::SAVE_BYTES / 64;

/// One inventory. A misspelt field is an error, since ignoring it would lose what it says.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Save")]
pub(super) struct SaveFile {
    #[serde(rename = "version")]
    _version: Version,
    pub slots: Option<i64>,
    pub width: Option<i64>,
    #[serde(deserialize_with = "bounded")]
    pub items: Vec<SavedItem>,
    #[serde(default, deserialize_with = "bounded")]
    pub overflow: Vec<SavedItem>,
}

/// Many inventories, by key.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Slot")]
pub(super) struct SlotFile {
    #[serde(rename = "version")]
    _version: Version,
    #[serde(deserialize_with = "distinct_keys")]
    pub inventories: BTreeMap<String, SaveFile>,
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

/// An item as a file states it. Nothing in it can be relied on.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Item")]
pub(super) struct SavedItem {
    /// Only for others of the same list to name as their parent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: u64,
    pub item: Name,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub quantity: Quantity,
    /// It was above its stack limit when it was saved, so the limit has not been lowered since.
    #[serde(default, skip_serializing_if = "is_default")]
    pub overfilled: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parent: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub slot: Option<Name>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub grid: i64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Option<(i64, i64)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: i64,
    /// Where it lies, if it is on the ground.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pose: Option<Box<GroundPose>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub data: Data,
    #[serde(
        default,
        skip_serializing_if = "is_default",
        deserialize_with = "bounded"
    )]
    pub rounds: Vec<SavedRounds>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Rounds")]
pub(super) struct SavedRounds {
    pub item: Name,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub quantity: Quantity,
    #[serde(default, skip_serializing_if = "is_default")]
    pub data: Data,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn one() -> Quantity {
    Quantity::ONE
}

fn is_one(quantity: &Quantity) -> bool {
    *quantity == Quantity::ONE
}

impl SavedRounds {
    fn of(stack: &Stack) -> Result<Self, SaveError> {
        if stack.definition.id.is_empty() {
            return Err(SaveError::UnnamedDefinition);
        }
        Ok(Self {
            item: stack.definition.id.clone(),
            quantity: stack.quantity,
            data: stack.data.clone(),
        })
    }

    /// The same things as an item that has no place.
    pub fn into_item(self) -> SavedItem {
        SavedItem {
            id: 0,
            item: self.item,
            quantity: self.quantity,
            overfilled: false,
            parent: 0,
            slot: None,
            grid: 0,
            at: None,
            rotation: 0,
            pose: None,
            data: self.data,
            rounds: Vec::new(),
        }
    }
}

impl SavedItem {
    pub fn of(item: &Item, id: u64, parent: u64) -> Result<Self, SaveError> {
        let rounds = item.rounds.runs().iter().map(SavedRounds::of);
        let mut saved = Self {
            id,
            parent,
            overfilled: item.quantity() > item.definition().max_stack,
            rounds: rounds.collect::<Result<_, _>>()?,
            ..SavedRounds::of(&item.stack)?.into_item()
        };
        match &item.location.place {
            Place::Slot(name) => saved.slot = Some(name.clone()),
            Place::Grid(spot) => {
                saved.grid = spot.grid.into();
                saved.at = Some((spot.x.into(), spot.y.into()));
                saved.rotation = spot.rotation.turns().into();
            }
        }
        Ok(saved)
    }

    /// Its saved place on `parent`, if that is one that a parent can have.
    pub fn location(&self, parent: ItemId) -> Option<Location> {
        if let Some(slot) = &self.slot {
            return Some(Location::in_slot(parent, slot.clone()));
        }
        let (x, y) = self.at?;
        let corner = (x.try_into().ok()?, y.try_into().ok()?);
        let (grid, rotation) = (self.grid.try_into().ok()?, Rotation::new(self.rotation));
        Some(Location::on_grid(parent, grid, corner, rotation))
    }

    /// Makes it an item of the root that has no place.
    pub fn forget_place(&mut self) {
        (self.parent, self.slot, self.at) = (0, None, None);
        (self.grid, self.rotation) = (0, 0);
    }
}

impl SaveFile {
    /// A save that leaves the size of the root as it is.
    pub fn of(items: Vec<SavedItem>) -> Self {
        Self {
            _version: Version,
            slots: None,
            width: None,
            items,
            overflow: Vec::new(),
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
