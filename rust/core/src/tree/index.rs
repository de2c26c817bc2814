//! Finds and counts items by kind, without walking the others.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::ranked_ids::RankedIds;
use crate::item::{Definition, Item, ItemId, Stack};

/// The items of one definition.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct DefinitionIndex {
    /// Those in the numbered slots by their corner, then the others.
    pub stacks: RankedIds,
    /// The stacks that have room, by a digest of their state.
    pub open: RankedIds,
    /// Of a kind that can hold others: those that are loose and empty.
    pub spare: BTreeSet<ItemId>,
    /// Units that are neither worn nor mounted.
    pub loose: u64,
    /// Units in the root's numbered slots.
    pub numbered: u64,
}

impl DefinitionIndex {
    /// What `item` adds to `loose` and to `numbered`.
    fn share(item: &Item) -> (u64, u64) {
        let units = |counts: bool| u64::from(counts) * item.quantity().units();
        (
            units(item.location.spot().is_some()),
            units(item.location.numbered_spot().is_some()),
        )
    }

    fn recount(&mut self, before: Option<&Item>, after: Option<&Item>) {
        let (old, new) = (before.map(Self::share), after.map(Self::share));
        let (old, new) = (old.unwrap_or_default(), new.unwrap_or_default());
        self.loose = self.loose - old.0 + new.0;
        self.numbered = self.numbered - old.1 + new.1;
        let spot = |item: &Item| (rank(item), item.id);
        let opening = |item: &Item| (item.stack.room() > 0).then(|| (item.stack.digest(), item.id));
        self.stacks.update(before.map(spot), after.map(spot));
        (self.open).update(before.and_then(opening), after.and_then(opening));
    }

    /// The stacks with room that `stack` may be able to join.
    pub fn open_like(&self, stack: &Stack) -> impl Iterator<Item = &ItemId> + use<'_> {
        self.open.ids_of_rank(stack.digest())
    }
}

/// Orders as the spots of the numbered slots do, in one comparison. Other places come last.
fn rank(item: &Item) -> u64 {
    item.location.numbered_spot().map_or(u64::MAX, |spot| {
        u64::from(spot.y) << 32 | u64::from(spot.x) << 16 | u64::from(spot.rotation.turns())
    })
}

/// What only the tree can tell of an item that can hold others.
#[derive(Default)]
pub(super) struct Inside {
    pub is_spare: bool,
    pub has_free_cell: bool,
}

/// The items that spoil, or are loaded with rounds that do.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Perishables {
    pub all: BTreeSet<ItemId>,
    /// Those that are ageing, by when they spoil.
    pub spoiling: BTreeSet<(AlarmTime, ItemId)>,
}

/// Indexes over all items of a tree.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Index {
    by_definition: FxHashMap<Definition, DefinitionIndex>,
    /// Containers that automatic placement may use, and that have a free cell.
    pub auto_containers: BTreeSet<ItemId>,
    pub magazines: BTreeSet<ItemId>,
    /// The number of items that have abilities. Without any, no change is checked for them.
    pub with_abilities: usize,
    /// `None` in place of an empty one, which most inventories would have.
    pub perishables: Option<Box<Perishables>>,
    /// An upper bound of all items' text in a save.
    pub save_bytes: usize,
}

impl Index {
    pub fn of(&self, definition: &Definition) -> Option<&DefinitionIndex> {
        self.by_definition.get(definition)
    }

    /// Follows the change of one item.
    pub fn update(&mut self, before: Option<&Item>, after: Option<&Item>) {
        let Some(definition) = before.or(after).map(Item::definition) else {
            return;
        };
        if after.is_some_and(|after| after.definition() != definition) {
            self.update(before, None);
            return self.update(None, after);
        }
        let bytes = |item: Option<&Item>| item.map_or(0, Item::save_bytes);
        self.save_bytes = self.save_bytes - bytes(before) + bytes(after);
        if definition.abilities.is_some() {
            self.with_abilities =
                self.with_abilities + usize::from(after.is_some()) - usize::from(before.is_some());
        }
        if definition.abilities.is_some() || definition.chambering().is_some() {
            self.update_perishables(before, after);
        }
        if definition.magazine.is_some() {
            let id = |item: &Item| item.id;
            update_set(&mut self.magazines, before.map(id), after.map(id));
        }
        if let Some(gone) = before.filter(|_| after.is_none() && definition.can_hold()) {
            self.note_inside(gone, &Inside::default());
        }
        // An entry would need a copy of the handle, which costs more than a second look.
        let kind = match self.by_definition.get_mut(definition) {
            Some(kind) => kind,
            None => self.by_definition.entry(definition.clone()).or_default(),
        };
        kind.recount(before, after);
        if kind.stacks.is_empty() {
            self.by_definition.remove(definition);
        }
    }

    fn update_perishables(&mut self, before: Option<&Item>, after: Option<&Item>) {
        let [before, after] =
            [before, after].map(|it| it.filter(|it| it.stack.is_or_has_perishables()));
        if before.is_none() && after.is_none() {
            return;
        }
        let id = |item: &Item| item.id;
        let due = |item: &Item| Some((AlarmTime(item.stack.next_spoil_time()?), item.id));
        let perishables = self.perishables.get_or_insert_default();
        update_set(&mut perishables.all, before.map(id), after.map(id));
        update_set(
            &mut perishables.spoiling,
            before.and_then(due),
            after.and_then(due),
        );
        self.perishables.take_if(|it| it.all.is_empty());
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Definition> {
        self.by_definition.keys()
    }

    /// Follows a change of what is inside `holder`, or of where it is.
    pub(super) fn note_inside(&mut self, holder: &Item, inside: &Inside) {
        let is_open = inside.has_free_cell && holder.definition().is_auto_container();
        set_member(&mut self.auto_containers, holder.id, is_open);
        if let Some(kind) = self.by_definition.get_mut(holder.definition()) {
            set_member(&mut kind.spare, holder.id, inside.is_spare);
        }
    }
}

fn set_member(set: &mut BTreeSet<ItemId>, id: ItemId, is_member: bool) {
    match is_member {
        true => set.insert(id),
        false => set.remove(&id),
    };
}

fn update_set<T: Ord>(set: &mut BTreeSet<T>, before: Option<T>, after: Option<T>) {
    if before != after {
        if let Some(old) = before {
            set.remove(&old);
        }
        if let Some(new) = after {
            set.insert(new);
        }
    }
}

/// A game time that can be a key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct AlarmTime(pub f64);

impl Eq for AlarmTime {}

impl PartialOrd for AlarmTime {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for AlarmTime {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.0.total_cmp(&other.0)
    }
}
