//! Stations, vendors and traders on a [`Peer`], and their requests in one line.

use std::cell::RefCell;
use std::rc::Rc;

use ns_backpack_core::*;

use super::{Peer, hand};
use crate::common::{book, list};

type Wish = Request<Inventory>;
pub type TradeLog = Rc<RefCell<Vec<TradeEvent>>>;

struct TradeLogger(TradeLog);

impl TraderHost for TradeLogger {
    fn announce(&self, event: TradeEvent) {
        self.0.borrow_mut().push(event);
    }
}

pub fn add_trader(agent: &Agent, log: &TradeLog) {
    let displays = [(); 2].map(|()| Inventory::new(list(limits::OFFERED_STACKS as i64)));
    Trader::new(agent, displays, TradeLogger(log.clone())).unwrap();
}

/// Makes a replica the station or the vendor that its original is, as their common scene would.
pub fn mirror_service(original: &Inventory, replica: &Inventory) {
    if let Some(station) = original.station() {
        Station::new(replica, StationSettings::clone(&station.settings()), book()).unwrap();
    }
    if let Some(vendor) = original.vendor() {
        Vendor::new(
            replica,
            VendorSettings::clone(&vendor.settings()),
            Standalone,
        )
        .unwrap();
    }
}

impl Peer {
    pub fn add_trader(&self, agent: &str) {
        let agent = self.agent(agent);
        add_trader(&agent, &hand(&agent).trade_events);
    }

    pub fn trader(&self, agent: &str) -> Trader {
        self.agent(agent).trader().unwrap()
    }

    pub fn crafting(&self, recipe: &str, times: u64, chests: &[&str]) -> Wish {
        let chests = chests.iter().map(|name| self.inventory(name)).collect();
        Request::from(request::Craft {
            recipe: recipe.into(),
            times,
            chests,
        })
    }

    pub fn crafting_on(&self, source: &str, recipe: &str, times: u64) -> Wish {
        let (source, parent) = (self.inventory(source), ItemId::ROOT);
        Request::from(request::CraftOnGrid {
            source,
            parent,
            recipe: recipe.into(),
            times,
        })
    }

    pub fn ordering(&self, station: &str, recipe: &str, times: u64) -> Wish {
        let station = self.inventory(station);
        Request::from(request::PlaceOrder {
            station,
            recipe: recipe.into(),
            times,
            chests: Vec::new(),
        })
    }

    pub fn cancelling(&self, station: &str, order: u64) -> Wish {
        let station = self.inventory(station);
        Request::from(request::CancelOrder { station, order })
    }

    /// On the terms that this peer sees now.
    pub fn buying(&self, vendor: &str, offer: &str, times: u64) -> Wish {
        let vendor = self.inventory(vendor);
        let shop = vendor.vendor().unwrap();
        let seen = shop
            .quote(&shop.offer(offer).unwrap(), &Customer::default())
            .unwrap();
        Request::from(request::Buy {
            vendor,
            offer: offer.into(),
            times,
            seen,
        })
    }

    pub fn buying_item(&self, vendor: &str, id: ItemId, units: Option<u64>) -> Wish {
        let vendor = self.inventory(vendor);
        Request::from(request::BuyItem {
            vendor,
            id,
            units,
            price: u64::MAX,
        })
    }

    pub fn selling(&self, vendor: &str, source: &str, id: ItemId, units: Option<u64>) -> Wish {
        let (vendor, source) = (self.inventory(vendor), self.inventory(source));
        Request::from(request::Sell {
            vendor,
            source,
            id,
            units,
            price: 0,
        })
    }

    pub fn inviting(&self, partner: &str) -> Wish {
        let partner = self.inventory(partner);
        Request::from(request::Invite { partner })
    }

    pub fn offering(&self, source: &str, id: ItemId, units: Option<u64>) -> Wish {
        let source = self.inventory(source);
        Request::from(request::OfferItem { source, id, units })
    }

    /// The offers that this peer shows now.
    pub fn accepting(&self, agent: &str) -> Wish {
        let revision = self.trader(agent).view().trade.map_or(0, |it| it.revision);
        Request::from(request::AcceptTrade { revision })
    }
}
