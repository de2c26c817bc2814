//! Weight, and the limits on it.

use ns_backpack_core::Refusal::*;
use ns_backpack_core::*;

use crate::checks::*;
use crate::common::*;

#[test]
fn of_ten_nails_with_room_for_three_seven_stay() {
    let (ground, player) = (scripted(list(1)), scripted(limited(list(4), 3.5)));
    let nails = put(&ground, &NAIL, 10, cell(ROOT, 0, 0));
    let both = [&ground, &player];
    refused(TooHeavy, &both, || {
        ground.move_to(nails, None, &player, &cell(ROOT, 0, 0))
    });
    assert_eq!(ground.transfer(nails, None, &player), Ok(3));
    assert_eq!(both.map(|it| inside(it, ROOT)), [["7 nail"], ["3 nail"]]);
    refused(TooHeavy, &both, || ground.transfer(nails, None, &player));
}

#[test]
fn the_limit_of_every_ancestor_can_refuse() {
    let bag = scripted(limited(list(2), 7.0));
    let pouch = put(&bag, &POUCH, 1, cell(ROOT, 0, 0));
    let safe = put(&bag, &SAFE, 1, cell(pouch, 0, 0));
    let nails = put(&bag, &NAIL, 4, cell(safe, 0, 0));
    refused(TooHeavy, &[&bag], || bag.set_quantity(nails, 6));
    put(&bag, &NAIL, 2, cell(ROOT, 1, 0));
    refused(TooHeavy, &[&bag], || {
        bag.add_at(stack(&NAIL, 1), &cell(safe, 0, 0))
    });
    assert_eq!(
        [ROOT, pouch, safe].map(|id| weight(&bag, id)),
        [6.5, 4.5, 4.0]
    );
}

#[test]
fn a_stack_that_has_room_but_cannot_bear_more_gives_weight_as_the_reason() {
    let bag = scripted(limited(list(1), 2.0));
    assert_eq!(add(&bag, &NAIL, 3), Ok(2));
    refused(TooHeavy, &[&bag], || add(&bag, &NAIL, 1));
    refused(TooHeavy, &[&bag], || bag.add_to_slots(&NAIL, 1));
}

#[test]
fn a_limit_that_is_not_enforced_refuses_nothing() {
    let mut layout = limited(list(1), 1.0);
    layout.fittings.enforce_weight = false;
    assert_eq!(add(&scripted(layout), &NAIL, 10), Ok(10));
}

#[test]
fn an_overloaded_inventory_can_be_tidied_and_lightened_but_not_loaded_further() {
    let (player, chest) = (scripted(list(3)), scripted(list(2)));
    let brick = put(&player, &BRICK, 1, cell(ROOT, 0, 0));
    let [light, heavy] = [(3, 0), (5, 1)].map(|(n, x)| put(&chest, &NAIL, n, cell(ROOT, x, 0)));
    player.set_layout(limited(list(3), 1.0)).unwrap();
    shift(&player, brick, cell(ROOT, 2, 0)).unwrap();
    refused(TooHeavy, &[&player, &chest], || {
        player.swap(brick, &chest, heavy)
    });
    player.swap(brick, &chest, light).unwrap();
    assert_eq!(weight(&player, ROOT), 3.0);
}

#[test]
fn rounds_weigh_as_much_loaded_as_loose() {
    let bag = scripted(limited(list(2), 1.25));
    let magazine = put(&bag, &MAGAZINE, 1, cell(ROOT, 0, 0));
    let rounds = put(&bag, &ROUND, 8, cell(ROOT, 1, 0));
    shift(&bag, rounds, cell(ROOT, 0, 0)).unwrap();
    assert_eq!(weight(&bag, magazine), 1.25);
    refused(TooHeavy, &[&bag], || {
        bag.add_at(stack(&ROUND, 1), &cell(ROOT, 0, 0))
    });
    bag.unload(magazine).unwrap();
    assert_eq!([ROOT, magazine].map(|id| weight(&bag, id)), [1.25, 0.25]);
}

#[test]
fn the_limit_of_a_pocket_on_a_magazine_counts_loose_rounds_but_not_loaded_ones() {
    let belt = define("belt", |draft| {
        draft.magazine = Some(("rifle".into(), 10));
        draft.container = Some(ContainerDraft {
            max_weight: 0.25,
            ..container(&[(1, 1)])
        });
    });
    let bag = scripted(list(2));
    let belt = put(&bag, &belt, 1, cell(ROOT, 0, 0));
    put(&bag, &ROUND, 10, cell(ROOT, 0, 0));
    bag.unload(belt).unwrap();
    assert_eq!(inside(&bag, belt), ["2 round"]);
    assert_eq!(inside(&bag, ROOT), ["1 belt", "8 round"]);
}

#[test]
fn fractions_add_up_to_their_limit_and_back_to_zero() {
    for (each, limit, count) in [(0.1, 0.3, 3), (2.0 / 3.0, 2.0, 3), (0.001, 1.0, 1000)] {
        let grain = define("grain", |it| (it.weight, it.max_stack) = (each, 7));
        let bag = scripted(limited(list(200), limit));
        assert_eq!(add(&bag, &grain, count + 1), Ok(count));
        bag.consume(&grain, count).unwrap();
        assert_eq!(weight(&bag, ROOT), 0.0);
    }
}
