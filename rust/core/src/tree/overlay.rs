//! A tree as it would be after an edit, so that a preview and a real change judge the same thing.

use rustc_hash::FxHashMap;

use super::growth::ShiftVeto;
use super::{Edit, Layout, Tree};
use crate::item::{Item, ItemId};
use crate::limits;
use crate::refusal::Refusal;

pub(super) struct Overlay<'a> {
    pub tree: &'a Tree,
    pub edit: &'a mut Edit,
    /// Where each id is in the edit.
    positions: FxHashMap<ItemId, usize>,
    /// The edited items by their new parent.
    children: FxHashMap<ItemId, Vec<ItemId>>,
}

impl Tree {
    /// Whether `edit` has anything to do with abilities. If not, it needs no [completing](Self::complete).
    #[inline]
    pub(crate) fn involves_abilities(&self, edit: &Edit) -> bool {
        let has_abilities = |(_, item): &(_, Option<Item>)| {
            item.as_ref().is_some_and(|it| {
                it.definition().abilities.is_some() || it.stack.has_perishable_rounds()
            })
        };
        if edit.items.iter().any(has_abilities) {
            return true;
        }
        if let Some(layout) = &edit.layout {
            let has_filters = !layout.fittings.slot_filters.is_empty();
            return self.has_abilities() || self.has_perishables() || has_filters;
        }
        // No rule reaches a plain item on the root's grids.
        let is_beyond_rules = |item: &Item| {
            item.location.parent.is_root()
                && item.location.spot().is_some()
                && !item.definition().has_places()
        };
        let is_within_reach = |(id, after): &(ItemId, Option<Item>)| {
            !(self.item(*id).into_iter().chain(after)).all(is_beyond_rules)
        };
        self.has_abilities() && edit.items.iter().any(is_within_reach)
    }

    /// Whether any place in it may refuse an item for a reason of its own.
    pub(crate) fn has_abilities(&self) -> bool {
        self.index.with_abilities > 0 || !self.layout.fittings.slot_filters.is_empty()
    }

    /// Adds to `edit` what follows from it at the game time `now`, such as a gun that grows or food
    /// that ages at another rate. Refuses it if it breaks a rule that an item brings along.
    pub(crate) fn complete(
        &self,
        edit: &mut Edit,
        now: Option<f64>,
        may_shift: ShiftVeto,
    ) -> Result<(), Refusal> {
        let mut overlay = Overlay::new(self, edit);
        overlay.drop_default_data()?;
        overlay.check_constraints()?;
        overlay.update_outlines(may_shift)?;
        if let Some(now) = now {
            overlay.update_spoil_rates(now);
        }
        Ok(())
    }
}

impl<'a> Overlay<'a> {
    pub fn new(tree: &'a Tree, edit: &'a mut Edit) -> Self {
        let positions = edit
            .items
            .iter()
            .enumerate()
            .map(|(at, (id, _))| (*id, at))
            .collect();
        let mut children = FxHashMap::<_, Vec<_>>::default();
        for item in edit.items.iter().filter_map(|(_, item)| item.as_ref()) {
            children
                .entry(item.location.parent)
                .or_default()
                .push(item.id);
        }
        Self {
            tree,
            edit,
            positions,
            children,
        }
    }

    pub fn layout(&self) -> &Layout {
        self.edit.layout.as_deref().unwrap_or(&self.tree.layout)
    }

    pub fn item(&self, id: ItemId) -> Option<&Item> {
        match self.positions.get(&id) {
            Some(at) => self.edit.items[*at].1.as_ref(),
            None => self.tree.item(id),
        }
    }

    /// The items that the edit puts.
    pub fn edited(&self) -> impl Iterator<Item = &Item> {
        self.edit.items.iter().filter_map(|(_, item)| item.as_ref())
    }

    /// Gives an item a new state, or a new place on the same parent.
    pub fn put(&mut self, item: Item) {
        match self.positions.get(&item.id) {
            Some(at) => self.edit.items[*at].1 = Some(item),
            None => {
                self.positions.insert(item.id, self.edit.items.len());
                self.children
                    .entry(item.location.parent)
                    .or_default()
                    .push(item.id);
                self.edit.put(item);
            }
        }
    }

    fn with_edited<'b>(
        &'b self,
        parent: ItemId,
        old: impl Iterator<Item = &'b Item>,
    ) -> impl Iterator<Item = &'b Item> {
        let edited = self
            .children
            .get(&parent)
            .into_iter()
            .flatten()
            .filter_map(|id| self.item(*id));
        old.filter(|item| !self.positions.contains_key(&item.id))
            .chain(edited)
    }

    pub fn children(&self, parent: ItemId) -> impl Iterator<Item = &Item> {
        self.with_edited(parent, self.tree.unordered_children(parent))
    }

    pub fn mounted(&self, parent: ItemId) -> impl Iterator<Item = &Item> {
        self.with_edited(parent, self.tree.mounted(parent))
            .filter(|it| it.location.slot().is_some())
    }

    /// `item`, its parent, and so on. It is bounded, since a bad edit can make a cycle.
    pub fn ancestors<'b>(&'b self, item: &'b Item) -> impl Iterator<Item = &'b Item> {
        std::iter::successors(Some(item), |it| self.item(it.location.parent)).take(limits::NESTING)
    }

    /// The containers that `item` is inside of. What is mounted on one is not inside it.
    pub fn containers<'b>(&'b self, item: &'b Item) -> impl Iterator<Item = &'b Item> {
        let on_grids = self
            .ancestors(item)
            .filter(|it| it.location.spot().is_some());
        on_grids.filter_map(|it| self.item(it.location.parent))
    }

    /// What `next` leads to from `first`, and on from there, without `first` itself.
    fn gather<'b, I: Iterator<Item = &'b Item>>(
        first: ItemId,
        next: impl Fn(ItemId) -> I,
    ) -> Vec<&'b Item> {
        let (mut found, mut visited): (Vec<_>, _) = (next(first).collect(), 0);
        while let Some(item) = found.get(visited).filter(|it| it.id != first) {
            found.extend(next(item.id));
            visited += 1;
        }
        found
    }

    pub fn contents(&self, id: ItemId) -> Vec<&Item> {
        Self::gather(id, |parent| self.children(parent))
    }

    /// The parts of an item, and theirs.
    pub fn parts(&self, id: ItemId) -> Vec<&Item> {
        Self::gather(id, |host| {
            self.mounted(host).filter(|it| it.definition().is_part())
        })
    }

    /// `item`, and each item that it is a part of.
    pub fn hosts<'b>(&'b self, item: &'b Item) -> impl Iterator<Item = &'b Item> {
        let host = |it: &&Item| {
            self.item(it.location.parent)
                .filter(|_| it.location.is_mount() && it.definition().is_part())
        };
        std::iter::successors(Some(item), host).take(limits::NESTING)
    }

    /// What the edit brings to a parent that it was not in before.
    pub fn has_new_parent(&self, item: &Item) -> bool {
        let is_on_grid = |it: &Item| it.location.spot().is_some();
        (self.tree.item(item.id)).is_some_and(|old| {
            old.location.parent != item.location.parent || is_on_grid(old) != is_on_grid(item)
        })
    }

    fn drop_default_data(&mut self) -> Result<(), Refusal> {
        for item in self
            .edit
            .items
            .iter_mut()
            .filter_map(|(_, item)| item.as_mut())
        {
            if self
                .tree
                .item(item.id)
                .is_none_or(|old| old.data() != item.data())
            {
                item.stack.drop_default_data()?;
            }
        }
        Ok(())
    }
}
