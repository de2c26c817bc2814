//! Pinning, folding, wearing out and repairing an item where it is.

use super::replacing::Replacement;
use crate::commit::{self, Inventory};
use crate::item::{AffixRoll, Item, ItemId, Name};
use crate::refusal::{Refusal, require};
use crate::tree::{Edit, Leftovers, Tree};

impl Tree {
    /// What folding an item folds: the item itself if it can, and else those of its parts that can.
    pub fn foldable(&self, id: ItemId) -> Vec<&Item> {
        let can_fold = |item: &&Item| item.definition().abilities().fold_shrink.is_some();
        match self.item(id).filter(can_fold) {
            Some(item) => vec![item],
            None => self
                .item(id)
                .into_iter()
                .flat_map(|_| self.parts(id))
                .filter(can_fold)
                .collect(),
        }
    }
}

impl Inventory {
    /// Sorting and bulk transfers leave a pinned item alone. The pin comes off when the item goes to
    /// another inventory.
    pub fn set_pinned(&self, id: ItemId, is_pinned: bool) -> Result<(), Refusal> {
        self.change(|| {
            let mut item = self.tree().find(id)?.clone();
            item.stack.state.change(|it| it.is_pinned = is_pinned);
            self.put(item)
        })
    }

    /// Folds or unfolds what is [`foldable`](Tree::foldable). An item that no longer fits shifts or
    /// turns where it lies, or else this is `NoRoom`.
    pub fn set_folded(&self, id: ItemId, is_folded: bool) -> Result<(), Refusal> {
        self.change(|| commit::write_checked(self, self.plan_fold(id, is_folded)?))
    }

    /// What [`set_folded`](Self::set_folded) would answer where this inventory can change.
    pub fn check_fold(&self, id: ItemId, is_folded: bool) -> Result<(), Refusal> {
        self.complete(&mut self.plan_fold(id, is_folded)?)
    }

    fn plan_fold(&self, id: ItemId, is_folded: bool) -> Result<Edit, Refusal> {
        let (tree, mut edit) = (self.tree(), Edit::default());
        tree.find(id)?;
        for mut item in tree.foldable(id).into_iter().cloned() {
            item.stack.state.change(|it| it.is_folded = is_folded);
            edit.put(item);
        }
        require(!edit.items.is_empty(), Refusal::Invalid).and(Ok(edit))
    }

    /// Takes `amount` off an item's durability. At 0 it breaks: it becomes what its definition says,
    /// and what was in it goes wherever there is room, or else to the overflow list.
    pub fn wear(&self, id: ItemId, amount: f64) -> Result<(), Refusal> {
        self.change(|| {
            require(amount >= 0.0, Refusal::Invalid)?;
            if self.add_durability(id, -amount)? > 0.0 {
                return Ok(());
            }
            let item = self.tree().find(id)?.clone();
            let durability = item.definition().abilities().durability.as_ref();
            let replacement =
                Replacement::at_end_of(durability.ok_or(Refusal::Invalid)?, self.now());
            // A world item has nowhere to spill to. It stays at 0, and breaks when it is next worn.
            let _ = commit::atomically(|| {
                let mut leftovers = Leftovers::default();
                self.replace_item(&item, &replacement, &mut leftovers)?;
                self.keep_leftovers(leftovers)
            });
            Ok(())
        })
    }

    /// Gives an item `amount` of its durability back, up to that of a new one.
    pub fn repair(&self, id: ItemId, amount: f64) -> Result<(), Refusal> {
        self.change(|| {
            require(amount >= 0.0, Refusal::Invalid)?;
            self.add_durability(id, amount).map(drop)
        })
    }

    fn add_durability(&self, id: ItemId, amount: f64) -> Result<f64, Refusal> {
        /// Ten times 0.1 must wear out a durability of 1.
        const ROUNDING: f64 = 1e-9;
        let mut item = self.tree().find(id)?.clone();
        let most = item
            .definition()
            .abilities()
            .durability
            .as_ref()
            .ok_or(Refusal::Invalid)?
            .length
            .get();
        let left = item.stack.durability().unwrap_or(most) + amount;
        let left = if left < most * ROUNDING { 0.0 } else { left };
        item.stack
            .state
            .change(|it| it.durability = (left < most).then(|| left.into()));
        self.put(item).and(Ok(left))
    }

    /// Gives an item a rarity and new affixes, in place of those that it has.
    pub fn roll_affixes(
        &self,
        id: ItemId,
        rarity: Option<Name>,
        roll: &AffixRoll,
        seed: u64,
    ) -> Result<(), Refusal> {
        self.change(|| {
            let mut item = self.tree().find(id)?.clone();
            let affixes = roll.roll(&item.stack, &mut fastrand::Rng::with_seed(seed));
            item.stack
                .state
                .change(|it| (it.rarity, it.affixes) = (rarity, affixes));
            self.put(item)
        })
    }
}
