//! Saved items that fit nowhere, or whose definition is unknown. Every later save keeps them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Tree;
use crate::item::{Data, Name, Quantity, SavedItem, bounded, text};
use crate::limits;
use crate::refusal::Refusal;

// What waits counts as much as it would in the inventory, which keeps the list shorter than any that
// a save refuses to read.
const LEAST_PER_ITEM: usize = 192;
const LEAST_PER_RUN: usize = 64;

#[derive(Debug)]
struct WaitingList {
    items: Vec<SavedItem>,
    /// The entries as they stand in a save.
    text: String,
    save_bytes: usize,
    has_dates: bool,
}

/// The text says all, and unlike a float it always equals itself.
impl PartialEq for WaitingList {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for WaitingList {}

/// An inventory's overflow list. It takes no room and has no weight.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Overflow(Option<Arc<WaitingList>>);

/// One stack in an [`Overflow`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Waiting<'a> {
    /// The id of its definition, which may be unknown.
    pub definition: &'a Name,
    /// How many.
    pub quantity: Quantity,
    /// Its data.
    pub data: &'a Data,
}

/// Items on their way to an [`Overflow`], numbered from 1. They join it together, since each change
/// of the list copies it.
#[derive(Default)]
pub(crate) struct Leftovers(Vec<SavedItem>);

impl Leftovers {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds every item of `tree`, or none.
    pub fn add_all_of(&mut self, tree: &Tree, now: f64) -> Result<(), Refusal> {
        let (mut numbers, mut added) = (FxHashMap::default(), Vec::new());
        for (number, item) in (self.0.len() as u64 + 1..).zip(tree.items()) {
            let parent = numbers.get(&item.location.parent).copied().unwrap_or(0);
            let mut saved = SavedItem::of(item, number, parent, now).or(Err(Refusal::NoRoom))?;
            if parent == 0 {
                saved.forget_place();
            }
            numbers.insert(item.id, number);
            added.push(saved);
        }
        self.0.extend(added);
        Ok(())
    }
}

impl Overflow {
    pub(crate) fn new(items: Vec<SavedItem>) -> Result<Self, Refusal> {
        let (mut text, mut least) = (String::new(), 0);
        for item in &items {
            item.write_line(&mut text)?;
            least += LEAST_PER_ITEM + LEAST_PER_RUN * item.rounds.len();
        }
        let list = WaitingList {
            save_bytes: text.len().max(least),
            has_dates: items.iter().any(SavedItem::has_dates),
            items,
            text,
        };
        let list = (!list.items.is_empty()).then(|| Arc::new(list));
        Ok(Self(list))
    }

    /// This list, and after it `leftovers`.
    pub(crate) fn with(&self, leftovers: Leftovers) -> Result<Self, Refusal> {
        let last = self.entries().iter().map(|it| it.id).max().unwrap_or(0);
        let renumber = |number: u64| match number {
            0 => 0,
            _ => last.saturating_add(number),
        };
        let added = leftovers.0.into_iter().map(|entry| SavedItem {
            id: renumber(entry.id),
            parent: renumber(entry.parent),
            ..entry
        });
        Self::new(self.entries().iter().cloned().chain(added).collect())
    }

    /// This list, with `seconds` added to each game time in it.
    pub(super) fn with_times_shifted(&self, seconds: f64) -> Result<Self, Refusal> {
        let mut entries = self.entries().to_vec();
        let times = entries.iter_mut().flat_map(SavedItem::times);
        times.for_each(|time| time.shift(seconds));
        Self::new(entries)
    }

    pub(super) fn has_dates(&self) -> bool {
        self.0.as_ref().is_some_and(|list| list.has_dates)
    }

    /// The number of items that wait.
    pub fn len(&self) -> usize {
        self.entries().len()
    }

    /// Whether nothing waits.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Each item that waits, with the rounds that are loaded in it.
    pub fn iter(&self) -> impl Iterator<Item = (Waiting<'_>, Vec<Waiting<'_>>)> {
        self.entries().iter().map(|entry| {
            let rounds = entry.rounds.iter().map(|run| Waiting {
                definition: &run.item,
                quantity: run.quantity,
                data: &run.data,
            });
            let item = Waiting {
                definition: &entry.item,
                quantity: entry.quantity,
                data: &entry.data,
            };
            (item, rounds.collect())
        })
    }

    pub(crate) fn entries(&self) -> &[SavedItem] {
        self.0.as_ref().map_or(&[], |list| &list.items)
    }

    pub(crate) fn text(&self) -> &str {
        self.0.as_ref().map_or("", |list| &list.text)
    }

    /// An upper bound of its text in a save.
    pub(crate) fn save_bytes(&self) -> usize {
        self.0.as_ref().map_or(0, |list| list.save_bytes)
    }
}

/// It travels as its text: it is rare, and a player's own save must keep it exactly.
impl Serialize for Overflow {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.text())
    }
}

/// An entry takes many times more memory than text, so a limit on the text is not enough.
#[derive(Deserialize)]
#[serde(transparent)]
struct ReceivedEntries(#[serde(deserialize_with = "bounded::deserialize")] Vec<SavedItem>);

impl<'de> Deserialize<'de> for Overflow {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match <&str>::deserialize(deserializer)? {
            "" => Ok(Self::default()),
            entries if entries.len() > limits::SAVE_BYTES => {
                Err(de::Error::custom(Refusal::TooBig))
            }
            entries => {
                let items = text::options().from_str(&format!("[{entries}]"));
                let ReceivedEntries(items) = items.map_err(de::Error::custom)?;
                Self::new(items).map_err(de::Error::custom)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peer_cannot_send_more_entries_than_a_save_could_have() {
        let receive = |count: usize| {
            let bytes = postcard::to_stdvec(&r#"(item:"a"),"#.repeat(count)).unwrap();
            let overflow = postcard::from_bytes::<Overflow>(&bytes);
            overflow.ok().map(|it| it.len())
        };
        assert_eq!(receive(2), Some(2));
        assert_eq!(receive(4 * limits::ITEMS + 1), None);
    }
}
