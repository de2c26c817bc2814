//! `NsVendor`: its exports, signals and hooks.

use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::offer::NsOffer;
use super::service::NodeService;
use super::service_node::service_node;
use super::vendor_setup::VendorSetup;
use crate::agent::NsBackpackAgent;
use crate::convert::{Arg, ExportedArray, IntoGd, NodeRef};
use crate::inventory::{NsInventory, NsItem};
use crate::items::{ItemDefinition, NsItemFilter};
use crate::report::Report;
use crate::threads::{self, ThreadBound};

service_node! {
    /// Makes a backpack a shop. Players open it as they do a chest, and can take nothing without
    /// paying.
    ///
    /// It sells its `offers` and whatever lies in the backpack, and buys what `buys` accepts. Stock,
    /// purse and prices are replicated and saved with the backpack. While its set-up has a mistake,
    /// and after this node is freed, the shop refuses every deal.
    NsVendor(VendorSetup) {
        /// What it always has for sale.
        #[export]
        offers: ExportedArray<Option<Gd<NsOffer>>> => setup_to_lend, get_offers, set_offers,
        /// The coins that it takes and gives change in. Each is worth its `value_stat`.
        #[export]
        currency: ExportedArray<Option<Gd<ItemDefinition>>> => setup_to_lend, get_currency, set_currency,
        /// The stat of `NsStatsFragment` that gives items and coins their value.
        #[export]
        value_stat: StringName => setup, get_value_stat, set_value_stat,
        /// The share of an item's value that it asks. It never asks less than it would pay.
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        sell_rate: f64 => setup, get_sell_rate, set_sell_rate,
        /// What it buys from players. With null it buys nothing, and with an empty filter anything.
        #[export_group(name = "Buying")]
        #[export]
        buys: Option<Gd<NsItemFilter>> => setup, get_buys, set_buys,
        /// The share of an item's value that it pays.
        #[export(range = (0.0, 1.0, 0.01, or_greater))]
        buy_rate: f64 => setup, get_buy_rate, set_buy_rate,
        /// If true, what it buys goes into its backpack, as long as there is room, and is for sale.
        #[export]
        resells: bool => setup, get_resells, set_resells,
        /// The money that it starts with. With -1 it never runs out.
        #[export(range = (-1.0, 10000.0, 1.0, or_greater))]
        purse: i64 => setup, get_purse, set_purse,
        /// The game seconds from its first deal until its purse is as at the start. 0 is never.
        #[export(range = (0.0, 3600.0, 0.1, or_greater, suffix = "s"))]
        purse_refill_time: f64 => setup, get_purse_refill_time, set_purse_refill_time,
    }
    fields {
        /// Multiplies all that it asks and pays. The server sets it, and it is replicated and saved.
        #[var(get = get_price_scale, set = set_price_scale, usage_flags = [NONE])]
        price_scale: PhantomVar<f64>,
    }
    members {
        /// Its items, stock, prices or purse changed, on any peer that sees them.
        #[signal]
        fn changed();
        /// On the server, a player has bought `offer` `quantity` times, or else `item` out of the
        /// backpack. The other of the two is null. `price` is all that was paid.
        #[signal]
        fn bought(
            agent: Gd<NsBackpackAgent>,
            offer: Gd<NsOffer>,
            item: Gd<NsItem>,
            quantity: i64,
            price: i64,
        );
        /// On the server, a player has sold it `item`, which has no id, inventory or location.
        #[signal]
        fn sold(agent: Gd<NsBackpackAgent>, item: Gd<NsItem>, price: i64);

        /// The vendor whose inventory this is, or null.
        #[func]
        fn of(inventory: Arg<NsInventory>) -> Option<Gd<NsVendor>> {
            Self::node_of(&inventory)
        }

        #[func]
        fn get_price_scale(&self) -> f64 {
            let vendor = self.service.get().and_then(|it| it.inventory()?.vendor());
            vendor.map_or(1.0, |it| it.price_scale())
        }

        #[func(gd_self)]
        fn set_price_scale(this: impl IntoGd<NsVendor>, scale: f64) {
            let this = this.into_gd();
            let Some(service) = Self::service(&this) else {
                return;
            };
            match service.inventory().and_then(|it| it.vendor()) {
                Some(vendor) if !(0.0..=f64::MAX).contains(&scale) => {
                    vendor
                        .inventory()
                        .error(format!("{scale} is no price_scale."));
                }
                Some(vendor) => drop(vendor.inventory().done(vendor.set_price_scale(scale))),
                None if scale == 1.0 => {}
                None => this
                    .upcast::<Node>()
                    .error("it needs its backpack before a price_scale."),
            }
        }
    }
}

#[godot_api(secondary)]
impl NsVendor {
    /// Multiplies what `agent` pays, or with `is_sale` what it is paid. A client asks it for the
    /// prices that it shows, so both peers must give the same answer. It may read but not change.
    #[func(virtual, rename = _get_price_factor)]
    #[allow(dead_code, unused_variables)]
    fn get_price_factor_hook(&self, agent: Gd<NsBackpackAgent>, is_sale: bool) -> f64 {
        1.0
    }

    /// A veto on buying an offer, as for one that needs a reputation. It may read but not change.
    #[func(virtual, rename = _can_buy)]
    #[allow(dead_code, unused_variables)]
    fn can_buy_hook(&self, agent: Gd<NsBackpackAgent>, offer: Gd<NsOffer>) -> bool {
        true
    }
}
