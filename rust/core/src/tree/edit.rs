//! The one way to change a tree: say what some items are now. Undoing a change, replaying it on a
//! replica and restoring a save are all edits too.

use std::mem::swap;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::index::Inside;
use super::{Layout, Overflow, OwnState, Tree, root_holder};
use crate::item::{Item, ItemId, Weight};
use crate::limits;
use crate::refusal::{Refusal, require};

/// An upper bound of a save's text apart from its items.
const SAVE_HEADER: usize = 1024;

/// New states that take effect together, so that items can trade places.
#[derive(Clone, Debug, Default)]
pub(crate) struct Edit {
    pub layout: Option<Box<Layout>>,
    pub overflow: Option<Overflow>,
    pub own_state: Option<OwnState>,
    /// Each id at most once. `None` removes the item.
    pub items: SmallVec<[(ItemId, Option<Item>); 1]>,
}

impl Edit {
    pub fn put(&mut self, item: Item) {
        self.items.push((item.id, Some(item)));
    }

    pub fn remove(&mut self, id: ItemId) {
        self.items.push((id, None));
    }

    /// Removes an item with everything inside it.
    pub fn remove_whole(&mut self, tree: &Tree, id: ItemId) {
        self.remove(id);
        for inner in tree.contents(id) {
            self.remove(inner.id);
        }
    }

    /// Leaves `tree` with exactly these items, whose ids must differ from each other.
    pub fn replacing(tree: &Tree, layout: Layout, items: Vec<Item>) -> Self {
        let mut edit = Self {
            layout: Some(Box::new(layout)),
            ..Self::default()
        };
        if !tree.is_empty() {
            let kept: FxHashSet<_> = items.iter().map(|item| item.id).collect();
            let gone = tree.items().into_iter().filter(|it| !kept.contains(&it.id));
            edit.items.extend(gone.map(|old| (old.id, None)));
        }
        (edit.items).extend(items.into_iter().map(|item| (item.id, Some(item))));
        edit
    }
}

impl Tree {
    /// Whether the tree stays within its limits after `edit`.
    pub(crate) fn check_limits(&self, edit: &Edit) -> Result<(), Refusal> {
        let overflow = edit.overflow.as_ref().unwrap_or(&self.overflow);
        let own_state = edit.own_state.as_ref().unwrap_or(&self.own_state);
        let mut bytes =
            SAVE_HEADER + self.index.save_bytes + overflow.save_bytes() + own_state.save_bytes();
        let mut count = self.len();
        for after in edit.items.iter().filter_map(|(_, after)| after.as_ref()) {
            (count, bytes) = (count + 1, bytes + after.save_bytes());
        }
        // Far from the limits, what the edit replaces need not be looked up.
        if count > limits::ITEMS || bytes > limits::SAVE_BYTES {
            for before in self.resolve(edit.items.iter().map(|(id, _)| id)) {
                (count, bytes) = (count - 1, bytes - before.save_bytes());
            }
        }
        require(count <= limits::ITEMS, Refusal::TooManyItems)?;
        require(bytes <= limits::SAVE_BYTES, Refusal::TooBig)
    }

    /// Applies `edit` whole, or not at all if the result would not be a sound tree. It lifts every
    /// edited item, exchanges its state for the one in `edit`, and lays it down.
    pub(crate) fn apply(&mut self, edit: &mut Edit) -> Result<(), Refusal> {
        let are_items = edit.items.iter().all(|(id, _)| id.is_item());
        require(are_items, Refusal::Invalid)?;
        match &edit.layout {
            Some(layout) if **layout == self.layout => edit.layout = None,
            Some(_) => self.include_root_items(edit),
            None => {}
        }
        self.worn_stats.take();
        self.lift(edit);
        let applied = self.check_nothing_stranded(edit).and_then(|()| {
            self.exchange(edit);
            self.lay_down(edit).inspect_err(|_| {
                self.lift(edit);
                self.exchange(edit);
            })
        });
        if applied.is_err() {
            let undone = self.lay_down(edit);
            debug_assert_eq!(undone, Ok(()), "the state before an edit is sound");
        }
        applied
    }

    /// A new layout has new grids, so every item at the root must be laid down again.
    fn include_root_items(&self, edit: &mut Edit) {
        let edited: FxHashSet<_> = edit.items.iter().map(|(id, _)| *id).collect();
        for item in self.resolve(self.root.children.difference(&edited)) {
            edit.put(item.clone());
        }
    }

