//! Equipment slots, mounts and locked items.

use ns_backpack_core::Refusal::*;
use ns_backpack_core::*;

use crate::checks::*;
use crate::common::*;

#[test]
fn a_named_slot_takes_one_item_that_is_made_for_it() {
    let player = scripted(body());
    let pack = put(&player, &PACK, 1, worn("pack"));
    let mount = Location::in_slot(pack, "weapon");
    for place in [worn("weapon"), mount] {
        refused(NotAllowed, &[&player], || {
            player.add_at(stack(&HELMET, 1), &place)
        });
        put(&player, &RIFLE, 1, place.clone());
        refused(NoRoom, &[&player], || {
            player.add_at(stack(&RIFLE, 1), &place)
        });
    }
}

#[test]
fn a_locked_item_moves_until_it_is_worn_and_then_only_the_game_can_remove_it() {
    let (player, ground) = (scripted(body()), scripted(list(1)));
    let crown = put(&player, &CURSED_CROWN, 1, cell(ROOT, 0, 0));
    let helmet = put(&player, &HELMET, 1, cell(ROOT, 1, 0));
    shift(&player, crown, worn("head")).unwrap();
    refused(Locked, &[&player], || {
        shift(&player, crown, cell(ROOT, 0, 0))
    });
    refused(Locked, &[&player], || player.swap(crown, &player, helmet));
    refused(Locked, &[&player], || player.swap(helmet, &player, crown));
    refused(Locked, &[&player, &ground], || {
        player.transfer(crown, None, &ground)
    });
    player.remove(crown).unwrap();
    assert_eq!(inside(&player, ROOT), ["1 helmet"]);
}

#[test]
fn resetting_the_slots_spares_worn_items_and_pockets() {
    let player = scripted(body());
    put(&player, &HELMET, 1, worn("head"));
    put(
        &player,
        &KEY,
        1,
        Location::on_grid(ROOT, 1, (0, 0), Rotation::NONE),
    );
    let safe = put(&player, &SAFE, 1, cell(ROOT, 0, 0));
    put(&player, &COIN, 1, cell(safe, 0, 0));
    player.reset_slots(Slots::list(2).unwrap()).unwrap();
    assert_eq!(inside(&player, ROOT), ["1 helmet", "1 key"]);
    assert_eq!(player.tree().len(), 2);
}

#[test]
fn a_layout_that_would_leave_an_item_without_its_place_is_refused() {
    let pocket = Location::on_grid(ROOT, 1, (0, 0), Rotation::NONE);
    for place in [worn("head"), pocket, cell(ROOT, 3, 0)] {
        let player = scripted(body());
        put(&player, &HELMET, 1, place);
        refused(NoRoom, &[&player], || player.set_layout(list(3)));
    }
}
