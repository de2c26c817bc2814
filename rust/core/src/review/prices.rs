//! Offers that a player could buy and sell again at a profit.

use super::assembly::make_alone;
use super::{Finding, Flaw};
use crate::commit::{Inventory, Standalone};
use crate::economy::{Customer, Offer, Vendor, VendorSettings};
use crate::item::Name;
use crate::tree::Slots;

/// Only a fixed price can be too low. One that is worked out is never under the vendor's own bid.
pub(super) fn find(vendors: &[(Name, VendorSettings)]) -> Vec<Finding> {
    let shops = Vec::from_iter(vendors.iter().filter_map(|(subject, settings)| {
        let inventory = Inventory::new(Slots::list(1).ok()?);
        let vendor = Vendor::new(&inventory, settings.clone(), Standalone).ok()?;
        Some((subject, vendor))
    }));
    let mut findings = Vec::new();
    for (subject, seller) in &shops {
        let settings = seller.settings();
        let is_fixed = |it: &&Offer| it.price.is_some() && it.recipe.is_free();
        let flaws = settings.offers.iter().filter(is_fixed).filter_map(|offer| {
            let price = seller.quote(offer, &Customer::default()).ok()?.price;
            let results = offer.recipe.results.iter();
            let goods = Vec::from_iter(results.filter_map(|it| make_alone(it).ok()));
            let buyers = (shops.iter()).filter(|it| it.1.settings().currency == settings.currency);
            let bids = buyers.map(|(name, buyer)| (bid_for(buyer, &goods), name == subject, *name));
            let (bid, is_own, buyer) = bids.max()?;
            (bid > price).then(|| Flaw::Underpriced {
                offer: offer.recipe.id.clone(),
                price,
                bid,
                buyer: (!is_own).then(|| buyer.clone()),
            })
        });
        findings.extend(flaws.map(|flaw| Finding {
            subject: (*subject).clone(),
            flaw,
        }));
    }
    findings
}

/// A mounted part is paid for with its host, and what is packed is sold piece by piece.
fn bid_for(buyer: &Vendor, goods: &[Inventory]) -> u64 {
    let mut total = 0_u64;
    for inventory in goods {
        let tree = inventory.tree();
        let loose = tree
            .items()
            .into_iter()
            .filter(|it| !it.location.is_mount());
        for item in loose {
            let bid = buyer.bid(inventory, item.id, None, &Customer::default());
            total = total.saturating_add(bid.unwrap_or(0));
        }
    }
    total
}
