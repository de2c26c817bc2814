//! What listeners hear, and what they may do.

use ns_backpack_core::Refusal::*;
use ns_backpack_core::*;

use crate::checks::*;
use crate::common::*;

#[test]
fn old_boots_leave_before_new_ones_arrive() {
    for is_reversed in [false, true] {
        let (player, chest) = (scripted(body()), scripted(list(1)));
        let sandals = define("sandals", |draft| draft.worn_in = names(&["feet"]));
        let old = put(&player, &sandals, 1, worn("feet"));
        let new = put(&player, &BOOTS, 1, cell(ROOT, 0, 0));
        let spare = put(&chest, &sandals, 1, cell(ROOT, 0, 0));
        let swap = |mut ends: [(&Inventory, ItemId); 2]| {
            ends.rotate_left(is_reversed.into());
            heard(&player, || ends[0].0.swap(ends[0].1, ends[1].0, ends[1].1))
        };
        assert_eq!(
            swap([(&player, old), (&player, new)]),
            ["moved sandals", "moved boots", "changed"]
        );
        assert_eq!(
            swap([(&player, new), (&chest, spare)]),
            ["removed boots", "added sandals", "changed"]
        );
    }
}

#[test]
fn contents_leave_before_their_container_and_arrive_after_it() {
    let (from, to) = (scripted(list(1)), scripted(list(1)));
    let pack = put(&from, &PACK, 1, cell(ROOT, 0, 0));
    let pouch = put(&from, &POUCH, 1, cell(pack, 0, 0));
    put(&from, &GEM, 1, cell(pouch, 0, 0));
    script(&to).on_event({
        let from = from.clone();
        move |_, event| {
            if describe(event) == "added pack" {
                assert_eq!(
                    script(&from).heard(),
                    ["removed gem", "removed pouch", "removed pack"]
                );
            }
        }
    });
    assert_eq!(heard(&from, || from.transfer(pack, None, &to)), ["changed"]);
    assert_eq!(
        script(&to).heard(),
        ["added pack", "added pouch", "added gem", "changed"]
    );
}

#[test]
fn one_call_says_changed_once_and_last() {
    let bag = scripted(list(3));
    let nails = put(&bag, &NAIL, 5, cell(ROOT, 0, 0));
    assert_eq!(
        heard(&bag, || add(&bag, &NAIL, 20)),
        ["added nail", "added nail", "altered nail", "changed"]
    );
    assert_eq!(
        heard(&bag, || bag.set_data(nails, data("rust", 1))),
        ["altered nail", "changed"]
    );
    assert_eq!(heard(&bag, || bag.set_layout(list(4))), ["changed"]);
}

#[test]
fn a_call_that_changes_nothing_is_silent() {
    let bag = scripted(list(2));
    let nails = put(&bag, &NAIL, 5, cell(ROOT, 0, 0));
    let events = heard(&bag, || {
        shift(&bag, nails, cell(ROOT, 0, 0))?;
        bag.set_quantity(nails, 5)?;
        bag.set_data(nails, Data::default())?;
        bag.set_slot(1, None, None)?;
        bag.set_layout(list(2))
    });
    assert_eq!(events, [""; 0]);
}

#[test]
fn only_a_move_into_a_slot_of_an_item_fits_a_part() {
    let player = scripted(body());
    let rifle = put(&player, &RIFLE, 1, cell(ROOT, 0, 0));
    let well = Location::in_slot(rifle, "magazine");
    let made = heard(&player, || player.add_at(stack(&MAGAZINE, 1), &well));
    assert_eq!(made, ["added magazine", "changed"]);
    assert_eq!(
        heard(&player, || shift(&player, rifle, worn("weapon"))),
        ["moved rifle", "changed"]
    );

    put(&player, &DRUM, 1, cell(ROOT, 1, 0));
    put(&player, &ROUND, 3, cell(ROOT, 1, 0));
    assert_eq!(
        heard(&player, || player.reload(rifle)),
        [
            "moved magazine",
            "moved drum",
            "altered drum",
            "altered rifle",
            "fitted drum",
            "changed"
        ]
    );
}

#[test]
fn a_change_made_by_a_handler_lands_at_once_and_is_heard_second() {
    let bag = scripted(list(3));
    put(&bag, &KEY, 1, cell(ROOT, 0, 0));
    script(&bag).on_event(|bag, _| {
        if bag.tree().find_slot(&KEY) == Some(0) {
            assert_eq!(inside(bag, ROOT), ["1 key", "1 coin"]);
            bag.move_slot(0, 2).unwrap();
            assert_eq!(inside(bag, ROOT), ["1 coin", "1 key"]);
        }
    });
    assert_eq!(
        heard(&bag, || add(&bag, &COIN, 1)),
        ["added coin", "changed", "moved key", "changed"]
    );
}

#[test]
fn a_handler_may_close_the_inventory_and_others_still_hear() {
    let (ground, player) = (scripted(list(1)), scripted(list(1)));
    let key = put(&ground, &KEY, 1, cell(ROOT, 0, 0));
    script(&ground).on_event(|ground, _| ground.close());
    assert_eq!(
        heard(&ground, || ground.transfer(key, None, &player)),
        ["removed key"]
    );
    assert_eq!(script(&player).heard(), ["added key", "changed"]);
    refused(NotFound, &[&ground, &player], || {
        player.transfer(key, None, &ground)
    });
}
