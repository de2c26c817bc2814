//! Every way of moving items keeps to what a station's grids are for.

use ns_backpack_core::*;

use super::{assert_refused, lit_furnace};
use crate::common::*;

/// It has made an ingot, and has ore and oak in its input, and coal and oak as fuel. Also gives the
/// ore, the ingot and the coal.
fn used_furnace() -> (Inventory, [ItemId; 3]) {
    let (clock, _, furnace) = lit_furnace(furnace(true));
    let ore = put(&furnace, &ORE, 3, on_grid(INPUT, 3));
    let coal = put(&furnace, &COAL, 2, on_grid(FUEL, 0));
    clock.tick(10.0);
    put(&furnace, &OAK, 1, on_grid(INPUT, 2));
    put(&furnace, &OAK, 1, on_grid(FUEL, 1));
    assert_eq!(tell_grids(&furnace), USED);
    let ingot = furnace.tree().stacks(&INGOT).next().unwrap().id;
    (furnace, [ore, ingot, coal])
}

const USED: [&str; 3] = ["oak 1, ore 1", "ash 1, ingot 1", "coal 1, oak 1"];

#[test]
fn a_sort_leaves_each_item_on_its_grid() {
    for merges in [false, true] {
        let (furnace, [ore, ..]) = used_furnace();
        let options = SortOptions {
            merges,
            ..SortOptions::default()
        };
        assert_eq!(furnace.sort_with(ROOT, SortMode::Size, &options), Ok(()));
        assert_eq!(tell_grids(&furnace), USED);
        assert_eq!(item(&furnace, ore).location, on_grid(INPUT, 0));
    }
}

#[test]
fn no_move_swap_or_drop_plan_puts_anything_in_the_output_or_a_stranger_in_the_fuel() {
    let (furnace, [ore, ingot, coal]) = used_furnace();
    let bag = Inventory::new(list(2));
    let own = give(&bag, &INGOT, 1);
    let places = [item(&furnace, ingot).location, on_grid(FUEL, 0)];
    let both = [&furnace, &bag];
    assert_refused(&both, Refusal::NotAllowed, || {
        bag.move_to(own, None, &furnace, &places[0])
    });
    for (other, at) in [ingot, coal].into_iter().zip(places) {
        assert_refused(&both, Refusal::NotAllowed, || {
            furnace.swap(ore, &furnace, other)
        });
        assert_refused(&both, Refusal::NotAllowed, || {
            bag.swap(own, &furnace, other)
        });
        assert_refused(&both, Refusal::NotAllowed, || {
            furnace.swap(other, &bag, own)
        });
        for (source, id) in [(&bag, own), (&furnace, ore)] {
            let plan = DropPlanner::new(None, source, id, None)
                .unwrap()
                .drop_on(&furnace, &at, &at);
            assert!(plan.refusal().is_some(), "{plan:?}");
        }
    }
}

#[test]
fn a_transfer_finds_the_fuel_and_the_input_and_tops_up_no_result() {
    let (furnace, _) = used_furnace();
    let bag = bag_of(4, &[(&COAL, 5), (&INGOT, 5), (&KEY, 2)]);
    assert_eq!(bag.transfer_all(&furnace, false), Ok(11));
    assert_eq!(
        tell_grids(&furnace),
        ["ingot 5, key 1, oak 1, ore 1", USED[1], "coal 6, oak 1"]
    );
}

#[test]
fn the_slot_calls_put_nothing_in_an_output_that_is_the_numbered_slots() {
    let (clock, _, furnace) = lit_furnace(StationSettings {
        input_grid: 1,
        output_grid: 0,
        ..furnace(true)
    });
    give(&furnace, &ORE, 2);
    give(&furnace, &COAL, 1);
    clock.tick(10.0);
    assert_eq!(tell_grids(&furnace), ["ash 1, ingot 1", "", ""]);
    let ingot = || stack(&INGOT, 1);
    assert_refused(&[&furnace], Refusal::NotAllowed, || {
        furnace.add_to_slots(&INGOT, 1)
    });
    assert_refused(&[&furnace], Refusal::NotAllowed, || {
        furnace.set_slot(3, Some(ingot()), None)
    });
    assert_refused(&[&furnace], Refusal::NotAllowed, || {
        furnace.place(ingot(), 3, Rotation::NONE)
    });
    assert!(!furnace.can_accept(&INGOT, 3));
    assert_eq!(furnace.move_slot(0, 3), Ok(()));
}
