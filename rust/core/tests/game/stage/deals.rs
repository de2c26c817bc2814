//! A machine's stations and vendors, and what it is told of crafts and sales.

use std::rc::Rc;
use std::sync::Arc;

use ns_backpack_core::*;

use super::machine::Port;
use super::{Machine, Node, SLOTS};
use crate::common::{book, furnace_layout};

/// What game code hears.
#[derive(Debug)]
pub enum Deal {
    /// A player made a recipe this often, which changed these inventories.
    Crafted(Name, u64, Vec<Inventory>),
    /// A station made a recipe once.
    Smelted(Name),
    /// Each has the id of an offer or of a definition, the units and the price.
    BoughtOffer(Name, u64, u64),
    BoughtItem(Name, u64, u64),
    Sold(Name, u64, u64),
}

struct DealListener(Rc<Port>);

impl StationHost for DealListener {
    fn recipes(&self) -> Arc<RecipeBook> {
        book()
    }

    fn crafted(&self, recipe: &Recipe) {
        self.0
            .deals
            .borrow_mut()
            .push(Deal::Smelted(recipe.id.clone()));
    }
}

impl VendorHost for DealListener {
    fn dealt(&self, _: &Customer, receipt: Receipt<'_>, price: u64) {
        let id = |item: &Item| item.definition().id.clone();
        self.0.deals.borrow_mut().push(match receipt {
            Receipt::BoughtOffer(offer, times) => {
                Deal::BoughtOffer(offer.recipe.id.clone(), times, price)
            }
            Receipt::BoughtItem(item) => Deal::BoughtItem(id(item), item.quantity().units(), price),
            Receipt::Sold(item) => Deal::Sold(id(item), item.quantity().units(), price),
        });
    }
}

impl Machine {
    pub fn add_station(&self, saving: SaverSettings, settings: StationSettings) -> Node {
        let inventory = self.peer.add_inventory(&saving.key, furnace_layout(SLOTS));
        Station::new(&inventory, settings, DealListener(self.port.clone())).unwrap();
        self.add_node(inventory, None, saving)
    }

    pub fn add_vendor(&self, saving: SaverSettings, settings: VendorSettings) -> Node {
        let node = self.add_chest(saving);
        Vendor::new(&node.inventory, settings, DealListener(self.port.clone())).unwrap();
        node
    }

    /// Those since the last call.
    pub fn take_deals(&self) -> Vec<Deal> {
        self.port.deals.take()
    }

    /// What its players have heard of trading since the last call.
    pub fn take_trade_events(&self) -> Vec<TradeEvent> {
        self.port.trade_events.take()
    }
}
