//! Lays out the text of a save, with an item on each line.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{FORMAT_VERSION, SaveFile};
use crate::commit::{Inventory, Moment};
use crate::item::{self, GroundPose, SavedItem};
use crate::limits;
use crate::refusal::{Refusal, require};
use crate::save::SaveError;
use crate::save::game_time::GameTime;
use crate::tree::{Overflow, OwnFields, Tree};

/// Well under what a save refuses to read.
const MOST_STACKS_ON_THE_GROUND: usize = 2 * limits::ITEMS;

/// How every text starts, until something in it needs a newer version.
const VERSION_1: &str = "(\n    version: 1,\n";

/// What becomes of an item whose definition has no id.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::save) enum Unnamed {
    Refuse,
    /// For an inventory that is going, and the item with it. What is inside the item is kept.
    LeaveOut,
}

/// A save's text, with `waiting` as its overflow list. `key` is stated in it, if given.
pub(in crate::save) fn write(
    inventory: &Inventory,
    waiting: &Overflow,
    key: Option<&str>,
    unnamed: Unnamed,
) -> Result<String, SaveError> {
    let tree = &*inventory.tree();
    let slots = tree.layout().slots;
    let size = [Some(slots.count() as i64), slots.width().map(i64::from)];
    let game_time = inventory
        .host_as::<GameTime>()
        .and_then(|time| time.moment.get());
    let own = inventory.own_state_to_save();
    let clock = game_time.or_else(|| {
        inventory
            .moment()
            .filter(|_| tree.has_dates() || own.has_dates())
    });
    let text = header(key, size, &own, clock)?;
    write_lists(text, [(None, tree)], waiting, unnamed, inventory.now())
}

/// The text of a save that was read, in the usual layout.
pub(in crate::save) fn rewrite(save: &SaveFile, key: Option<&str>) -> Result<String, SaveError> {
    let mut text = header(key, [save.slots, save.width], &save.own_state(), save.clock)?;
    text.push_str("    items: [\n");
    (save.items.iter()).try_for_each(|item| write_item(&mut text, item))?;
    Ok(finish(text, &Overflow::new(save.overflow.clone())?))
}

/// Whether a text from here can be read by a release that knows only version 1.
pub(in crate::save) fn is_version_1(text: &str) -> bool {
    text.starts_with(VERSION_1)
}

fn header(
    key: Option<&str>,
    [slots, width]: [Option<i64>; 2],
    own: &OwnFields,
    clock: Option<Moment>,
) -> Result<String, Refusal> {
    let mut text = VERSION_1.to_owned();
    let OwnFields { data, work, sales } = own;
    if key.is_some() || *own != OwnFields::default() || clock.is_some() {
        raise_version(&mut text);
    }
    write_field(&mut text, "key", key)?;
    write_field(&mut text, "slots", slots)?;
    write_field(&mut text, "width", width)?;
    write_field(
        &mut text,
        "data",
        Some(data).filter(|data| !data.is_empty()),
    )?;
    write_field(&mut text, "station", work.as_ref())?;
    write_field(&mut text, "vendor", sales.as_ref())?;
    write_field(&mut text, "clock", clock)?;
    Ok(text)
}

fn raise_version(text: &mut String) {
    if is_version_1(text) {
        text.replace_range(
            ..VERSION_1.len(),
            &format!("(\n    version: {FORMAT_VERSION},\n"),
        );
    }
}

fn write_item(text: &mut String, item: &SavedItem) -> Result<(), Refusal> {
    if item.needs_version_2() {
        raise_version(text);
    }
    item.write_line(text)
}

fn write_field(
    text: &mut String,
    name: &str,
    value: Option<impl Serialize>,
) -> Result<(), Refusal> {
    if let Some(value) = value {
        let _ = write!(text, "    {name}: ");
        item::text::write(text, &value)?;
        text.push_str(",\n");
    }
    Ok(())
}

/// The text of many drops. Each is within the limits, but together they may not be.
pub(in crate::save) fn write_ground(
    drops: &[(GroundPose, Inventory)],
    roster: &Inventory,
    key: Option<&str>,
    unnamed: Unnamed,
) -> Result<String, SaveError> {
    let listed = roster.tree();
    let waiting = listed.overflow();
    let trees: Vec<_> = drops.iter().map(|(pose, it)| (*pose, it.tree())).collect();
    let items = trees.iter().flat_map(|(_, tree)| tree.unordered_items());
    let stacks: usize = items.map(|item| 1 + item.rounds().runs().len()).sum();
    if stacks + waiting.len() > MOST_STACKS_ON_THE_GROUND {
        return Err(SaveError::CrowdedGround(MOST_STACKS_ON_THE_GROUND));
    }
    let has_dates = listed.has_dates() || trees.iter().any(|(_, tree)| tree.has_dates());
    let clock = roster.moment().filter(|_| has_dates);
    let trees = trees.iter().map(|(pose, tree)| (Some(*pose), &**tree));
    let text = write_lists(
        header(key, [None; 2], &OwnFields::default(), clock)?,
        trees,
        waiting,
        unnamed,
        roster.now(),
    )?;
    require(text.len() <= limits::SAVE_BYTES, Refusal::TooBig)?;
    Ok(text)
}

fn write_lists<'a>(
    mut text: String,
    trees: impl IntoIterator<Item = (Option<GroundPose>, &'a Tree)>,
    waiting: &Overflow,
    unnamed: Unnamed,
    now: f64,
) -> Result<String, SaveError> {
    // Only parents are numbered, from 1, so the same contents always give the same text.
    let mut numbers = FxHashMap::default();
    text.push_str("    items: [\n");
    for (pose, tree) in trees {
        for item in tree
            .items()
            .into_iter()
            .filter(|it| !it.id.is_placeholder())
        {
            let parent = numbers.get(&item.location.parent).copied().unwrap_or(0);
            let next = numbers.len() as u64 + 1;
            let id = match item.definition().has_places() {
                true => *numbers.entry(item.id).or_insert(next),
                false => 0,
            };
            let mut saved = match SavedItem::of(item, id, parent, now) {
                Err(_) if unnamed == Unnamed::LeaveOut => continue,
                saved => saved?,
            };
            saved.pose = pose.filter(|_| parent == 0).map(Box::new);
            write_item(&mut text, &saved)?;
        }
    }
    Ok(finish(text, waiting))
}

fn finish(mut text: String, waiting: &Overflow) -> String {
    text.push_str("    ],\n");
    if waiting.entries().iter().any(SavedItem::needs_version_2) {
        raise_version(&mut text);
    }
    if !waiting.is_empty() {
        let _ = write!(text, "    overflow: [\n{}    ],\n", waiting.text());
    }
    text.push_str(")\n");
    text
}
