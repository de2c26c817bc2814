//! An agent's requests to buy and sell.

use godot::prelude::*;
use ns_backpack_core::{Agent, Customer, Refusal, Request, request};

use super::offer::NsOffer;
use super::to_optional;
use super::vendor::NsVendor;
use crate::agent::{NsBackpackAgent, RequestResult};
use crate::convert::{Arg, to_id, to_part, to_units};
use crate::inventory::NsInventory;

#[godot_api(secondary)]
impl NsBackpackAgent {
    /// Asks to buy an offer of the vendor that it has open. `price` is what the player saw for
    /// buying it once, and -1 is what this peer sees now. If it has become dearer, the answer is
    /// `DEAL_CHANGED`.
    #[func(gd_self)]
    fn request_buy(
        this: Gd<Self>,
        vendor: Arg<NsVendor>,
        offer: Arg<NsOffer>,
        #[opt(default = 1)] times: i64,
        #[opt(default = -1)] price: i64,
    ) -> i64 {
        Self::submit(&this, || {
            Shopping::new(&this, &vendor)?.buy(&offer, times, price)
        })
    }

    /// What `request_buy()` would be answered with, as far as this peer knows.
    #[func(gd_self)]
    fn check_buy(
        this: Gd<Self>,
        vendor: Arg<NsVendor>,
        offer: Arg<NsOffer>,
        #[opt(default = 1)] times: i64,
    ) -> i64 {
        Self::predict(&this, || {
            Shopping::new(&this, &vendor)?.buy(&offer, times, SEEN_NOW)
        })
    }

    /// Asks to buy an item out of the backpack of the vendor that it has open. A quantity of 0 is
    /// the whole stack. `price` is the most that the player pays for all of it, and -1 is what this
    /// peer sees now.
    #[func(gd_self)]
    fn request_buy_item(
        this: Gd<Self>,
        vendor: Arg<NsVendor>,
        id: i64,
        #[opt(default = 0)] quantity: i64,
        #[opt(default = -1)] price: i64,
    ) -> i64 {
        Self::submit(&this, || {
            Shopping::new(&this, &vendor)?.buy_item(id, quantity, price)
        })
    }

    /// What `request_buy_item()` would be answered with, as far as this peer knows.
    #[func(gd_self)]
    fn check_buy_item(
        this: Gd<Self>,
        vendor: Arg<NsVendor>,
        id: i64,
        #[opt(default = 0)] quantity: i64,
    ) -> i64 {
        Self::predict(&this, || {
            Shopping::new(&this, &vendor)?.buy_item(id, quantity, SEEN_NOW)
        })
    }

    /// Asks to sell an item of its own to the vendor that it has open. A quantity of 0 is the whole
    /// stack. `price` is the least that the player takes for all of it, and -1 is what this peer sees
    /// now.
    #[func(gd_self)]
    fn request_sell(
        this: Gd<Self>,
        vendor: Arg<NsVendor>,
        source: Arg<NsInventory>,
        id: i64,
        #[opt(default = 0)] quantity: i64,
        #[opt(default = -1)] price: i64,
    ) -> i64 {
        Self::submit(&this, || {
            Shopping::new(&this, &vendor)?.sell(&source, id, quantity, price)
        })
    }

    /// What `request_sell()` would be answered with, as far as this peer knows.
    #[func(gd_self)]
    fn check_sell(
        this: Gd<Self>,
        vendor: Arg<NsVendor>,
        source: Arg<NsInventory>,
        id: i64,
        #[opt(default = 0)] quantity: i64,
    ) -> i64 {
        Self::predict(&this, || {
            Shopping::new(&this, &vendor)?.sell(&source, id, quantity, SEEN_NOW)
        })
    }
}

/// The price that stands for the one which this peer sees now.
const SEEN_NOW: i64 = -1;

struct Shopping<'a> {
    vendor: &'a Gd<NsVendor>,
    customer: Customer,
    agent: Agent,
}

impl<'a> Shopping<'a> {
    fn new(agent: &Gd<NsBackpackAgent>, vendor: &'a Arg<NsVendor>) -> Result<Self, Refusal> {
        let agent = NsBackpackAgent::core(agent);
        Ok(Self {
            customer: agent.customer(),
            agent,
            vendor: vendor.0.as_ref().ok_or(Refusal::Invalid)?,
        })
    }

    fn buy(&self, offer: &Arg<NsOffer>, times: i64, price: i64) -> RequestResult {
        let (vendor, offer) = NsVendor::offer(self.vendor, offer)?;
        let mut seen = vendor.quote(&offer, &self.customer)?;
        seen.price = price_seen(price, || Ok(seen.price))?;
        Ok(Request::from(request::Buy {
            vendor: vendor.inventory().clone(),
            offer: offer.recipe.id.clone(),
            times: to_units(times),
            seen,
        }))
    }

    fn buy_item(&self, id: i64, quantity: i64, price: i64) -> RequestResult {
        let vendor = NsVendor::open_core(self.vendor)?;
        let (id, units) = (self.agent.resolve_id(to_id(id)), to_part(quantity));
        Ok(Request::from(request::BuyItem {
            price: price_seen(price, || vendor.asking_price(id, units, &self.customer))?,
            vendor: vendor.inventory().clone(),
            id,
            units,
        }))
    }

    fn sell(&self, source: &Arg<NsInventory>, id: i64, quantity: i64, price: i64) -> RequestResult {
        let (vendor, source) = (NsVendor::open_core(self.vendor)?, source.original()?);
        let (id, units) = (self.agent.resolve_id(to_id(id)), to_part(quantity));
        Ok(Request::from(request::Sell {
            price: price_seen(price, || vendor.bid(&source, id, units, &self.customer))?,
            vendor: vendor.inventory().clone(),
            source,
            id,
            units,
        }))
    }
}

fn price_seen(price: i64, now: impl FnOnce() -> Result<u64, Refusal>) -> Result<u64, Refusal> {
    match price {
        SEEN_NOW => now(),
        _ => to_optional(price).ok_or(Refusal::Invalid),
    }
}
