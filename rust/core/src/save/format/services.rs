//! Reads what a station or a vendor has saved, and refuses what neither could have come to.

use std::collections::BTreeSet;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::limits;
use crate::tree::{Sales, Work};

pub(super) fn station<'de, D: Deserializer<'de>>(reader: D) -> Result<Option<Work>, D::Error> {
    let Some(mut work) = Option::<Work>::deserialize(reader)? else {
        return Ok(None);
    };
    if work.orders.len() > limits::ORDERS {
        let most = limits::ORDERS;
        return Err(Error::custom(format!(
            "a station has {most} orders at most"
        )));
    }
    // Whoever adds an order by hand may copy a line, and forget `last_order`.
    let ids: BTreeSet<_> = work.orders.iter().map(|order| order.id).collect();
    if ids.len() < work.orders.len() {
        (work.orders.iter_mut().zip(1..)).for_each(|(order, id)| order.id = id);
    }
    let ids = work.orders.iter().map(|order| order.id);
    work.last_order = ids.fold(work.last_order, u64::max);
    let seconds = [work.duration, work.left, work.full_fuel, work.fuel];
    if seconds.iter().any(|it| it.get() < 0.0) {
        return Err(Error::custom("a station's seconds cannot be under 0"));
    }
    Ok(Some(work))
}

pub(super) fn vendor<'de, D: Deserializer<'de>>(reader: D) -> Result<Option<Sales>, D::Error> {
    let Some(sales) = Option::<Sales>::deserialize(reader)? else {
        return Ok(None);
    };
    if sales.price_scale.is_some_and(|scale| scale.get() < 0.0) {
        return Err(Error::custom("a vendor's price_scale cannot be under 0"));
    }
    if sales.prices.values().any(|price| *price > limits::MONEY) {
        let most = limits::MONEY;
        return Err(Error::custom(format!("a price is {most} at most")));
    }
    Ok(Some(sales))
}
