//! Loot, recipes, stations and vendors, as a game's own code uses them.

mod catching_up;
mod crafting;
mod crafting_model;
mod grid_model;
mod loot;
mod station_grids;
mod stations;
mod vendors;

use std::rc::Rc;

use ns_backpack_core::*;

use crate::common::*;

/// A furnace with four slots of input, on a clock of its own.
fn lit_furnace(settings: StationSettings) -> (Rc<Clock>, Station, Inventory) {
    let clock = Rc::<Clock>::default();
    let inventory = timed(furnace_layout(4), &clock);
    let station = Station::new(&inventory, settings, book()).unwrap();
    (clock, station, inventory)
}

/// It is refused for this reason, and none of the inventories changes.
#[track_caller]
fn assert_refused<T: std::fmt::Debug>(
    inventories: &[&Inventory],
    refusal: Refusal,
    attempt: impl FnOnce() -> Result<T, Refusal>,
) {
    let everything = || {
        Vec::from_iter(
            inventories
                .iter()
                .map(|it| (snapshot(it), it.serialize().unwrap())),
        )
    };
    let before = everything();
    assert_eq!(attempt().unwrap_err(), refusal);
    assert_eq!(everything(), before);
}
