//! The text of a save. Every later release must read what this writes.

use std::fmt::{self, Write};
use std::marker::PhantomData;
use std::sync::LazyLock;

use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use rustc_hash::FxHashMap;
use serde::de::{self, DeserializeOwned, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::SaveError;
use crate::{
    Data, Item, ItemId, Location, Name, Place, Quantity, Rotation, Slots, Stack, Tree, limits,
};

/// The version that this release writes.
pub const FORMAT_VERSION: u64 = 1;

/// More entries than fit in the largest save that an inventory can make.
const MOST_ENTRIES: usize = 4 * limits::ITEMS;
/// RON counts several levels for each level of item data.
const RON_LEVELS: usize = 12 * limits::DATA_LEVELS;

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

/// A version that this release can read.
#[derive(Deserialize)]
#[serde(try_from = "u64")]
pub(super) struct Version;

impl TryFrom<u64> for Version {
    type Error = String;

    fn try_from(version: u64) -> Result<Self, String> {
        match version {
            1..=FORMAT_VERSION => Ok(Self),
            _ => Err(format!("there is no format version {version}")),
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
    /// The saved size of the root, as the kind of slots that `present` is.
    pub fn slots(&self, present: Slots) -> Option<Slots> {
        let width = present.width().map(|now| self.width.unwrap_or(now.into()));
        Slots::new(self.slots?, width).ok()
    }
}

fn options() -> ron::Options {
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME)
        .with_recursion_limit(RON_LEVELS)
}

/// `value` as it stands in a save: on one line.
pub(crate) fn to_line(value: &impl Serialize) -> Result<String, ron::Error> {
    static ONE_LINE: LazyLock<PrettyConfig> = LazyLock::new(|| PrettyConfig::new().depth_limit(0));
    options().to_string_pretty(value, ONE_LINE.clone())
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
    let line = to_line(item).map_err(|_| crate::Refusal::Invalid)?;
    text.extend(["        ", &line, ",\n"]);
    Ok(())
}

/// Reads a file's bytes as text, in any encoding that an editor on Windows may have chosen.
pub(super) fn decode(bytes: Vec<u8>) -> Result<String, SaveError> {
    let unit: fn([u8; 2]) -> u16 = match bytes.first_chunk() {
        Some([0xFF, 0xFE]) => u16::from_le_bytes,
        Some([0xFE, 0xFF]) => u16::from_be_bytes,
        _ => return String::from_utf8(bytes).map_err(|_| SaveError::NotText),
    };
    let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16(&units).map_err(|_| SaveError::NotText)
}

/// Reads a text of at most `most_bytes` that starts with, or at least has, a format version.
pub(super) fn read<T: DeserializeOwned>(text: &str, most_bytes: usize) -> Result<T, SaveError> {
    if text.len() > most_bytes {
        return Err(SaveError::TooLarge(most_bytes));
    }
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    if text.trim().is_empty() {
        return Err(SaveError::Empty);
    }
    options().from_str(text).map_err(|error| {
        // A later version may fail in any way, and its version is the better explanation.
        if let Some(version) = stated_version(text).filter(|version| *version > FORMAT_VERSION) {
            return SaveError::NewerVersion(version);
        }
        let at = error.span.start;
        let is_cut_short = error.span.end.line >= text.lines().count() && !ends_whole(text);
        let hint = if is_cut_short {
            " (the save ends early, or is not a save)"
        } else {
            ""
        };
        SaveError::Format {
            line: at.line,
            column: at.col,
            cause: format!("{:.300}{hint}", error.code.to_string()),
        }
    })
}

fn ends_whole(text: &str) -> bool {
    text.lines()
        .next_back()
        .is_some_and(|last| last.starts_with([')', '(']))
        && text.trim_end().ends_with(')')
}

/// Finds the version without understanding the rest.
fn stated_version(text: &str) -> Option<u64> {
    text.match_indices("version").find_map(|(at, field)| {
        let value = text[at + field.len()..].trim_start().strip_prefix(':')?;
        let mut digits = value.trim_start().split(|c: char| !c.is_ascii_digit());
        digits.next()?.parse().ok()
    })
}

/// A list that stops growing long before it could exhaust memory.
fn bounded<'de, D, T>(deserializer: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    struct Bounded<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Bounded<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<T>, A::Error> {
            let mut entries = Vec::new();
            while let Some(entry) = list.next_element()? {
                if entries.len() == MOST_ENTRIES {
                    return Err(de::Error::custom(crate::Refusal::TooManyItems));
                }
                entries.push(entry);
            }
            Ok(entries)
        }
    }

    deserializer.deserialize_seq(Bounded(PhantomData))
}
