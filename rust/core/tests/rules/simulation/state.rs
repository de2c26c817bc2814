//! A copy of all inventories, from which sums are worked out the slow way.

use std::collections::{BTreeMap, HashMap};

use ns_backpack_core::*;

use crate::common::*;

/// Units by definition, rounds included. A total of zero has no entry.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Totals(BTreeMap<Name, i64>);

impl Totals {
    pub fn add(&mut self, definition: &Definition, units: i64) {
        self.add_id(&definition.id, units);
    }

    fn add_id(&mut self, id: &Name, units: i64) {
        let total = self.0.entry(id.clone()).or_default();
        *total += units;
        if *total == 0 {
            self.0.remove(id);
        }
    }

    pub fn by_family(&self) -> Self {
        let mut families = Self::default();
        for (id, units) in &self.0 {
            families.add_id(&family(id), *units);
        }
        families
    }

    fn add_item(&mut self, item: &Item, sign: i64) {
        for stack in stacks_of(item) {
            self.add(&stack.definition, sign * i64::from(stack.quantity.get()));
        }
    }
}

pub fn stacks_of(item: &Item) -> impl Iterator<Item = &Stack> {
    item.rounds().runs().iter().chain([&item.stack])
}

/// The catalogue's weights are binary fractions, so these sums are exact.
fn own_weight(item: &Item) -> f64 {
    let weight = |it: &Stack| f64::from(it.definition.weight) * f64::from(it.quantity.get());
    stacks_of(item).map(weight).sum()
}

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    layouts: Vec<Layout>,
    overflows: Vec<Overflow>,
    /// Each item with the number of its inventory.
    pub items: BTreeMap<ItemId, (usize, Item)>,
}

impl State {
    /// Checks the invariants, and that no id is in two inventories.
    pub fn of(inventories: &[Inventory]) -> Self {
        let (mut layouts, mut items) = (Vec::new(), BTreeMap::new());
        for (owner, (layout, contents)) in inventories.iter().map(snapshot).enumerate() {
            layouts.push(layout);
            for item in contents {
                assert_eq!(items.insert(item.id, (owner, item)), None);
            }
        }
        let overflows = inventories.iter().map(|it| it.tree().overflow().clone());
        Self {
            layouts,
            overflows: overflows.collect(),
            items,
        }
    }

    pub fn inventory(&self, owner: usize) -> (&Layout, Vec<&Item>, &Overflow) {
        let owned = self.items.values().filter(|(it, _)| *it == owner);
        (
            &self.layouts[owner],
            owned.map(|(_, item)| item).collect(),
            &self.overflows[owner],
        )
    }

    /// The number of items in the overflow lists.
    pub fn waiting(&self) -> usize {
        self.overflows.iter().map(Overflow::len).sum()
    }

    pub fn totals(&self) -> Totals {
        let mut totals = Totals::default();
        for (_, item) in self.items.values() {
            totals.add_item(item, 1);
        }
        for (id, units) in self.overflows.iter().flat_map(waiting_units) {
            totals.add_id(id, units);
        }
        totals
    }

    /// The item, its parent, and so on.
    pub fn lineage(&self, id: ItemId) -> impl Iterator<Item = &Item> {
        let find = |id| self.items.get(&id).map(|(_, item)| item);
        std::iter::successors(find(id), move |item| find(item.location.parent))
    }

    /// Takes an item and everything inside it off `totals`.
    pub fn write_off(&self, id: ItemId, totals: &mut Totals) {
        for (_, item) in self.items.values() {
            if self.lineage(item.id).any(|outer| outer.id == id) {
                totals.add_item(item, -1);
            }
        }
    }

    /// The weight inside each parent that has contents.
    fn loads(&self) -> HashMap<(usize, ItemId), f64> {
        let mut loads = HashMap::new();
        for (owner, item) in self.items.values() {
            for inner in self.lineage(item.id) {
                *loads.entry((*owner, inner.location.parent)).or_default() += own_weight(item);
            }
        }
        loads
    }

    /// A load that is over its limit has not grown since `before`. Tells whether there is one.
    pub fn check_weight_limits(&self, before: &Self) -> bool {
        let (old_loads, mut is_overloaded) = (before.loads(), false);
        for ((owner, parent), load) in self.loads() {
            let limit = match self.items.get(&parent) {
                Some((_, container)) => container.definition().max_weight,
                None => self.layouts[owner].fittings.max_weight,
            };
            if limit.is_some_and(|limit| load > limit.into()) {
                let old_owner = before.items.get(&parent).map_or(owner, |(it, _)| *it);
                assert!(
                    load <= old_loads[&(old_owner, parent)],
                    "{parent:?} bears {load}"
                );
                is_overloaded = true;
            }
        }
        is_overloaded
    }

    /// The running sums of the library agree with these.
    pub fn check_sums(&self, inventories: &[Inventory]) {
        let loads = self.loads();
        let mut counts = HashMap::<_, u64>::new();
        for (owner, item) in self.items.values() {
            let load = loads.get(&(*owner, item.id));
            let weight = inventories[*owner].tree().weight(item.id);
            assert_eq!(f64::from(weight), own_weight(item) + load.unwrap_or(&0.0));
            let is_loose = item.location.slot().is_none();
            let counts_as_stock = is_loose && load.is_none() && item.rounds().is_empty();
            *counts.entry((*owner, item.definition())).or_default() +=
                item.quantity().units() * u64::from(counts_as_stock);
        }
        for ((owner, definition), count) in counts {
            assert_eq!(inventories[owner].tree().count(definition), count);
        }
    }
}
