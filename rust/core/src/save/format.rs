//! The fields of a save. Every later release must read what this writes.

use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::collections::{bounded, distinct_keys};
use super::{SaveError, text};
use crate::{
    Data, Item, ItemId, Location, Name, Place, Quantity, Rotation, Slots, Stack, Tree, limits,
};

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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
            data: self.data,
            rounds: Vec::new(),
        }
    }
}

impl SavedItem {
    fn of(item: &Item, id: u64, parent: u64) -> Result<Self, SaveError> {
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

/// The text of `tree`, with an item on each line.
pub(super) fn write(tree: &Tree) -> Result<String, SaveError> {
    let slots = tree.layout().slots;
    let mut text = format!(
        "(\n    version: {FORMAT_VERSION},\n    slots: {},\n",
        slots.count()
    );
    if let Some(width) = slots.width() {
        let _ = writeln!(text, "    width: {width},");
    }
    // Only parents are numbered, from 1, so the same contents always give the same text.
    let mut numbers = FxHashMap::default();
    text.push_str("    items: [\n");
    for item in tree.items() {
        let parent = numbers.get(&item.location.parent).copied().unwrap_or(0);
        let next = numbers.len() as u64 + 1;
        let id = match item.definition().has_places() {
            true => *numbers.entry(item.id).or_insert(next),
            false => 0,
        };
        write_entry(&mut text, &SavedItem::of(item, id, parent)?)?;
    }
    text.push_str("    ],\n");
    if !tree.overflow().is_empty() {
        let _ = write!(text, "    overflow: [\n{}    ],\n", tree.overflow().text());
    }
    text.push_str(")\n");
    Ok(text)
}

pub(super) fn write_entry(text: &mut String, item: &SavedItem) -> Result<(), SaveError> {
    text.push_str("        ");
    text::write(text, item)?;
    text.push_str(",\n");
    Ok(())
}
