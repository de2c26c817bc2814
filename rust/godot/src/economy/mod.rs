//! Stations, vendors and trade between players, with an agent's requests to them.

mod crafting_requests;
mod offer;
mod service;
mod service_node;
mod shopping_requests;
mod station;
mod station_setup;
mod trade;
mod trade_link;
mod vendor;
mod vendor_calls;
mod vendor_setup;

use godot::prelude::*;
use ns_backpack_core::{Inventory, Refusal};

pub use self::vendor::NsVendor;
use crate::convert::{Arg, from_count};
use crate::inventory::{InventoryArray, NsInventory};

/// The real ones, in place of any that are predicted. A null among them is `Invalid`.
fn to_inventories(inventories: &InventoryArray) -> Result<Vec<Inventory>, Refusal> {
    let entries = inventories.entries::<Gd<NsInventory>>().into_iter();
    entries.map(|it| Arg(it).original()).collect()
}

/// A number that is `None` if it is negative.
fn to_optional(number: i64) -> Option<u64> {
    number.try_into().ok()
}

/// A number, or -1.
fn from_optional(number: Option<u64>) -> i64 {
    number.map_or(-1, from_count)
}
