//! A station's orders, fuel and output, and what can happen to it in mid-craft.

use std::cell::Cell;
use std::rc::Rc;
use std::slice::from_ref;
use std::sync::Arc;

use ns_backpack_core::*;

use super::{assert_refused, lit_furnace};
use crate::common::*;

/// It is four seconds into the first of three ingots. Also gives the order, and the bag that it came from.
fn in_mid_craft() -> (Rc<Clock>, Station, Inventory, u64, Inventory) {
    let (clock, station, furnace) = lit_furnace(furnace(false));
    give(&furnace, &COAL, 2);
    let bag = bag_of(4, &[(&ORE, 7)]);
    let order = station.order(&known("ingot"), 3, from_ref(&bag)).unwrap();
    clock.tick(4.0);
    assert_eq!((station.progress(), &*tell(&bag)), (0.4, "ore 1"));
    (clock, station, furnace, order, bag)
}

fn first(inventory: &Inventory, definition: &Definition) -> ItemId {
    inventory.tree().stacks(definition).next().unwrap().id
}

#[test]
fn ingredients_stay_until_the_results_appear_and_fuel_burns_only_during_work() {
    let (clock, station, furnace, ..) = in_mid_craft();
    assert_eq!(tell_grids(&furnace), ["ore 6", "ash 1", "coal 1"]);
    clock.tick(6.0);
    assert_eq!(tell_grids(&furnace), ["ore 4", "ash 1, ingot 1", "coal 1"]);
    clock.tick(1_000.0);
    assert_eq!(tell_grids(&furnace), ["", "ash 2, ingot 3", ""]);
    assert_eq!(
        (station.fuel(), station.is_working(), station.orders()),
        ((20.0, 25.0), false, vec![])
    );
}

#[test]
fn a_cancel_refunds_what_is_unspent_and_leaves_what_has_no_room() {
    let (clock, station, furnace, order, bag) = in_mid_craft();
    let second = station
        .order(&known("ingot"), 1, &[bag_of(1, &[(&ORE, 2)])])
        .unwrap();
    clock.tick(10.0);
    assert_eq!(station.cancel(order, from_ref(&bag)), Ok(()));
    assert_eq!([&*tell(&bag), &tell_grids(&furnace)[0]], ["ore 5", "ore 2"]);
    assert_refused(&[&furnace, &bag], Refusal::NotFound, || {
        station.cancel(order, from_ref(&bag))
    });

    assert_eq!(station.cancel(second, &[bag_of(1, &[(&KEY, 1)])]), Ok(()));
    clock.tick(1_000.0);
    assert_eq!(tell_grids(&furnace), ["ore 2", "ash 1, ingot 1", "coal 1"]);
}

#[test]
fn a_station_that_is_looted_in_mid_craft_makes_nothing_and_refunds_nothing() {
    let (clock, station, furnace, order, bag) = in_mid_craft();
    let thief = Inventory::new(list(1));
    furnace
        .transfer(first(&furnace, &ORE), Some(5), &thief)
        .unwrap();
    clock.tick(1_000.0);
    assert_eq!(tell_grids(&furnace), ["ore 1", "ash 1", "coal 1"]);
    assert_eq!(station.fuel().0, 21.0);
    assert_eq!(
        station.cancel(order, from_ref(&bag)),
        Err(Refusal::NotFound)
    );
}

#[test]
fn a_station_that_is_broken_in_mid_craft_gives_up_each_item_once() {
    let (clock, station, furnace, ..) = in_mid_craft();
    let rubble = Inventory::new(list(9));
    furnace.transfer_all(&rubble, false).unwrap();
    station.close();
    clock.tick(1_000.0);
    assert_eq!(
        [tell(&furnace), tell(&rubble)],
        ["", "ash 1, coal 1, ore 6"]
    );
}

#[test]
fn a_station_that_is_freed_or_loses_its_output_grid_stops() {
    let (clock, _, furnace, ..) = in_mid_craft();
    furnace.close();
    clock.tick(1_000.0);
    assert_eq!(tell(&furnace), "ash 1, coal 1, ore 6");

    let (clock, station, furnace, _, bag) = in_mid_craft();
    station.configure(StationSettings {
        output_grid: 9,
        ..crate::common::furnace(false)
    });
    clock.tick(0.0);
    clock.tick(1_000.0);
    assert_eq!(tell(&furnace), "ash 1, coal 1, ore 6");
    assert_eq!(
        station.order(&known("ingot"), 1, &[bag]),
        Err(Refusal::NotAllowed)
    );
}

