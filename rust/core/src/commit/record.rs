//! What a commit changed. Signals, replication patches and save marks all derive from this.

use rustc_hash::FxHashSet;

use super::{Actor, Inventory};
use crate::item::{Item, ItemId, Weight};
use crate::tree::{Edit, Layout, Overflow, OwnState, Tree};

/// An item at one moment, with what only its tree could tell then.
#[derive(Clone, Debug)]
pub struct ItemSnapshot {
    /// The item.
    pub item: Item,
    /// With its contents.
    pub weight: Weight,
    pub(super) level: usize,
}

impl ItemSnapshot {
    /// The item as it is now.
    pub fn of(tree: &Tree, id: ItemId) -> Option<Self> {
        let item = tree.item(id)?.clone();
        let contents = item.definition().has_places();
        let contents = contents.then(|| tree.contents_weight(id));
        Some(Self {
            weight: item.stack.weight() + contents.unwrap_or_default(),
            level: 1 + tree.level(item.location.parent),
            item,
        })
    }
}

pub(crate) struct ItemChange {
    pub id: ItemId,
    pub before: Option<ItemSnapshot>,
    pub after: Option<ItemSnapshot>,
}

/// A move that ended in a slot of an item.
#[derive(Clone)]
pub(crate) struct Fit {
    pub host: ItemId,
    pub part: ItemId,
    pub actor: Option<Actor>,
}

impl Fit {
    /// Whether the part is still in a slot of its host.
    pub fn holds(&self, tree: &Tree) -> bool {
        let location = tree.item(self.part).map(|part| &part.location);
        location.is_some_and(|at| at.parent == self.host && at.slot().is_some())
    }
}

/// What one commit did to one inventory.
pub(crate) struct Change {
    pub inventory: Inventory,
    /// Present if the layout changed.
    pub old_layout: Option<Box<Layout>>,
    /// Present if the overflow list changed.
    pub old_overflow: Option<Overflow>,
    /// Present if the inventory's own state changed.
    pub old_own_state: Option<OwnState>,
    pub items: Vec<ItemChange>,
    pub fits: Vec<Fit>,
    /// The host and the part of each of `fits`.
    pub(super) fitted: Vec<[ItemSnapshot; 2]>,
}

impl Change {
    /// The states that `edit` is about to overwrite.
    pub(super) fn before(inventory: &Inventory, edit: &Edit) -> Self {
        let tree = inventory.tree();
        let item = |&(id, _): &(ItemId, _)| ItemChange {
            id,
            before: ItemSnapshot::of(&tree, id),
            after: None,
        };
        Self {
            inventory: inventory.clone(),
            old_layout: (edit.layout.as_ref()).map(|_| Box::new(tree.layout().clone())),
            old_overflow: edit.overflow.as_ref().map(|_| tree.overflow().clone()),
            old_own_state: edit.own_state.as_ref().map(|_| tree.own_state().clone()),
            items: edit.items.iter().map(item).collect(),
            fits: Vec::new(),
            fitted: Vec::new(),
        }
    }

    /// Adds a later write to the same inventory, which may name an item again.
    pub(super) fn append(&mut self, later: Self) {
        self.old_layout = self.old_layout.take().or(later.old_layout);
        self.old_overflow = self.old_overflow.take().or(later.old_overflow);
        self.old_own_state = self.old_own_state.take().or(later.old_own_state);
        self.items.extend(later.items);
        self.fits.extend(later.fits);
    }

    pub(super) fn keep_first_states(&mut self) {
        if self.items.len() > 1 {
            let mut seen = FxHashSet::default();
            seen.reserve(self.items.len());
            self.items.retain(|item| seen.insert(item.id));
        }
    }

    /// Reads how things ended, drops what ended as it began, and tells whether anything is left.
    pub(super) fn settle(&mut self) -> bool {
        let tree = self.inventory.tree();
        self.old_layout.take_if(|old| **old == *tree.layout());
        self.old_overflow.take_if(|old| old == tree.overflow());
        self.old_own_state.take_if(|old| old == tree.own_state());
        self.items.retain_mut(|change| {
            change.after = ItemSnapshot::of(&tree, change.id);
            let (before, after) = (change.before.as_ref(), change.after.as_ref());
            before.map(|state| &state.item) != after.map(|state| &state.item)
        });
        if self.fits.is_empty() {
            return self.alters_state();
        }
        for fit in std::mem::take(&mut self.fits) {
            let is_repeat = self.fits.iter().any(|other| other.part == fit.part);
            let states = ItemSnapshot::of(&tree, fit.host).zip(ItemSnapshot::of(&tree, fit.part));
            if let Some(states) = states.filter(|_| fit.holds(&tree) && !is_repeat) {
                self.fits.push(fit);
                self.fitted.push(states.into());
            }
        }
        self.alters_state() || !self.fits.is_empty()
    }

    /// False if it only tells of a fit, as on a client that has the part in place already.
    pub fn alters_state(&self) -> bool {
        self.old_layout.is_some()
            || self.old_overflow.is_some()
            || self.old_own_state.is_some()
            || !self.items.is_empty()
    }
}
