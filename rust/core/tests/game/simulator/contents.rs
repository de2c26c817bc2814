//! What the ledger compares of an inventory or a save.

use std::collections::BTreeMap;

use ns_backpack_core::*;

use crate::common::*;
use crate::stage::SLOTS;

/// Units that were made together. Each has its lot in its data, wherever it goes.
pub type Lot = i64;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contents {
    pub units: BTreeMap<Lot, i64>,
    added_slots: i64,
}

/// A lot's definition and data.
pub fn goods(lot: Lot) -> (&'static Definition, Data) {
    let kinds = [&*COIN, &*NAIL, &*GEM, &*ROUND, &*TRACER];
    (kinds[lot as usize % kinds.len()], data("lot", lot))
}

/// `None` for an item that has no id, which no save has.
pub fn lot_of(item: &Item) -> Option<Lot> {
    match item.stack.state.data.entries().0.first()? {
        (_, Value::Int(lot)) => Some(*lot),
        _ => None,
    }
}

impl Contents {
    pub fn of(inventories: &[Inventory]) -> Self {
        let mut contents = Self::default();
        for inventory in inventories {
            let tree = inventory.tree();
            contents.added_slots += (tree.layout().slots.count() as i64 - SLOTS).max(0);
            for item in tree.items() {
                if let Some(lot) = lot_of(item) {
                    *contents.units.entry(lot).or_default() += item.quantity().units() as i64;
                }
            }
        }
        contents
    }

    pub fn of_save(text: &SaveText) -> Self {
        thread_local!(static CATALOG: Box<dyn Catalog> = Box::new(catalog()));
        let Some(text) = text else {
            return Self::default();
        };
        let inventory = Inventory::new(list(SLOTS));
        CATALOG.with(|catalog| inventory.deserialize(text, &**catalog).unwrap());
        Self::of(&[inventory])
    }

    /// The units that each lot has gained since `before`, or lost.
    pub fn gains(&self, before: &Self) -> BTreeMap<Lot, i64> {
        let mut gains = self.units.clone();
        for (lot, units) in &before.units {
            *gains.entry(*lot).or_default() -= units;
        }
        gains.retain(|_, units| *units != 0);
        gains
    }
}
