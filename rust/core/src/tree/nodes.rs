//! The items of a tree by id. Every access passes through here, so that tests can count them.

use rustc_hash::FxHashMap;

use super::holder::Holder;
use crate::item::{Item, ItemId, Weight};

#[derive(Debug)]
pub(super) struct Node {
    pub item: Item,
    /// Present if its definition has grids or slots.
    pub holder: Option<Box<Holder>>,
    /// False only in the middle of an edit.
    pub attached: bool,
}

impl Node {
    /// With its rounds and contents.
    pub fn weight(&self) -> Weight {
        let contents = self.holder.as_ref().map(|holder| holder.weight);
        self.item.stack.weight() + contents.unwrap_or_default()
    }

    /// The item starts empty, and is not attached yet.
    fn new(item: Item) -> Self {
        let rules = item.definition();
        let holder = || Box::new(Holder::new(rules.grids.iter().copied(), &rules.slots));
        Self {
            holder: rules.has_places().then(holder),
            item,
            attached: false,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Nodes(FxHashMap<ItemId, Node>);

impl Nodes {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Most parents are the root, which is told without hashing.
    #[inline]
    pub fn get(&self, id: ItemId) -> Option<&Node> {
        note_visit();
        if id.is_root() { None } else { self.0.get(&id) }
    }

    #[inline]
    pub fn get_mut(&mut self, id: ItemId) -> Option<&mut Node> {
        note_visit();
        if id.is_root() {
            None
        } else {
            self.0.get_mut(&id)
        }
    }

    /// An item, and the inside of its parent if there is such a parent.
    pub fn with_parent<'a>(
        &'a mut self,
        id: ItemId,
        root: &'a mut Holder,
    ) -> Option<(&'a mut Node, Option<&'a mut Holder>)> {
        let parent = self.get(id)?.item.location.parent;
        if parent.is_root() || parent == id {
            return Some((self.get_mut(id)?, parent.is_root().then_some(root)));
        }
        let [node, parent] = self.0.get_disjoint_mut([&id, &parent]);
        Some((node?, parent.and_then(|it| it.holder.as_deref_mut())))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Node> {
        self.0.values().inspect(|_| note_visit())
    }

    /// Makes room for a load or a first sync in one step, and not in twenty.
    pub fn reserve_if_empty(&mut self, items: usize) {
        if self.0.is_empty() {
            self.0.reserve(items);
        }
    }

    /// Gives the item that had this id.
    pub fn replace(&mut self, id: ItemId, item: Option<Item>) -> Option<Item> {
        let old = match item {
            Some(item) => self.0.insert(id, Node::new(item)),
            None => self.0.remove(&id),
        };
        old.map(|node| node.item)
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
