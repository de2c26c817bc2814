//! Lays out the text of a save, with an item on each line.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::SaveError;
use super::format::FORMAT_VERSION;
use crate::commit::Inventory;
use crate::item::{GroundPose, SavedItem};
use crate::limits;
use crate::refusal::{Refusal, require};
use crate::tree::{Overflow, Tree};

/// Well under what a save refuses to read.
const MOST_STACKS_ON_THE_GROUND: usize = 2 * limits::ITEMS;

pub(super) fn write(tree: &Tree) -> Result<String, SaveError> {
    let slots = tree.layout().slots;
    let mut text = header();
    let _ = writeln!(text, "    slots: {},", slots.count());
    if let Some(width) = slots.width() {
        let _ = writeln!(text, "    width: {width},");
    }
    write_lists(text, [(None, tree)], tree.overflow())
}

/// The text of many drops. Each is within the limits, but together they may not be.
pub(super) fn write_ground(
    drops: &[(GroundPose, Inventory)],
    waiting: &Overflow,
) -> Result<String, SaveError> {
    let trees: Vec<_> = drops.iter().map(|(pose, it)| (*pose, it.tree())).collect();
    let items = trees.iter().flat_map(|(_, tree)| tree.unordered_items());
    let stacks: usize = items.map(|item| 1 + item.rounds().runs().len()).sum();
    require(
        stacks + waiting.len() <= MOST_STACKS_ON_THE_GROUND,
        Refusal::TooBig,
    )?;
    let trees = trees.iter().map(|(pose, tree)| (Some(*pose), &**tree));
    let text = write_lists(header(), trees, waiting)?;
    require(text.len() <= limits::SAVE_BYTES, Refusal::TooBig)?;
    Ok(text)
}

fn header() -> String {
    format!("(\n    version: {FORMAT_VERSION},\n")
}

fn write_lists<'a>(
    mut text: String,
    trees: impl IntoIterator<Item = (Option<GroundPose>, &'a Tree)>,
    waiting: &Overflow,
) -> Result<String, SaveError> {
    // Only parents are numbered, from 1, so the same contents always give the same text.
    let mut numbers = FxHashMap::default();
    text.push_str("    items: [\n");
    for (pose, tree) in trees {
        for item in tree.items() {
            let parent = numbers.get(&item.location.parent).copied().unwrap_or(0);
            let next = numbers.len() as u64 + 1;
            let id = match item.definition().has_places() {
                true => *numbers.entry(item.id).or_insert(next),
                false => 0,
            };
            let mut saved = SavedItem::of(item, id, parent)?;
            saved.pose = pose.filter(|_| parent == 0).map(Box::new);
            saved.write_line(&mut text)?;
        }
    }
    text.push_str("    ],\n");
    if !waiting.is_empty() {
        let _ = write!(text, "    overflow: [\n{}    ],\n", waiting.text());
    }
    text.push_str(")\n");
    Ok(text)
}
