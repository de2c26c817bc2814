//! Spending and moving many items at once.

use rustc_hash::FxHashSet;

use super::placement::Scope;
use crate::commit::{Inventory, Portion};
use crate::item::{Filter, Item, ItemId};
use crate::refusal::{Refusal, require};
use crate::tree::Tree;

/// Whether a bulk transfer passes over what is pinned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pins {
    Heeded,
    Ignored,
}

impl Tree {
    /// [`find_where`](Self::find_where) in the order of spending: pinned items last, and before that
    /// the plain ones first, the least fresh or most worn first, and the outermost first.
    pub fn spending_order(&self, filter: &Filter, now: f64) -> Vec<&Item> {
        let mut stacks = self.find_where(filter);
        stacks.sort_by_cached_key(|it| it.stack.spending_rank(now));
        stacks
    }

    fn holds_pinned(&self, item: &Item) -> bool {
        self.contents(item.id).iter().any(|it| it.stack.is_pinned())
    }
}

impl Inventory {
    /// Destroys `units` of what [`Tree::count_where`] counts, in the
    /// [order of spending](Tree::spending_order), or nothing if there are too few.
    pub fn consume_where(&self, filter: &Filter, units: u64) -> Result<(), Refusal> {
        let ids = |tree: &Tree| {
            tree.spending_order(filter, self.now())
                .iter()
                .map(|it| it.id)
                .collect()
        };
        self.change(|| self.spend(units, None, ids))
    }

    /// Moves what it can to where [`add`](Self::add) would put it, and passes over what is pinned.
    /// Of a container that cannot go, the contents do. With `only_matching` it moves only loose,
    /// empty items of the kinds that `target` has. Gives how many units moved, not counting what
    /// went along inside, and refuses only if something could have moved and nothing did.
    pub fn transfer_all(&self, target: &Self, only_matching: bool) -> Result<u64, Refusal> {
        self.transfer_all_but(target, only_matching, Pins::Heeded, &|_| Ok(()))
    }

    /// Also passes over the items that `check` refuses. It is asked about their contents in turn.
    pub(crate) fn transfer_all_but(
        &self,
        target: &Self,
        only_matching: bool,
        pins: Pins,
        check: &dyn Fn(ItemId) -> Result<(), Refusal>,
    ) -> Result<u64, Refusal> {
        target.check_writable()?;
        require(self != target, Refusal::Invalid)?;
        self.change(|| {
            let kinds: FxHashSet<_> = target
                .tree()
                .unordered_items()
                .filter(|it| !target.is_hidden(it.id))
                .map(|it| it.definition().clone())
                .collect();
            let ids =
                |items: Vec<&Item>| items.into_iter().rev().map(|it| it.id).collect::<Vec<_>>();
            let (mut todo, mut moved, mut first_refusal) =
                (ids(self.tree().children(ItemId::ROOT)), 0, None);
            while let Some(id) = todo.pop() {
                // Before any look at it, or the answer would tell whether it is of a wanted kind.
                if self.is_hidden(id) {
                    first_refusal = first_refusal.or(Some(Refusal::NotSearched));
                    continue;
                }
                let tree = self.tree();
                let Some(item) = tree
                    .item(id)
                    .filter(|it| pins == Pins::Ignored || !it.stack.is_pinned())
                    .cloned()
                else {
                    continue;
                };
                let is_wanted = match only_matching {
                    true => tree.is_spendable(&item) && kinds.contains(item.definition()),
                    false => pins == Pins::Ignored || !tree.holds_pinned(&item),
                };
                drop(tree);
                let transfer = || {
                    check(id)?;
                    self.check_requested(&Portion::of(self, &item), None)?;
                    self.transfer(id, None, target)
                };
                match is_wanted.then(transfer) {
                    Some(Ok(units)) => moved += units,
                    refused => {
                        first_refusal = first_refusal.or(refused.and_then(Result::err));
                        let tree = self.tree();
                        // A gun is not stripped of its parts.
                        let is_loose = |it: &&Item| it.location.spot().is_some();
                        todo.extend(ids(tree
                            .children(id)
                            .into_iter()
                            .filter(is_loose)
                            .collect()));
                    }
                }
            }
            first_refusal.filter(|_| moved == 0).map_or(Ok(moved), Err)
        })
    }

    /// Moves the containers that are [kept on death](Tree::kept_on_death) to the next body, all or
    /// none. Each goes to its old place if that is free. No veto or weight limit stops them.
    pub fn transfer_kept(&self, target: &Self) -> Result<(), Refusal> {
        target.check_writable()?;
        require(self != target, Refusal::Invalid)?;
        self.change(|| {
            let kept: Vec<_> = self.tree().kept_on_death().into_iter().cloned().collect();
            kept.iter().try_for_each(|item| {
                let old_place = Some(&item.location).filter(|it| it.parent.is_root());
                let scopes = [Scope::Within(ItemId::ROOT), Scope::Tree];
                target.rehouse(self, item.id, old_place, scopes);
                require(self.tree().item(item.id).is_none(), Refusal::NoRoom)
            })
        })
    }
}
