//! The ledger's own tables of what crafting makes and destroys, and of what things cost.
//!
//! Goods have no data, so each kind is one lot. All coins are one lot too, by their value, and ash
//! counts as the coal that it was. A vendor's account has its earnings, and lacks the goods that it has
//! sold, so a purchase moves units and makes none.

use std::sync::LazyLock;

use ns_backpack_core::*;

use super::contents::Lot;
use super::world::World;
use crate::common::*;
use crate::stage::Deal;

const MONEY: Lot = -1;
const WOOD: Lot = -2;
const PLANKS: Lot = -3;
const BUCKETS: Lot = -4;
const ORES: Lot = -5;
const INGOTS: Lot = -6;
const COALS: Lot = -7;

/// A definition's id, its lot, and its value.
const GOODS: [(&str, Lot, u64); 9] = [
    ("penny", MONEY, 1),
    ("crown", MONEY, 5),
    ("oak", WOOD, 3),
    ("plank", PLANKS, 4),
    ("bucket", BUCKETS, 1),
    ("ore", ORES, 6),
    ("ingot", INGOTS, 15),
    ("coal", COALS, 1),
    ("ash", COALS, 0),
];

/// A recipe's id, the lot that it takes two units of, and the lot that it makes one of.
const RECIPES: [(&str, Lot, Lot); 3] = [
    ("plank", WOOD, PLANKS),
    ("bucket", PLANKS, BUCKETS),
    ("ingot", ORES, INGOTS),
];

/// The goods, which name the offer, their price in money and in planks, and their stock.
pub const OFFERS: [(&LazyLock<Definition>, u64, u64, u64); 3] =
    [(&ORE, 7, 0, 30), (&OAK, 4, 0, 4), (&INGOT, 3, 1, 10)];
const PURSE: u64 = 12;

/// What must come of the events, with how often at least.
pub const OUTCOMES: [(&str, u64); 13] = [
    ("a craft by hand", 40),
    ("a craft from a chest", 15),
    ("a craft on a grid", 40),
    ("a station makes an ingot", 40),
    ("a station catches up after a load", 3),
    ("an offer is bought", 30),
    ("an item is bought back", 5),
    ("an item is sold", 30),
    ("a trade is completed", 30),
    ("a trade ends with a death", 5),
    ("a trade ends with a connection or a body", 30),
    ("the server crashes in a trade", 2),
    ("the server crashes in mid-craft", 2),
];

/// The lot of a kind of goods, and what one unit adds to it.
pub fn lot_of_goods(id: &str) -> Option<(Lot, i64)> {
    let (_, lot, value) = GOODS.iter().find(|it| it.0 == id)?;
    Some((*lot, if *lot == MONEY { *value as i64 } else { 1 }))
}

pub fn vendor_settings() -> VendorSettings {
    let offer = |(goods, price, planks, stock): (&LazyLock<Definition>, _, _, _)| {
        let costs = Vec::from_iter((planks > 0).then(|| some(&PLANK, planks)));
        Offer {
            stock: Some(stock),
            ..Offer::new(recipe(&goods.id, &costs, &[(goods, 1)]), Some(price))
        }
    };
    VendorSettings {
        offers: OFFERS.map(offer).into(),
        purse: Some(PURSE),
        ..shop()
    }
}

/// What a vendor has gained and lost, beside what lies in it.
pub fn vendor_account(vendor: &Vendor) -> Vec<(Lot, i64)> {
    let mut account = vec![(MONEY, vendor.money().unwrap() as i64 - PURSE as i64)];
    for (offer, (goods, _, planks, stock)) in vendor.settings().offers.iter().zip(OFFERS) {
        let sold = (stock - vendor.stock_left(offer, &Customer::default()).unwrap()) as i64;
        account.extend([
            (lot_of_goods(&goods.id).unwrap().0, -sold),
            (PLANKS, sold * planks as i64),
        ]);
    }
    account
}

impl World {
    /// Declares what the server has announced as crafted, and checks each price.
    pub fn note_deals(&mut self) {
        let value = |id: &str| GOODS.iter().find(|it| it.0 == id).unwrap().2;
        for deal in self.stage.server().take_deals() {
            self.trace(format_args!("  {deal:?}"));
            let what = match deal {
                Deal::Crafted(id, times, changed) => {
                    self.declare_craft(&id, times as i64);
                    let what = match (&*id, changed.len()) {
                        ("bucket", _) => "a craft on a grid",
                        (_, 1) => "a craft by hand",
                        _ => "a craft from a chest",
                    };
                    self.ledger.declare_together(changed);
                    what
                }
                Deal::Smelted(id) => {
                    self.declare_craft(&id, 1);
                    "a station makes an ingot"
                }
                Deal::BoughtOffer(id, times, price) => {
                    assert_eq!(
                        price,
                        OFFERS.iter().find(|it| it.0.id == id).unwrap().1 * times
                    );
                    "an offer is bought"
                }
                Deal::BoughtItem(id, units, price) => {
                    assert_eq!(price, value(&id) * units);
                    "an item is bought back"
                }
                Deal::Sold(id, units, price) => {
                    assert_eq!(price, value(&id) * units / 2);
                    "an item is sold"
                }
            };
            self.count(what);
        }
        for event in self.stage.server().take_trade_events() {
            match event {
                TradeEvent::Ended(Outcome::OK) => self.count("a trade is completed"),
                TradeEvent::Ended(it) if it == Refusal::NoAccess.into() => {
                    self.count("a trade ends with a death")
                }
                TradeEvent::Ended(it) if it == Refusal::Disconnected.into() => {
                    self.count("a trade ends with a connection or a body")
                }
                _ => {}
            }
        }
    }

    fn declare_craft(&mut self, id: &str, times: i64) {
        let (_, taken, made) = RECIPES.iter().find(|it| it.0 == id).unwrap();
        self.ledger.declare(*taken, -2 * times);
        self.ledger.declare(*made, times);
    }

    pub fn note_crash(&mut self) {
        let agents = self.stage.server().peer.agents.borrow().clone();
        if agents
            .values()
            .filter_map(Agent::trader)
            .any(|it| it.view().trade.is_some())
        {
            self.count("the server crashes in a trade");
        }
        if self.station().is_some_and(|it| it.is_working()) {
            self.count("the server crashes in mid-craft");
        }
    }

    pub fn station(&self) -> Option<Station> {
        self.stage.server().peer.find(FURNACE)?.station()
    }
}

/// There is one of each, since a clock wakes those that are due together in no fixed order.
pub const FURNACE: &str = "level0/furnace";
pub const SHOP: &str = "level1/shop";
