//! Questions about the items that match a filter, and about stats.

use super::Tree;
use crate::item::{Definition, Filter, Item, ItemId, Location, Modifier, Name, StatSum};

impl Tree {
    /// The stacks that match and that [`count`](Self::count) would count, the outermost first.
    pub fn find_where(&self, filter: &Filter) -> Vec<&Item> {
        let stacks = self.stacks_of_kinds(|it| filter.matches_kind(it));
        let mut found: Vec<_> = stacks
            .filter(|it| self.is_spendable(it) && filter.matches(&it.stack))
            .collect();
        found.sort_by_cached_key(|item| self.search_order(item));
        found
    }

    /// In no particular order.
    pub(crate) fn stacks_of_kinds(
        &self,
        is_wanted: impl Fn(&Definition) -> bool,
    ) -> impl Iterator<Item = &Item> {
        let kinds = self.index.definitions().filter(move |it| is_wanted(it));
        kinds.flat_map(|definition| self.stacks(definition))
    }

    /// What lies directly on one grid, in no particular order.
    pub(crate) fn on_one_grid(&self, parent: ItemId, grid: u16) -> impl Iterator<Item = &Item> {
        (self.unordered_children(parent)).filter(move |it| it.location.is_on_grid(parent, grid))
    }

    /// The units of [`find_where`](Self::find_where).
    pub fn count_where(&self, filter: &Filter) -> u64 {
        if !filter.data.is_empty() {
            return self
                .find_where(filter)
                .iter()
                .map(|it| it.quantity().units())
                .sum();
        }
        let kinds = self
            .index
            .definitions()
            .filter(|it| filter.matches_kind(it));
        kinds.map(|definition| self.count(definition)).sum()
    }

    /// The parts that are mounted on an item, and on those.
    pub fn parts(&self, id: ItemId) -> Vec<&Item> {
        let parts = self.mounted(id).filter(|it| it.definition().is_part());
        parts
            .flat_map(|part| [part].into_iter().chain(self.parts(part.id)))
            .collect()
    }

    /// The item in a named slot that takes up `location` as well.
    pub fn blocker_of(&self, location: &Location) -> Option<&Item> {
        let slot = location.slot()?;
        let mut others = self
            .mounted(location.parent)
            .filter(|it| it.location != *location);
        others.find(|it| it.definition().abilities().blocks.contains(slot))
    }

    /// (base + flat modifiers) × (1 + percentages), from the item's affixes and parts.
    pub fn stat(&self, item: &Item, stat: &str) -> f64 {
        self.stat_sum(item, stat).value()
    }

    fn stat_sum(&self, item: &Item, stat: &str) -> StatSum {
        let mut sum = item.stack.stat_sum(stat);
        self.for_each_part_modifier(item.id, &mut |modifier| sum.add(stat, [modifier]));
        sum
    }

    /// Visits what the parts of `host`, at any depth, do to its stats.
    pub fn for_each_part_modifier(&self, host: ItemId, visit: &mut impl FnMut(&Modifier)) {
        for part in self.mounted(host).filter(|it| it.definition().is_part()) {
            part.stack.modifiers().for_each(&mut *visit);
            self.for_each_part_modifier(part.id, visit);
        }
    }

    /// The total of a stat over what is worn. The worn items' own modifiers apply to that total,
    /// and so do the percentages of an affix whose item has none of that stat.
    pub fn worn_stat(&self, stat: &Name) -> f64 {
        /// A script may ask for any number of names.
        const MOST_REMEMBERED: usize = 256;
        let totals = self.worn_stats.get_or_init(Box::default);
        if let Some(known) = totals.borrow().get(stat) {
            return *known;
        }
        let mut sum = StatSum::default();
        for worn in self.mounted(ItemId::ROOT) {
            let own = self.stat_sum(worn, stat);
            worn.stack.add_to_wearer(stat, own, &mut sum);
        }
        let mut known = totals.borrow_mut();
        if known.len() < MOST_REMEMBERED {
            known.insert(stat.clone(), sum.value());
        }
        sum.value()
    }

    /// Whether `id` is, or is somewhere in or on, a container that is kept on death.
    pub fn is_kept_on_death(&self, id: ItemId) -> bool {
        self.has_abilities()
            && self
                .ancestors(id)
                .any(|it| it.definition().abilities().is_kept_on_death)
    }

    /// The outermost containers that are kept on death.
    pub fn kept_on_death(&self) -> Vec<&Item> {
        let mut kept: Vec<_> = self
            .stacks_of_kinds(|it| it.abilities().is_kept_on_death)
            .filter(|it| !self.is_kept_on_death(it.location.parent))
            .collect();
        kept.sort_by_cached_key(|item| self.search_order(item));
        kept
    }
}
