//! Loading, firing, reloading and unloading.

use ns_backpack_core::Refusal::*;
use ns_backpack_core::*;

use crate::checks::*;
use crate::common::*;

fn well(gun: ItemId) -> Location {
    Location::in_slot(gun, "magazine")
}

fn loaded(inventory: &Inventory, magazine: &Definition, rounds: u64, at: Location) -> ItemId {
    put(inventory, magazine, 1, at.clone());
    put(inventory, &ROUND, rounds, at)
}

/// A worn rifle, and no other place but the numbered slots of `layout`.
fn rifleman(mut layout: Layout) -> (Inventory, ItemId) {
    layout.fittings.equipment_slots = names(&["weapon"]);
    let player = scripted(layout);
    let rifle = put(&player, &RIFLE, 1, worn("weapon"));
    (player, rifle)
}

#[test]
fn a_magazine_is_loaded_fitted_and_fired_empty_last_in_first_out() {
    let (player, rifle) = rifleman(list(2));
    let magazine = put(&player, &MAGAZINE, 1, cell(ROOT, 0, 0));
    for (ammo, units) in [(&ROUND, 2), (&TRACER, 1), (&ROUND, 1)] {
        let rounds = put(&player, ammo, units, cell(ROOT, 1, 0));
        shift(&player, rounds, cell(ROOT, 0, 0)).unwrap();
    }
    shift(&player, magazine, well(rifle)).unwrap();
    let runs: Vec<_> = player.tree().rounds(rifle).map(label).collect();
    assert_eq!(runs, ["1 round", "1 tracer", "2 round"]);
    assert_eq!(player.tree().chambered(rifle), None);

    let mut chambered = stack(&ROUND, 1);
    for (left, next) in [
        (3, Some(&TRACER)),
        (2, Some(&ROUND)),
        (1, Some(&ROUND)),
        (0, None),
    ] {
        assert_eq!(player.consume_round(rifle).as_ref(), Ok(&chambered));
        assert_eq!(player.tree().round_count(rifle), left);
        let next = next.map(|ammo| stack(ammo, 1));
        assert_eq!(player.tree().chambered(rifle), next.as_ref());
        chambered = next.unwrap_or(chambered);
    }
    refused(NoAmmo, &[&player], || player.consume_round(rifle));
}

#[test]
fn the_wrong_caliber_is_refused_by_name() {
    let (player, rifle) = rifleman(list(3));
    let magazine = loaded(&player, &MAGAZINE, 1, cell(ROOT, 0, 0));
    let small_magazine = put(&player, &PISTOL_MAGAZINE, 1, cell(ROOT, 1, 0));
    let small_rounds = put(&player, &PISTOL_ROUND, 5, cell(ROOT, 2, 0));
    refused(WrongCaliber, &[&player], || {
        shift(&player, small_magazine, well(rifle))
    });
    refused(NotAllowed, &[&player], || {
        shift(&player, small_rounds, well(rifle))
    });
    for place in [cell(ROOT, 0, 0), worn("weapon")] {
        refused(WrongCaliber, &[&player], || {
            shift(&player, small_rounds, place)
        });
    }
    shift(&player, magazine, well(rifle)).unwrap();
    refused(WrongCaliber, &[&player], || {
        player.swap(small_magazine, &player, magazine)
    });
}

#[test]
fn a_magazine_takes_what_it_has_room_for_and_then_refuses() {
    let bag = scripted(list(2));
    let magazine = loaded(&bag, &MAGAZINE, 6, cell(ROOT, 0, 0));
    let rounds = put(&bag, &TRACER, 9, cell(ROOT, 1, 0));
    assert_eq!(
        bag.check_move(rounds, None, &bag, &cell(ROOT, 0, 0)),
        Ok(Landing::Loads(4))
    );
    shift(&bag, rounds, cell(ROOT, 0, 0)).unwrap();
    assert_eq!(bag.tree().round_count(magazine), 10);
    assert_eq!(inside(&bag, ROOT), ["1 magazine", "5 tracer"]);
    refused(NoRoom, &[&bag], || shift(&bag, rounds, cell(ROOT, 0, 0)));
}

#[test]
fn rounds_dropped_on_a_gun_go_to_its_magazine_or_else_one_to_its_chamber() {
    let (player, rifle) = rifleman(list(1));
    let rounds = put(&player, &ROUND, 30, cell(ROOT, 0, 0));
    shift(&player, rounds, worn("weapon")).unwrap();
    assert_eq!(player.tree().chambered(rifle), Some(&stack(&ROUND, 1)));
    put(&player, &MAGAZINE, 1, well(rifle));
    shift(&player, rounds, worn("weapon")).unwrap();
    assert_eq!(player.tree().round_count(rifle), 11);
    assert_eq!(inside(&player, ROOT), ["1 rifle", "19 round"]);
}

