//! What scripts ask of a vendor, and how the server's game changes it.

use godot::prelude::*;
use ns_backpack_core::{Customer, ItemId, Offer, Refusal, Vendor};

use super::offer::NsOffer;
use super::vendor::NsVendor;
use super::{from_optional, to_optional};
use crate::agent::NsBackpackAgent;
use crate::convert::{Arg, from_count, to_id, to_part};
use crate::inventory::{NodeHost, NsItem, ServiceNode};
use crate::report::Report;

#[godot_api(secondary)]
impl NsVendor {
    /// The money that buying `offer` once costs `agent`, or anyone if that is null. It is -1 if the
    /// vendor has no such offer, or is shut.
    #[func(gd_self)]
    fn get_price(
        this: Gd<Self>,
        offer: Arg<NsOffer>,
        #[opt(default = Arg(None))] agent: Arg<NsBackpackAgent>,
    ) -> i64 {
        let quote = |(vendor, offer): (Vendor, _)| vendor.quote(&offer, &customer_of(&agent));
        let quote = Self::offer(&this, &offer).and_then(quote);
        from_optional(quote.ok().map(|it| it.price))
    }

    /// How many more times `agent` could buy `offer`, by its stock and its limit per player. It is -1
    /// if there is no end. A client knows its own purchases while it has the vendor open.
    #[func(gd_self)]
    fn get_stock_left(
        this: Gd<Self>,
        offer: Arg<NsOffer>,
        #[opt(default = Arg(None))] agent: Arg<NsBackpackAgent>,
    ) -> i64 {
        Self::offer(&this, &offer).map_or(0, |(vendor, offer)| {
            from_optional(vendor.stock_left(&offer, &customer_of(&agent)))
        })
    }

    /// The game seconds until `offer` is restocked, or -1 if it does not wait for that.
    #[func(gd_self)]
    fn get_restock_time(this: Gd<Self>, offer: Arg<NsOffer>) -> f64 {
        let left = |(vendor, offer): (Vendor, Offer)| {
            Some((vendor.restocks_at(&offer.recipe.id)? - vendor.inventory().now()).max(0.0))
        };
        let found = Self::offer(&this, &offer).ok();
        found.and_then(left).unwrap_or(-1.0)
    }

    /// What `quantity` of an item in its backpack cost, with all that is in it. A quantity of 0 is
    /// the whole stack. It is 0 if that is not for sale.
    #[func(gd_self)]
    fn get_asking_price(
        this: Gd<Self>,
        id: i64,
        #[opt(default = Arg(None))] agent: Arg<NsBackpackAgent>,
        #[opt(default = 0)] quantity: i64,
    ) -> i64 {
        let ask = |vendor: Vendor| {
            as_seen_by(&agent, to_id(id), |id| {
                vendor.asking_price(id, to_part(quantity), &customer_of(&agent))
            })
        };
        Self::open_core(&this).and_then(ask).unwrap_or(0) as i64
    }

    /// What it would pay for `quantity` of `item`, with its parts and rounds. A quantity of 0 is the
    /// whole stack. It is 0 if it would not buy that; `NsBackpackAgent.check_sell()` tells why.
    #[func(gd_self)]
    fn get_bid(
        this: Gd<Self>,
        item: Arg<NsItem>,
        #[opt(default = Arg(None))] agent: Arg<NsBackpackAgent>,
        #[opt(default = 0)] quantity: i64,
    ) -> i64 {
        let bid = |vendor: Vendor| {
            let (source, id) = item.place()?;
            as_seen_by(&agent, id, |id| {
                vendor.bid(&source, id, to_part(quantity), &customer_of(&agent))
            })
        };
        Self::open_core(&this).and_then(bid).unwrap_or(0) as i64
    }

    /// What is in its purse, or -1 if that never runs out.
    #[func(gd_self)]
    fn get_money(this: Gd<Self>) -> i64 {
        Self::open_core(&this).map_or(0, |it| from_optional(it.money()))
    }

    /// What the coins of its `currency` that `agent` could spend add up to.
    #[func(gd_self)]
    fn get_money_of(this: Gd<Self>, agent: Arg<NsBackpackAgent>) -> i64 {
        let money = Self::open_core(&this).map_or(0, |it| it.money_of(&customer_of(&agent)));
        from_count(money)
    }

    /// On the server, gives `offer` another price at this vendor, or with -1 its own again. That is
    /// replicated and saved. Returns `OK` or a refusal.
    #[func(gd_self)]
    fn set_price(this: Gd<Self>, offer: Arg<NsOffer>, price: i64) -> i64 {
        match Self::offer(&this, &offer) {
            Ok(_) if price < -1 => Refusal::Invalid.code(),
            Ok((vendor, offer)) => {
                let result = vendor.set_price(&offer.recipe.id, to_optional(price));
                vendor.inventory().code(result)
            }
            Err(refusal) => refusal.code(),
        }
    }

    /// On the server, makes all stock, all limits and the purse as new. Returns `OK` or a refusal.
    #[func(gd_self)]
    fn restock(this: Gd<Self>) -> i64 {
        Self::open_core(&this).map_or_else(Refusal::code, |it| it.inventory().code(it.restock()))
    }
}

impl NsVendor {
    /// Refused if the shop is shut.
    pub(super) fn open_core(this: &Gd<Self>) -> Result<Vendor, Refusal> {
        let service = Self::service(this).ok_or(Refusal::NotFound)?;
        let inventory = service.inventory().map(NodeHost::run_postponed);
        let vendor = inventory.and_then(|it| it.vendor());
        let vendor = vendor.ok_or(Refusal::NotFound)?;
        service.check_ready().and(Ok(vendor))
    }

    pub(super) fn offer(this: &Gd<Self>, offer: &Arg<NsOffer>) -> Result<(Vendor, Offer), Refusal> {
        let service = Self::service(this).ok_or(Refusal::NotFound)?;
        let vendor = Self::open_core(this)?;
        let resource = offer.0.as_ref().ok_or(Refusal::Invalid)?;
        let offer = service.setup().find_offer(&vendor, resource)?;
        Ok((vendor, offer))
    }
}

fn customer_of(agent: &Arg<NsBackpackAgent>) -> Customer {
    let agent = agent.0.as_ref().map(NsBackpackAgent::core);
    agent.map(|it| it.customer()).unwrap_or_default()
}

/// Asks about an item that the agent's pending requests may have made or moved.
fn as_seen_by<T>(agent: &Arg<NsBackpackAgent>, id: ItemId, ask: impl FnOnce(ItemId) -> T) -> T {
    match agent.0.as_ref().map(NsBackpackAgent::core) {
        Some(agent) => agent.as_predicted(|| ask(agent.resolve_id(id))),
        None => ask(id),
    }
}
