//! Accounts for every unit and every id on the server.

use std::collections::{BTreeMap, BTreeSet};

use ns_backpack_core::*;

use super::sight::{View, full_view, outward_view};
use crate::common::{Audit, family, waiting_units};
use crate::harness::*;

pub struct Page {
    pub full: View,
    pub outward: View,
    overflow: Overflow,
}

#[derive(Default)]
pub struct Ledger {
    /// Each of the server's inventories, as it was after the last step.
    pub pages: BTreeMap<Name, Page>,
    ids: BTreeSet<ItemId>,
    uids: BTreeSet<Uid>,
    /// By [`family`]: the units that exist, less those that the game has said should.
    surplus: BTreeMap<Name, i64>,
}

impl Ledger {
    /// The game has made these units, or with a negative number destroyed them.
    pub fn expect(&mut self, definition: &Definition, units: i64) {
        *self.surplus.entry(family(&definition.id)).or_default() -= units;
    }

    /// The game is about to destroy all that is in an inventory.
    pub fn write_off(&mut self, name: &str) {
        for item in &self.pages[name].full.clone().1 {
            self.book(item, 1);
        }
        self.book_waiting(&self.pages[name].overflow.clone(), 1);
    }

    fn book_waiting(&mut self, overflow: &Overflow, sign: i64) {
        for (id, units) in waiting_units(overflow) {
            *self.surplus.entry(family(id)).or_default() += sign * units;
        }
    }

    fn book(&mut self, item: &Item, sign: i64) {
        for stack in item.rounds().runs().iter().chain([&item.stack]) {
            self.expect(&stack.definition, -sign * i64::from(stack.quantity.get()));
        }
    }

    /// Reads the inventories that a step has touched. No item may be made, lost or doubled.
    pub fn update(&mut self, server: &Peer, touched: &BTreeSet<Name>) {
        for name in touched {
            let old = self.pages.remove(name);
            for item in old.iter().flat_map(|page| &page.full.1) {
                self.ids.remove(&item.id);
                item.uid.map(|uid| self.uids.remove(&uid));
                self.book(item, -1);
            }
            old.iter()
                .for_each(|page| self.book_waiting(&page.overflow, -1));
        }
        for (name, inventory) in touched.iter().filter_map(|it| Some((it, server.find(it)?))) {
            let full = full_view(&inventory);
            for item in &full.1 {
                assert!(self.ids.insert(item.id), "{item:?} exists twice");
                assert!(
                    item.uid.is_none_or(|uid| self.uids.insert(uid)),
                    "{item:?} shares its uid"
                );
                self.book(item, 1);
            }
            Audit::new(&full.0, &full.1).check(server.clock().time());
            let overflow = inventory.tree().overflow().clone();
            self.book_waiting(&overflow, 1);
            let outward = outward_view(&full);
            self.pages.insert(
                name.clone(),
                Page {
                    full,
                    outward,
                    overflow,
                },
            );
        }
        let is_balanced = self.surplus.values().all(|surplus| *surplus == 0);
        assert!(is_balanced, "units were made or lost: {:?}", self.surplus);
    }

    /// No inventory has changed without saying so.
    pub fn audit(&self, server: &Peer) {
        assert!(self.pages.keys().eq(&server.names()));
        for (name, page) in &self.pages {
            assert_eq!(full_view(&server.inventory(name)), page.full, "{name}");
        }
    }
}
