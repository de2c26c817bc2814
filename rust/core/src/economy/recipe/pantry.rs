//! The items that a craft may draw on.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::Ingredient;
use crate::commit::{Inventory, Portion};
use crate::item::{Definition, Filter, Item, ItemId};
use crate::refusal::Refusal;
use crate::tree::Tree;

/// One stack that is at hand.
pub(in crate::economy) struct Supply {
    pub inventory: Inventory,
    pub item: Item,
    /// It is loose and empty.
    is_spendable: bool,
    /// What the game's vetoes say to its use, and to its leaving. Each is asked once at most.
    verdicts: [OnceCell<Result<(), Refusal>>; 2],
}

/// The stacks of some inventories at one moment, in the order in which they would be spent.
#[derive(Default)]
pub struct Pantry {
    pub(in crate::economy) supplies: Vec<Supply>,
}

impl Supply {
    fn new(source: &Inventory, tree: &Tree, item: &Item) -> Self {
        Self {
            inventory: source.clone(),
            item: item.clone(),
            is_spendable: tree.is_spendable(item),
            verdicts: Default::default(),
        }
    }

    /// Whether it can serve as an ingredient whose filter it matches. An `Err` is the game's veto.
    pub(super) fn can_serve(&self, ingredient: &Ingredient) -> Result<bool, Refusal> {
        match ingredient.uses_of(&self.item.stack) {
            Some(uses) if uses == 0 || self.item.stack.is_pinned() => Ok(false),
            _ => self.can_serve_unaltered(ingredient.is_consumed()),
        }
    }

    /// [`can_serve`](Self::can_serve) for an ingredient that leaves its durability alone.
    pub(super) fn can_serve_unaltered(&self, is_consumed: bool) -> Result<bool, Refusal> {
        let Self {
            inventory, item, ..
        } = self;
        if is_consumed && (!self.is_spendable || item.stack.is_pinned()) {
            return Ok(false);
        }
        let ask = || match is_consumed {
            true => inventory.check_taken(item),
            false => inventory.check_requested(&Portion::of(inventory, item), None),
        };
        (*self.verdicts[usize::from(is_consumed)].get_or_init(ask)).and(Ok(true))
    }
}

impl Pantry {
    /// All that these inventories have, but for mounted parts. One that is named twice counts once.
    pub fn of(sources: &[Inventory]) -> Self {
        Self::of_kinds(sources, |_| true)
    }

    /// Quick in a large inventory of which little is wanted.
    pub(crate) fn of_kinds(sources: &[Inventory], is_wanted: impl Fn(&Definition) -> bool) -> Self {
        let (mut pantry, mut seen) = (Self::default(), FxHashSet::default());
        for source in sources
            .iter()
            .filter(|it| !it.is_closed() && seen.insert(*it))
        {
            let tree = source.tree();
            let stacks = tree.stacks_of_kinds(&is_wanted);
            pantry.add(
                source,
                stacks.filter(|it| !it.location.is_mount()).collect(),
            );
        }
        pantry.sorted()
    }

    /// What lies directly on one grid.
    pub(in crate::economy) fn on_grid(source: &Inventory, parent: ItemId, grid: u16) -> Self {
        let (mut pantry, tree) = (Self::default(), source.tree());
        pantry.add(source, tree.on_one_grid(parent, grid).collect());
        pantry.sorted()
    }

    /// The first grid of `parent` in no order, which does for asking whether something could be made.
    pub(super) fn unsorted_grid(source: &Inventory, parent: ItemId) -> Self {
        let tree = source.tree();
        let lying = tree.on_one_grid(parent, 0);
        let supplies = lying.map(|item| Supply::new(source, &tree, item)).collect();
        Self { supplies }
    }

    fn add(&mut self, source: &Inventory, mut items: Vec<&Item>) {
        let tree = source.tree();
        items.sort_by_cached_key(|item| tree.search_order(item));
        (self.supplies).extend(
            items
                .into_iter()
                .map(|item| Supply::new(source, &tree, item)),
        );
    }

    fn sorted(mut self) -> Self {
        let now = self.supplies.first().map_or(0.0, |it| it.inventory.now());
        (self.supplies).sort_by_cached_key(|it| it.item.stack.spending_rank(now));
        self
    }

    /// Leaves out what a player may not touch.
    pub(crate) fn retain(&mut self, is_kept: impl Fn(&Inventory, &Item) -> bool) {
        self.supplies.retain(|it| is_kept(&it.inventory, &it.item));
    }

    /// The units that match and could be consumed.
    pub(in crate::economy) fn count_spendable(&self, filter: &Filter) -> u64 {
        let counts = |it: &&Supply| {
            filter.matches(&it.item.stack) && it.can_serve_unaltered(true) == Ok(true)
        };
        self.supplies
            .iter()
            .filter(counts)
            .map(|it| it.item.quantity().units())
            .sum()
    }

    /// All of this one is spent before any of `later`.
    pub(in crate::economy) fn followed_by(mut self, later: Self) -> Self {
        self.supplies.extend(later.supplies);
        self
    }
}
