//! How a vendor differs from the way in which it was set up.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::item::{Name, Real};

/// What has been bought of one offer since it was last restocked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct OfferSales {
    pub sold: u64,
    pub restocks_at: Option<Real>,
    /// By the player's id.
    pub buyers: BTreeMap<Name, u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Sales {
    /// By the offer's id, as are the prices that the game has set.
    pub offers: BTreeMap<Name, OfferSales>,
    pub prices: BTreeMap<Name, u64>,
    pub price_scale: Option<Real>,
    /// What it has earned, less what it has paid, since its purse was last refilled.
    pub balance: i64,
    pub refills_at: Option<Real>,
}

impl Sales {
    pub fn next_restock(&self) -> Option<f64> {
        let times = self.offers.values().map(|it| it.restocks_at);
        times
            .chain([self.refills_at])
            .flatten()
            .map(Real::get)
            .reduce(f64::min)
    }

    /// Forgets what is due by that game time, or with `None` all that has been sold and paid.
    pub fn restock(&mut self, now: Option<f64>) {
        let is_due = |at: Option<Real>| now.is_none_or(|now| at.is_some_and(|at| at.get() <= now));
        self.offers.retain(|_, sales| !is_due(sales.restocks_at));
        if is_due(self.refills_at) {
            (self.balance, self.refills_at) = (0, None);
        }
    }

    pub(super) fn times(&mut self) -> impl Iterator<Item = &mut Real> {
        let of_offers = self.offers.values_mut().flat_map(|it| &mut it.restocks_at);
        of_offers.chain(&mut self.refills_at)
    }

    pub(super) fn without_buyers(&self) -> Self {
        let public = |(id, sales): (&Name, &OfferSales)| {
            let buyers = BTreeMap::new();
            (id.clone(), OfferSales { buyers, ..*sales })
        };
        Self {
            offers: self
                .offers
                .iter()
                .map(public)
                .filter(|(_, it)| *it != OfferSales::default())
                .collect(),
            prices: self.prices.clone(),
            ..*self
        }
    }
}
