//! The items of a tree by id. Every access passes through here, so that tests can count them.

use rustc_hash::FxHashMap;

use super::holder::Holder;
use crate::{Item, ItemId};

#[derive(Debug)]
pub(super) struct Node {
    pub item: Item,
    /// Present if its definition has grids or slots.
    pub holder: Option<Box<Holder>>,
    /// False only in the middle of an edit.
    pub attached: bool,
}

#[derive(Debug, Default)]
pub(super) struct Nodes(FxHashMap<ItemId, Node>);

impl Nodes {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, id: ItemId) -> Option<&Node> {
        note_visit();
        self.0.get(&id)
    }

    pub fn get_mut(&mut self, id: ItemId) -> Option<&mut Node> {
        note_visit();
        self.0.get_mut(&id)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Node> {
        self.0.values().inspect(|_| note_visit())
    }

    /// The item starts empty, and is not attached yet.
    pub fn insert(&mut self, item: Item) {
        let rules = item.definition();
        let holder = || Box::new(Holder::new(rules.grids.iter().copied(), &rules.slots));
        let node = Node {
            holder: rules.has_places().then(holder),
            item,
            attached: false,
        };
        self.0.insert(node.item.id, node);
    }

    pub fn remove(&mut self, id: ItemId) {
        self.0.remove(&id);
    }
}

#[cfg(test)]
thread_local! {
    pub(super) static VISITS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

fn note_visit() {
    #[cfg(test)]
    VISITS.set(VISITS.get() + 1);
}