#[test]
fn a_gun_without_a_magazine_slot_still_counts_its_chambered_round() {
    let musket = define("musket", |draft| {
        draft.firearm = Some(Firearm {
            caliber: "rifle".into(),
            magazine_slot: "".into(),
        });
    });
    let (rack, player) = (scripted(list(1)), scripted(limited(list(1), 0.1)));
    refused(Invalid, &[&rack], || {
        rack.set_slot(0, Some(stack(&musket, 2)), None)
    });
    let gun = loaded(&rack, &musket, 1, cell(ROOT, 0, 0));
    assert_eq!(rack.tree().count(&musket), 0);
    refused(TooHeavy, &[&rack, &player], || {
        rack.transfer(gun, None, &player)
    });
    assert_eq!(rack.consume_round(gun), Ok(stack(&ROUND, 1)));
}

#[test]
fn a_reload_fits_the_fullest_loose_magazine_and_chambers_a_round() {
    let (player, rifle) = rifleman(list(5));
    let old = put(&player, &MAGAZINE, 1, well(rifle));
    let other_rifle = put(&player, &RIFLE, 1, cell(ROOT, 0, 0));
    loaded(&player, &MAGAZINE, 10, well(other_rifle));
    put(&player, &PISTOL_MAGAZINE, 1, cell(ROOT, 1, 0));
    put(&player, &PISTOL_ROUND, 7, cell(ROOT, 1, 0));
    refused(NoAmmo, &[&player], || player.reload(rifle));

    let [_, fullest, _] =
        [(3, 2), (6, 3), (5, 4)].map(|(n, x)| loaded(&player, &MAGAZINE, n, cell(ROOT, x, 0)));
    player.reload(rifle).unwrap();
    assert_eq!(place_of(&player, fullest), well(rifle));
    assert_eq!(place_of(&player, old), cell(ROOT, 3, 0));
    assert_eq!(
        [rifle, fullest].map(|id| player.tree().round_count(id)),
        [6, 5]
    );
}

#[test]
fn an_old_magazine_too_large_for_the_new_one_s_place_goes_elsewhere_or_stays() {
    let (player, rifle) = rifleman(grid(3, 2));
    let drum = loaded(&player, &DRUM, 2, well(rifle));
    let spare = loaded(&player, &MAGAZINE, 5, cell(ROOT, 2, 0));
    let key = put(&player, &KEY, 1, cell(ROOT, 0, 0));
    refused(NoRoom, &[&player], || player.reload(rifle));

    player.remove(key).unwrap();
    player.reload(rifle).unwrap();
    assert_eq!(
        [drum, spare].map(|id| place_of(&player, id)),
        [cell(ROOT, 0, 0), well(rifle)]
    );
    assert_eq!(total(&player, &ROUND), 7);
}

#[test]
fn an_unload_takes_every_round_out_or_none_and_leaves_the_magazine_fitted() {
    let (player, rifle) = rifleman(list(2));
    let magazine = loaded(&player, &MAGAZINE, 4, well(rifle));
    put(&player, &TRACER, 2, well(rifle));
    player.consume_round(rifle).unwrap();
    let key = put(&player, &KEY, 1, cell(ROOT, 1, 0));
    refused(NoRoom, &[&player], || player.unload(rifle));

    player.remove(key).unwrap();
    player.unload(rifle).unwrap();
    assert_eq!(inside(&player, ROOT), ["1 rifle", "1 tracer", "4 round"]);
    assert_eq!(place_of(&player, magazine), well(rifle));
    refused(NoAmmo, &[&player], || player.unload(rifle));
}

#[test]
fn a_round_keeps_its_data_through_a_magazine() {
    let bag = scripted(list(2));
    let mut blessed = stack(&ROUND, 2);
    blessed.state.data = data("blessing", 3);
    let magazine = put(&bag, &MAGAZINE, 1, cell(ROOT, 0, 0));
    bag.add_at(blessed.clone(), &cell(ROOT, 0, 0)).unwrap();
    bag.unload(magazine).unwrap();
    assert_eq!(bag.tree().slot(1).unwrap().stack, blessed);
}

#[test]
fn a_magazine_whose_transfer_is_refused_keeps_its_rounds_and_data() {
    let (bag, full) = (scripted(list(1)), scripted(list(0)));
    let magazine = loaded(&bag, &MAGAZINE, 7, cell(ROOT, 0, 0));
    bag.set_data(magazine, data("wear", 4)).unwrap();
    refused(NoRoom, &[&bag, &full], || {
        bag.transfer(magazine, None, &full)
    });
}

#[test]
fn gun_calls_on_other_items_are_invalid() {
    let bag = scripted(list(1));
    let key = put(&bag, &KEY, 1, cell(ROOT, 0, 0));
    refused(Invalid, &[&bag], || bag.consume_round(key));
    refused(Invalid, &[&bag], || bag.reload(key));
    refused(Invalid, &[&bag], || bag.unload(key));
}