#[test]
fn a_station_that_is_saved_in_mid_craft_goes_on_where_it_was_in_another_game() {
    let (_, station, furnace, ..) = in_mid_craft();
    let (clock, loaded, copy) = lit_furnace(crate::common::furnace(false));
    clock.advance(500.0);
    copy.deserialize(&furnace.serialize().unwrap(), &catalog())
        .unwrap();
    clock.tick(0.0);
    assert_eq!(
        (loaded.progress(), loaded.fuel(), loaded.orders()),
        (0.4, (21.0, 25.0), station.orders())
    );
    clock.tick(6.0);
    assert_eq!(tell_grids(&copy), ["ore 4", "ash 1, ingot 1", "coal 1"]);
}

#[test]
fn it_waits_for_room_and_for_fuel_and_the_wait_is_not_counted_as_work() {
    let (clock, _, furnace) = lit_furnace(StationSettings {
        fuels: furnace(true).fuels.split_off(1),
        ..furnace(true)
    });
    give(&furnace, &FISH, 1);
    clock.tick(50.0);
    put(&furnace, &OAK, 1, on_grid(FUEL, 0));
    clock.tick(20.0);
    put(&furnace, &OAK, 1, on_grid(FUEL, 0));
    clock.tick(2.5);
    assert_eq!(tell_grids(&furnace), ["fish 1", "", ""]);
    clock.tick(0.5);
    assert_eq!(tell_grids(&furnace), ["", "steak 1", ""]);

    let (clock, station, furnace) = lit_furnace(crate::common::furnace(true));
    for (kind, units) in [(&*INGOT, 3), (&HAMMER, 1), (&COAL, 1)] {
        give(&furnace, kind, units);
    }
    clock.tick(1_000.0);
    assert_eq!(
        tell_grids(&furnace),
        ["hammer 1, ingot 2", "ash 1, dagger 1", ""]
    );
    assert_eq!((station.is_working(), station.progress()), (false, 1.0));
    furnace
        .transfer(first(&furnace, &ASH), None, &bag_of(1, &[]))
        .unwrap();
    clock.tick(1.0);
    assert_eq!(tell_grids(&furnace), ["hammer 1, ingot 1", "dagger 2", ""]);
    assert!((station.progress() - 0.2).abs() < 1e-9);
}

#[test]
fn an_order_that_cannot_be_met_or_is_not_for_this_station_moves_nothing() {
    let (_, station, furnace, _, bag) = in_mid_craft();
    give(&bag, &OAK, 2);
    bag.set_pinned(give(&bag, &DAGGER, 1), true).unwrap();
    let cases = [
        ("ingot", 1, Refusal::MissingItems),
        ("beam", 1, Refusal::MissingItems),
        ("ingot", 0, Refusal::Invalid),
        ("ingot", u64::MAX, Refusal::Invalid),
        ("plank", 1, Refusal::NotAllowed),
    ];
    for (id, times, refusal) in cases {
        assert_refused(&[&furnace, &bag], refusal, || {
            station.order(&known(id), times, from_ref(&bag))
        });
    }
    give(&bag, &ORE, 99);
    let order = || station.order(&known("ingot"), 1, from_ref(&bag));
    (1..limits::ORDERS).for_each(|_| assert!(order().is_ok()));
    assert_refused(&[&furnace, &bag], Refusal::NoRoom, order);
}

/// A station asks for the recipes whenever it is woken.
struct CountingHost(Rc<Cell<u32>>);

impl StationHost for CountingHost {
    fn recipes(&self) -> Arc<RecipeBook> {
        self.0.update(|it| it + 1);
        book()
    }
}

#[test]
fn a_station_is_woken_once_for_each_completion_and_not_in_between() {
    let (clock, wakes) = (Rc::<Clock>::default(), Rc::<Cell<u32>>::default());
    let inventory = timed(furnace_layout(4), &clock);
    let settings = StationSettings {
        fuel_grid: None,
        ..furnace(true)
    };
    Station::new(&inventory, settings, CountingHost(wakes.clone())).unwrap();
    give(&inventory, &ORE, 6);
    clock.tick(0.0);
    wakes.take();
    (0..100).for_each(|_| clock.tick(0.5));
    assert_eq!((wakes.get(), &*tell(&inventory)), (3, "ingot 3"));
}
