//! Tells the world items that game code frees from those that go because their level does.
//!
//! The first kind leaves the ground's save, and the second stays in it.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use godot::prelude::*;
use ns_backpack_core::ItemId;

use crate::convert::NodeRef;
use crate::engine::ancestry;

/// What one spawner knows of its items' ends, by their entries in its pose list.
pub struct Removals {
    spawner: NodeRef,
    /// All are asked in any frame in which a save gains items, so no time goes into finding them.
    nodes: RefCell<BTreeMap<ItemId, Gd<Node>>>,
    /// Only the moment of its end tells why a node went, so the answer is kept.
    removed: RefCell<BTreeSet<ItemId>>,
    has_news: Cell<bool>,
    /// The spawner is being freed, so whatever goes from now on goes with it.
    is_final: Cell<bool>,
}

impl Removals {
    pub fn new(spawner: NodeRef) -> Self {
        Self {
            spawner,
            nodes: RefCell::default(),
            removed: RefCell::default(),
            has_news: Cell::new(false),
            is_final: Cell::new(false),
        }
    }

    pub fn watch(&self, id: ItemId, node: &Gd<Node>) {
        self.nodes.borrow_mut().insert(id, node.clone());
    }

    /// Whether game code has freed an entry's node, or queued it. `None` is a node that is gone.
    pub fn has(&self, id: ItemId, node: Option<&Gd<Node>>) -> bool {
        let is_removed = |spawner: Gd<Node>| match node {
            Some(node) => !is_swept_out_with(node, &spawner),
            None => spawner.is_inside_tree() && queued_ancestor(&spawner).is_none(),
        };
        if node.is_none_or(|it| it.is_queued_for_deletion())
            && self.spawner().is_some_and(is_removed)
        {
            self.add(id);
        }
        self.removed.borrow().contains(&id)
    }

    /// For a node's last notification, in which it is still where it was.
    pub fn note_freed(&self, id: ItemId, node: &Gd<Node>) {
        let Some(spawner) = self.spawner() else {
            return;
        };
        // An ancestor that is freed leaves the tree before it frees its children.
        let goes_alone = node.is_queued_for_deletion()
            || node.is_inside_tree()
            || node.get_parent().is_none_or(|parent| parent == spawner);
        if goes_alone && !is_swept_out_with(node, &spawner) {
            self.add(id);
        }
    }

    /// Whether there is a new one since the last call. The engine tells nobody of `queue_free()`, so
    /// each node is asked.
    pub fn take_news(&self) -> bool {
        for (id, node) in self.nodes.borrow().iter() {
            self.has(*id, node.is_instance_valid().then_some(node));
        }
        self.has_news.take()
    }

    /// The pose list has caught up with it.
    pub fn forget(&self, id: ItemId) {
        self.nodes.borrow_mut().remove(&id);
        let mut removed = self.removed.borrow_mut();
        removed.remove(&id);
        self.has_news.update(|it| it && !removed.is_empty());
    }

    pub fn make_final(&self) {
        // A node that is gone already is known, or went with another branch of the level.
        let nodes = self.nodes.take();
        for (id, node) in nodes.iter().filter(|(_, it)| it.is_instance_valid()) {
            self.has(*id, Some(node));
        }
        self.is_final.set(true);
    }

    fn spawner(&self) -> Option<Gd<Node>> {
        self.spawner.get().filter(|_| !self.is_final.get())
    }

    fn add(&self, id: ItemId) {
        if self.removed.borrow_mut().insert(id) {
            self.has_news.set(true);
        }
    }
}

/// Whether a level is being freed child by child, the spawner's branch among them.
fn is_swept_out_with(item: &Gd<Node>, spawner: &Gd<Node>) -> bool {
    queued_ancestor(spawner).is_some_and(|branch| !branch.is_ancestor_of(item))
}

/// The nearest node that is queued for deletion and takes `node` along, which may be itself.
fn queued_ancestor(node: &Gd<Node>) -> Option<Gd<Node>> {
    ancestry(node).find(|it| it.is_queued_for_deletion())
}
