//! Items that lie in a level, each in an inventory of its own, saved as one.
//!
//! Their text is that of one inventory, whose outermost items have a pose. What cannot be laid down
//! waits in the overflow list of the roster: an inventory that has an entry for each drop.

use std::cell::Cell;

use super::{LoadReport, Size, Source, parents};
use crate::commit::{Inventory, transaction};
use crate::item::{Catalog, GroundPose, Item, SavedItem};
use crate::refusal::{Refusal, require};
use crate::save::SaveError;
use crate::save::format::{SaveFile, writer};
use crate::tree::Overflow;

/// The drops that one saved drop may become, as when a stack limit has been lowered. The rest waits.
const MOST_PIECES: usize = 64;

/// The engine's side of the items that lie in a level.
pub trait Ground {
    /// What an entry of the roster stands for, or `None` if the game has removed it. It must still
    /// answer while the level is being freed, and must not change an inventory.
    fn find_drop(&self, entry: &Item) -> Option<(GroundPose, Inventory)>;

    /// Whether the game has removed a drop, since the last call, that the roster still lists. It is
    /// asked before each write and after units were made, and must not change an inventory.
    fn take_removals(&self) -> bool {
        false
    }

    /// As a part of the open change, makes a drop, has `fill` stock it, and enters it in the roster.
    /// If it fails, it leaves nothing behind.
    fn lay(
        &self,
        pose: GroundPose,
        fill: &dyn Fn(&Inventory) -> Result<(), Refusal>,
    ) -> Result<(), Refusal>;
}

pub(in crate::save) fn drops(
    roster: &Inventory,
    ground: &dyn Ground,
) -> Vec<(GroundPose, Inventory)> {
    let tree = roster.tree();
    let entries = tree.items().into_iter();
    entries.filter_map(|it| ground.find_drop(it)).collect()
}

/// Replaces every drop with those of `save`, as one change.
pub(in crate::save) fn restore(
    roster: &Inventory,
    ground: &dyn Ground,
    mut save: SaveFile,
    catalog: &dyn Catalog,
) -> Result<LoadReport, SaveError> {
    roster.check_writable()?;
    save.rebase(roster.moment());
    require(!save.is_oversized(), Refusal::TooBig)?;
    transaction(|| {
        // The engine may keep an old drop until the frame ends, and nobody must find it full.
        let old = drops(roster, ground).into_iter().map(|(_, it)| it);
        for inventory in old.filter(|it| !it.is_closed()).chain([roster.clone()]) {
            inventory.remove_all_unasked()?;
        }
        let (mut moved, mut waiting) = (0, Vec::new());
        let lists = [save.items, save.overflow];
        for mut family in lists.into_iter().flat_map(parents::families) {
            let pose = family.iter().find_map(|item| item.pose.clone());
            for _ in 0..MOST_PIECES {
                let pose = pose.as_deref().filter(|_| !family.is_empty());
                let Some(laid) = pose.and_then(|pose| lay(ground, *pose, &family, catalog)) else {
                    break;
                };
                (moved, family) = (moved + laid.moved, laid.rest);
            }
            let outermost = family.iter_mut().filter(|item| item.parent == 0);
            outermost.for_each(|item| item.pose.clone_from(&pose));
            parents::append(&mut waiting, family);
        }
        let overflow = waiting.len();
        roster.write_overflow(Overflow::new(waiting)?)?;
        Ok(LoadReport { moved, overflow })
    })
}

struct Laid {
    moved: usize,
    rest: Vec<SavedItem>,
}

/// Makes one drop of as many of `items` as it holds. `None` if that is none.
fn lay(
    ground: &dyn Ground,
    pose: GroundPose,
    items: &[SavedItem],
    catalog: &dyn Catalog,
) -> Option<Laid> {
    let laid = Cell::new(None);
    let fill = |inventory: &Inventory| {
        let save = SaveFile::of(items.to_vec());
        let restored = inventory.draft(save, catalog, Source::Trusted, Size::Present)?;
        require(!restored.draft.tree().is_empty(), Refusal::NoRoom)?;
        let moved = inventory.adopt(&restored)?.moved;
        let rest = inventory.tree().overflow().entries().to_vec();
        laid.set(Some(Laid { moved, rest }));
        inventory.write_overflow(Overflow::default())
    };
    let made = ground.lay(pose, &|it| fill(it).or(Err(Refusal::NoRoom)));
    made.ok().and(laid.take())
}

pub(super) fn serialize(
    roster: &Inventory,
    ground: &dyn Ground,
    key: Option<&str>,
    unnamed: writer::Unnamed,
) -> Result<String, SaveError> {
    writer::write_ground(&drops(roster, ground), roster, key, unnamed)
}
