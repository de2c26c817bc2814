//! Finds and counts items by kind, without walking the others.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::{Definition, Item, ItemId};

/// The items of one definition.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Shelf {
    pub stacks: BTreeSet<ItemId>,
    /// The stacks that have room.
    pub open: BTreeSet<ItemId>,
    /// Units that are neither worn nor mounted.
    pub loose: u64,
    /// Units in the root's numbered slots.
    pub numbered: u64,
}

impl Shelf {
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
        let has_room = |item: &&Item| item.stack.room() > 0;
        update_set(&mut self.stacks, before, after);
        update_set(
            &mut self.open,
            before.filter(has_room),
            after.filter(has_room),
        );
    }
}

/// Indexes over all items of a tree.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Stock {
    shelves: FxHashMap<Definition, Shelf>,
    /// Containers that automatic placement may use.
    pub auto_containers: BTreeSet<ItemId>,
    pub magazines: BTreeSet<ItemId>,
    /// An upper bound of all items' text in a save.
    pub save_bytes: usize,
}

impl Stock {
    pub fn shelf(&self, definition: &Definition) -> Option<&Shelf> {
        self.shelves.get(definition)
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
        if definition.is_auto_container() {
            update_set(&mut self.auto_containers, before, after);
        }
        if definition.magazine.is_some() {
            update_set(&mut self.magazines, before, after);
        }
        let shelf = self.shelves.entry(definition.clone()).or_default();
        shelf.recount(before, after);
        if shelf.stacks.is_empty() {
            self.shelves.remove(definition);
        }
    }
}

fn update_set(set: &mut BTreeSet<ItemId>, before: Option<&Item>, after: Option<&Item>) {
    match (before, after) {
        (Some(item), None) => set.remove(&item.id),
        (None, Some(item)) => set.insert(item.id),
        _ => false,
    };
}
