//! What the ledger compares of an inventory or a save.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use ns_backpack_core::*;
use rustc_hash::FxHashMap;

use super::market::{lot_of_goods, vendor_account, vendor_settings};
use crate::common::*;
use crate::stage::SLOTS;

const MOST_REMEMBERED: usize = 2_000;

/// Units that were made together. Each has its lot in its data, wherever it goes. Those under 0 are
/// the goods of the [market](super::market).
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

/// An item's lot, and what it adds to that.
pub fn lot_of(item: &Item) -> Option<(Lot, i64)> {
    // Every item is counted after every step, and decoding its data would take a quarter of a run.
    thread_local!(static DECODED: RefCell<FxHashMap<ItemId, (Data, Option<Lot>)>> = RefCell::default());
    let data = &item.stack.state.data;
    let lot = DECODED.with_borrow_mut(|decoded| {
        if decoded.len() == MOST_REMEMBERED {
            decoded.clear();
        }
        let known = decoded.entry(item.id).or_default();
        if known.0 != *data {
            *known = (data.clone(), lot_in(data));
        }
        known.1
    });
    units_of_lot(&item.definition().id, lot, item.quantity())
}

/// `None` for a secure case, and for an item that has no id, which no save has.
pub fn units_of(definition: &str, data: &Data, quantity: Quantity) -> Option<(Lot, i64)> {
    units_of_lot(definition, lot_in(data), quantity)
}

fn lot_in(data: &Data) -> Option<Lot> {
    match data.entries().0.first() {
        Some((_, Value::Int(lot))) => Some(*lot),
        _ => None,
    }
}

fn units_of_lot(definition: &str, lot: Option<Lot>, quantity: Quantity) -> Option<(Lot, i64)> {
    let (lot, each) = match lot {
        Some(lot) => (lot, 1),
        None => lot_of_goods(definition)?,
    };
    Some((lot, each * quantity.units() as i64))
}

impl Contents {
    pub fn of(inventories: &[Inventory]) -> Self {
        let mut contents = Self::placed_in(inventories);
        for inventory in inventories {
            let tree = inventory.tree();
            for (item, _) in tree.overflow().iter() {
                contents.add(units_of(item.definition, item.data, item.quantity));
            }
        }
        contents
    }

    /// What is in its secure cases, and so all that its owner's death may leave.
    pub fn kept_of(inventory: &Inventory) -> Self {
        let (mut contents, tree) = (Self::default(), inventory.tree());
        for item in tree
            .items()
            .into_iter()
            .filter(|it| !it.location.parent.is_root())
        {
            contents.add(lot_of(item));
        }
        for (item, _) in tree.overflow().iter() {
            contents.add(units_of(item.definition, item.data, item.quantity));
        }
        contents
    }

    fn add(&mut self, lots: impl IntoIterator<Item = (Lot, i64)>) {
        for (lot, units) in lots {
            let sum = self.units.entry(lot).or_default();
            *sum += units;
            if *sum == 0 {
                self.units.remove(&lot);
            }
        }
    }

    /// Without the overflow list, where a corpse has what belongs to the next body.
    pub fn placed_in(inventories: &[Inventory]) -> Self {
        let mut contents = Self::default();
        for inventory in inventories {
            let tree = inventory.tree();
            contents.added_slots += (tree.layout().slots.count() as i64 - SLOTS).max(0);
            contents.add(inventory.vendor().iter().flat_map(vendor_account));
            for item in tree.items() {
                contents.add(lot_of(item));
            }
        }
        contents
    }

    /// Each look at a disk finds mostly the texts of the last one, which need not be parsed again.
    pub fn of_save(text: &SaveText) -> Self {
        thread_local!(static KNOWN: RefCell<HashMap<Arc<str>, Contents>> = RefCell::default());
        let Some(text) = text else {
            return Self::default();
        };
        KNOWN.with_borrow_mut(|known| {
            if known.len() == MOST_REMEMBERED {
                known.clear();
            }
            (known
                .entry(text.clone())
                .or_insert_with(|| Self::parse(text)))
            .clone()
        })
    }

    fn parse(text: &str) -> Self {
        thread_local!(static CATALOG: Box<dyn Catalog> = Box::new(catalog()));
        let inventory = Inventory::new(list(SLOTS));
        CATALOG.with(|catalog| inventory.deserialize(text, &**catalog).unwrap());
        if text.contains("vendor:") {
            Vendor::new(&inventory, vendor_settings(), Standalone).unwrap();
        }
        Self::of(&[inventory])
    }

    /// Adds `other` that many times.
    pub fn shift(&mut self, other: &Self, times: i64) {
        for (lot, units) in &other.units {
            *self.units.entry(*lot).or_default() += units * times;
        }
        self.units.retain(|_, units| *units != 0);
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