    fn lift(&mut self, edit: &Edit) {
        for (id, _) in &edit.items {
            self.detach(*id);
        }
    }

    /// An item that goes, or becomes another kind, must have been emptied by the same edit.
    fn check_nothing_stranded(&self, edit: &Edit) -> Result<(), Refusal> {
        let strands_contents = |(id, after): &(ItemId, Option<Item>)| {
            let kind_before = || self.item(*id).map(Item::definition);
            self.has_children(*id) && kind_before() != after.as_ref().map(Item::definition)
        };
        require(!edit.items.iter().any(strands_contents), Refusal::Invalid)
    }

    /// Leaves the old states in `edit`, so that a second exchange undoes the first.
    fn exchange(&mut self, edit: &mut Edit) {
        if let Some(layout) = &mut edit.layout {
            self.root = root_holder(layout);
            swap(&mut self.layout, layout);
        }
        if let Some(overflow) = &mut edit.overflow {
            swap(&mut self.overflow, overflow);
        }
        if let Some(own_state) = &mut edit.own_state {
            swap(&mut self.own_state, own_state);
        }
        self.nodes.reserve_if_empty(edit.items.len());
        for (id, state) in &mut edit.items {
            let node = self.nodes.get_mut(*id);
            let before = node.as_ref().map(|node| &node.item);
            self.index.update(before, state.as_ref());
            match (node, state.as_mut()) {
                (Some(node), Some(item)) if node.item.definition() == item.definition() => {
                    swap(&mut node.item, item);
                }
                _ => *state = self.nodes.replace(*id, state.take()),
            }
        }
    }

    /// A failure leaves some items lifted.
    fn lay_down(&mut self, edit: &Edit) -> Result<(), Refusal> {
        for item in self.resolve(edit.items.iter().map(|(id, _)| id)) {
            let has_places = item.definition().has_places();
            if has_places || !item.location.parent.is_root() {
                self.check_nesting(
                    item.location.parent,
                    if has_places { self.height(item.id) } else { 1 },
                )?;
            }
        }
        edit.items.iter().try_for_each(|(id, _)| self.attach(*id))
    }

    /// Does nothing for an item that has gone.
    fn attach(&mut self, id: ItemId) -> Result<(), Refusal> {
        let Some((node, parent)) = self.nodes.with_parent(id, &mut self.root) else {
            return Ok(());
        };
        let (item, slots) = (&node.item, self.layout.slots);
        let footprint = slots.footprint_of(item);
        parent.ok_or(Refusal::NotFound)?.insert(item, footprint)?;
        if let Some(corner) = slots.open_corner(item, footprint) {
            self.open_corners.insert((corner, id));
        }
        node.attached = true;
        let (parent, weight) = (item.location.parent, node.weight());
        if item.definition().can_hold() {
            self.reindex_holder(id);
        }
        self.reweigh(parent, |total| *total += weight);
        self.reindex_holder(parent);
        Ok(())
    }

    fn detach(&mut self, id: ItemId) {
        let found = self.nodes.with_parent(id, &mut self.root);
        let Some((node, parent)) = found.filter(|(node, _)| node.attached) else {
            return;
        };
        let (item, slots) = (&node.item, self.layout.slots);
        let footprint = slots.footprint_of(item);
        if let Some(parent) = parent {
            parent.remove(item, footprint);
        }
        if let Some(corner) = slots.open_corner(item, footprint) {
            self.open_corners.remove(&(corner, id));
        }
        node.attached = false;
        let (parent, weight) = (item.location.parent, node.weight());
        self.reweigh(parent, |total| *total -= weight);
        self.reindex_holder(parent);
    }

    /// Tells the index what is inside an item that can hold others.
    fn reindex_holder(&mut self, id: ItemId) {
        let Some(node) = self.nodes.get(id) else {
            return;
        };
        let inside = Inside {
            is_spare: self.is_spendable(&node.item),
            has_free_cell: (self.grids(id).iter()).any(|grid| grid.filled() < grid.size().cells()),
        };
        self.index.note_inside(&node.item, &inside);
    }

    /// Stops at a lifted parent, which brings its whole weight along when it is laid down.
    fn reweigh(&mut self, mut parent: ItemId, change: impl Fn(&mut Weight)) {
        while let Some(node) = self.nodes.get_mut(parent) {
            if let Some(holder) = &mut node.holder {
                change(&mut holder.weight);
            }
            if !node.attached {
                return;
            }
            parent = node.item.location.parent;
        }
        change(&mut self.root.weight);
    }
}
