//! Removing, spending and rewriting items where they are.

use crate::commit::{self, Inventory, Portion};
use crate::item::{Data, Definition, Item, ItemId, Quantity};
use crate::refusal::{Refusal, require};
use crate::tree::{Edit, Tree};

impl Inventory {
    /// Destroys an item with its contents.
    pub fn remove(&self, id: ItemId) -> Result<(), Refusal> {
        self.change(|| self.destroy(&Portion::take(self, id, None)?))
    }

    /// Destroys `units` of one stack, or nothing if it has too few.
    pub fn remove_quantity(&self, id: ItemId, units: u64) -> Result<(), Refusal> {
        self.change(|| self.destroy(&Portion::take(self, id, Some(units))?))
    }

    /// Makes or destroys units of one stack, which cannot grow past its `max_stack`.
    pub fn set_quantity(&self, id: ItemId, units: u64) -> Result<(), Refusal> {
        self.change(|| {
            let item = self.tree().find(id)?.clone();
            let quantity = Quantity::new(units).ok_or(Refusal::Invalid)?;
            let most = item.definition().max_stack.max(item.quantity());
            require(quantity <= most, Refusal::NoRoom)?;
            self.rewrite(item.with_quantity(quantity))
        })
    }

    /// Replaces an item's data.
    pub fn set_data(&self, id: ItemId, data: Data) -> Result<(), Refusal> {
        self.change(|| {
            let mut item = self.tree().find(id)?.clone();
            item.stack.state.data = data;
            self.put(item)
        })
    }

    /// Replaces the inventory's [own data](crate::Tree::own_data).
    pub fn set_own_data(&self, data: Data) -> Result<(), Refusal> {
        self.change_own_state(|state| state.data = data)
    }

    /// Destroys `units` of what [`Tree::count`](crate::Tree::count) counts, the outermost first,
    /// or nothing if there are too few.
    pub fn consume(&self, definition: &Definition, units: u64) -> Result<(), Refusal> {
        self.change(|| {
            let tree = self.tree();
            require(tree.count(definition) >= units, Refusal::NotFound)?;
            let first = tree.stacks(definition).next();
            let first = first.filter(|it| it.location.numbered_spot().is_some());
            let first = first.map(|stack| stack.id);
            drop(tree);
            self.spend(units, first, |tree| {
                let mut stacks: Vec<_> = tree.stacks(definition).collect();
                stacks.sort_by_cached_key(|stack| tree.search_order(stack));
                stacks.into_iter().map(|stack| stack.id).collect()
            })
        })
    }

    /// Takes `units` from the `listed` stacks in turn, and passes over those that are not spendable
    /// or may not leave. They are not listed at all if the `first` of them has enough.
    pub(super) fn spend(
        &self,
        units: u64,
        first: Option<ItemId>,
        listed: impl FnOnce(&Tree) -> Vec<ItemId>,
    ) -> Result<(), Refusal> {
        require(units > 0, Refusal::Invalid)?;
        let is_spendable = |id: &ItemId| {
            let tree = self.tree();
            tree.item(*id).is_some_and(|item| tree.is_spendable(item))
        };
        let enough = first
            .filter(is_spendable)
            .and_then(|id| Portion::take(self, id, Some(units)).ok());
        if enough.is_some_and(|portion| self.destroy(&portion).is_ok()) {
            return Ok(());
        }
        let mut stacks = listed(&self.tree());
        stacks.retain(is_spendable);
        let (mut left, mut shortage) = (units, Refusal::NotFound);
        for id in stacks {
            let mut portion = Portion::take(self, id, None)?;
            let Some(taken) = portion.stack.quantity.at_most(left) else {
                break;
            };
            portion.stack.quantity = taken;
            match self.destroy(&portion) {
                Ok(()) => left -= taken.units(),
                Err(refusal) => shortage = refusal,
            }
        }
        require(left == 0, shortage)
    }

    /// Gives an item a new quantity, if the units that this adds may enter or those that it
    /// removes may leave.
    pub(super) fn rewrite(&self, item: Item) -> Result<(), Refusal> {
        let old = self.tree().find(item.id)?.clone();
        if let Some(added) = item.quantity().less(old.quantity()) {
            let portion = Portion::new(item.stack.with_quantity(added));
            self.check_admission(&portion, &item.location, None)?;
        } else if item.quantity() < old.quantity() {
            self.check_leave(&old)?;
        }
        self.put(item)
    }

    /// Writes one item that has been checked.
    pub(crate) fn put(&self, item: Item) -> Result<(), Refusal> {
        let mut edit = Edit::default();
        edit.put(item);
        commit::write_checked(self, edit)
    }
}
