//! A client's part of a roster: the entries in its interest, a few at a time.

use std::ops::Bound;

use rustc_hash::FxHashSet;

use super::changes::Changes;
use crate::item::{Item, ItemId};
use crate::net::NetError;
use crate::net::patch::encode_patch;
use crate::tree::Tree;

/// About what an entry with a new pose takes.
const ENTRY_BYTES: usize = 48;
/// The most entries in one patch, so that other inventories get their turns.
const ENTRIES: usize = 96;

#[derive(Default)]
pub(super) struct RosterEntries {
    /// `None` for all.
    pub near: Option<FxHashSet<ItemId>>,
    /// Entries take turns, so that one that keeps changing does not hold the others back.
    last_sent: ItemId,
}

impl RosterEntries {
    pub fn new(near: Option<FxHashSet<ItemId>>) -> Self {
        Self {
            near,
            ..Self::default()
        }
    }

    pub fn present<'a>(&self, tree: &'a Tree, id: ItemId) -> Option<&'a Item> {
        tree.item(id)
            .filter(|_| self.near.as_ref().is_none_or(|near| near.contains(&id)))
    }

    /// The part of a tick's changes that concerns the client, or `None` if all of them do.
    pub fn select(
        &mut self,
        all: &Changes,
        tree: &Tree,
        is_near: impl Fn(&Item) -> bool,
    ) -> Option<Changes> {
        let (near, mut changes) = (self.near.as_mut()?, Changes::default());
        for (&id, known) in &all.known {
            let entry = tree.item(id);
            if near.contains(&id) {
                changes.note(id, || known.clone());
                entry.is_none().then(|| near.remove(&id));
            } else if known.is_none() && entry.is_some_and(&is_near) {
                changes.note(id, || None);
                near.insert(id);
            }
        }
        Some(changes)
    }

    /// Replaces the entries that are near, and gives the difference.
    pub fn move_interest(&mut self, new: FxHashSet<ItemId>, tree: &Tree) -> Changes {
        let (old, mut changes) = (self.near.take().unwrap_or_default(), Changes::default());
        new.difference(&old)
            .for_each(|id| changes.note(*id, || None));
        old.difference(&new)
            .for_each(|id| changes.note(*id, || tree.item(*id).cloned()));
        self.near = Some(new);
        changes
    }

    /// Takes about `room` bytes out of `changes`: what frees a slot, the newest entries, and then poses.
    pub fn next_patch(
        &mut self,
        changes: &mut Changes,
        tree: &Tree,
        room: usize,
    ) -> Result<Vec<u8>, NetError> {
        let count = (room / ENTRY_BYTES).clamp(1, ENTRIES);
        let (mut ids, mut new) = (Vec::new(), Vec::new());
        for (&id, known) in changes.known.iter().rev() {
            match (known, self.present(tree, id)) {
                (Some(old), Some(entry)) if old.location == entry.location => {}
                (None, Some(_)) => new.extend((new.len() < count).then_some(id)),
                _ => ids.push(id),
            }
        }
        let turns = count - new.len();
        let take = |changes: &mut Changes, id| Some((changes.known.remove(&id)?, id));
        let mut sent: Vec<_> = ids
            .into_iter()
            .chain(new)
            .filter_map(|id| take(changes, id))
            .collect();
        let later = changes
            .known
            .range((Bound::Excluded(self.last_sent), Bound::Unbounded));
        let turns: Vec<_> = later
            .chain(changes.known.range(..=self.last_sent))
            .take(turns)
            .map(|(id, _)| *id)
            .collect();
        self.last_sent = turns.last().copied().unwrap_or(self.last_sent);
        sent.extend(turns.into_iter().filter_map(|id| take(changes, id)));
        sent.sort_unstable_by_key(|(_, id)| *id);
        encode_patch(
            sent.iter()
                .map(|(known, id)| (known.as_ref(), self.present(tree, *id))),
        )
    }
}
