//! The one way to change a tree: say what some items are now. Undoing a change, replaying it on a
//! replica and restoring a save are all edits too.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::holder::Holder;
use super::stock::Inside;
use super::{Tree, root_holder};
use crate::refusal::require;
use crate::{Item, ItemId, Layout, Overflow, Refusal, Weight, limits};

/// An upper bound of a save's text apart from its items.
const SAVE_HEADER: usize = 1024;

/// New states that take effect together, so that items can trade places.
#[derive(Clone, Debug, Default)]
pub(crate) struct Edit {
    pub layout: Option<Box<Layout>>,
    pub overflow: Option<Overflow>,
    /// Each id at most once. `None` removes the item.
    pub items: SmallVec<[(ItemId, Option<Item>); 2]>,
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
        let kept: FxHashSet<_> = items.iter().map(|item| item.id).collect();
        for old in tree.items() {
            if !kept.contains(&old.id) {
                edit.remove(old.id);
            }
        }
        items.into_iter().for_each(|item| edit.put(item));
        edit
    }
}

impl Tree {
    /// Whether the tree stays within its limits after `edit`.
    pub(crate) fn check_growth(&self, edit: &Edit) -> Result<(), Refusal> {
        let (mut count, mut bytes) = (self.len(), self.stock.save_bytes);
        for (id, after) in &edit.items {
            if let Some(before) = self.item(*id) {
                (count, bytes) = (count - 1, bytes - before.save_bytes());
            }
            if let Some(after) = after {
                (count, bytes) = (count + 1, bytes + after.save_bytes());
            }
        }
        require(count <= limits::ITEMS, Refusal::TooManyItems)?;
        let overflow = edit.overflow.as_ref().unwrap_or(&self.overflow);
        require(
            SAVE_HEADER + bytes + overflow.save_bytes() <= limits::SAVE_BYTES,
            Refusal::TooBig,
        )
    }

    /// Applies `edit` whole, or not at all if the result would not be a sound tree.
    pub(crate) fn apply(&mut self, mut edit: Edit) -> Result<(), Refusal> {
        let are_items = edit.items.iter().all(|(id, _)| id.is_item());
        require(are_items, Refusal::Invalid)?;
        edit.layout.take_if(|layout| **layout == self.layout);
        if edit.layout.is_some() {
            self.include_root_items(&mut edit);
        }
        let before = |(id, _): &(ItemId, _)| (*id, self.item(*id).cloned());
        let undo = Edit {
            layout: edit.layout.as_ref().map(|_| Box::new(self.layout.clone())),
            items: edit.items.iter().map(before).collect(),
            overflow: None,
        };
        let overflow = edit.overflow.take();
        self.write(edit).inspect_err(|_| {
            let undone = self.write(undo);
            debug_assert_eq!(undone, Ok(()), "the state before an edit is sound");
        })?;
        if let Some(overflow) = overflow {
            self.overflow = overflow;
        }
        Ok(())
    }

    /// A new layout has new grids, so every item at the root must be laid down again.
    fn include_root_items(&self, edit: &mut Edit) {
        let edited: FxHashSet<_> = edit.items.iter().map(|(id, _)| *id).collect();
        for item in self.resolve(self.root.children.difference(&edited)) {
            edit.put(item.clone());
        }
    }

    /// Lifts every edited item, gives it its new state, and lays it down. A failure may leave
    /// items lifted, and writing the old states over them is sound.
    fn write(&mut self, edit: Edit) -> Result<(), Refusal> {
        for (id, _) in &edit.items {
            self.detach(*id);
        }
        for (id, after) in &edit.items {
            let (before, after) = (self.item(*id), after.as_ref());
            let survives = before.map(Item::definition) == after.map(Item::definition);
            let strands_contents = !survives && self.has_children(*id);
            require(!strands_contents, Refusal::Invalid)?;
        }
        if let Some(layout) = edit.layout {
            self.root = root_holder(&layout);
            self.layout = *layout;
        }
        let mut lifted = SmallVec::<[ItemId; 4]>::new();
        for (id, after) in edit.items {
            lifted.extend(after.is_some().then_some(id));
            self.store(id, after);
        }
        for id in &lifted {
            self.check_nesting(self.find(*id)?.location.parent, self.height(*id))?;
        }
        lifted.into_iter().try_for_each(|id| self.attach(id))
    }

    fn store(&mut self, id: ItemId, after: Option<Item>) {
        let before = self.nodes.get_mut(id);
        self.stock
            .update(before.as_ref().map(|node| &node.item), after.as_ref());
        match (before, after) {
            (Some(node), Some(item)) if node.item.definition() == item.definition() => {
                node.item = item;
            }
            (_, Some(item)) => self.nodes.insert(item),
            (_, None) => self.nodes.remove(id),
        }
    }

    fn attach(&mut self, id: ItemId) -> Result<(), Refusal> {
        let item = self.find(id)?.clone();
        let footprint = self.footprint(item.definition(), &item.location);
        let parent = self.holder_mut(item.location.parent);
        parent.ok_or(Refusal::NotFound)?.insert(&item, footprint)?;
        self.open_corners.extend(self.open_corner(&item));
        let weight = self.set_attached(id, true);
        self.reweigh(item.location.parent, |total| *total += weight);
        self.review(id);
        self.review(item.location.parent);
        Ok(())
    }

    fn detach(&mut self, id: ItemId) {
        let Some(node) = self.nodes.get(id).filter(|node| node.attached) else {
            return;
        };
        let item = node.item.clone();
        let footprint = self.footprint(item.definition(), &item.location);
        if let Some(parent) = self.holder_mut(item.location.parent) {
            parent.remove(&item, footprint);
        }
        if let Some(corner) = self.open_corner(&item) {
            self.open_corners.remove(&corner);
        }
        let weight = self.set_attached(id, false);
        self.reweigh(item.location.parent, |total| *total -= weight);
        self.review(item.location.parent);
    }

    /// Tells the stock what is inside an item that can hold others.
    fn review(&mut self, id: ItemId) {
        let Some(node) = self
            .nodes
            .get(id)
            .filter(|it| it.item.definition().can_hold())
        else {
            return;
        };
        let inside = Inside {
            is_spare: self.is_spendable(&node.item),
            has_free_cell: (self.grids(id).iter()).any(|grid| grid.filled() < grid.size().cells()),
        };
        self.stock.note_inside(&node.item, &inside);
    }

    /// Gives the weight that the item's parents gain or lose by it.
    fn set_attached(&mut self, id: ItemId, attached: bool) -> Weight {
        self.nodes.get_mut(id).map_or(Weight::ZERO, |node| {
            node.attached = attached;
            let contents = node.holder.as_ref().map_or(Weight::ZERO, |h| h.weight);
            node.item.own_weight() + contents
        })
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

    fn holder_mut(&mut self, id: ItemId) -> Option<&mut Holder> {
        match id {
            ItemId::ROOT => Some(&mut self.root),
            _ => self.nodes.get_mut(id)?.holder.as_deref_mut(),
        }
    }
}
