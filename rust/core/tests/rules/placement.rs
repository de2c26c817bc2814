//! Where added items go, and which are counted and spent.

use ns_backpack_core::Refusal::*;
use ns_backpack_core::*;

use crate::checks::*;
use crate::common::*;

#[test]
fn an_item_goes_to_its_equipment_slot_then_to_containers_then_to_the_root() {
    let player = scripted(body());
    let rig = put(&player, &RIG, 1, worn("rig"));
    let safe = put(&player, &SAFE, 1, cell(ROOT, 0, 0));
    let mut places = Vec::new();
    while let Some(place) = player.find_free_location(&BOOTS) {
        add(&player, &BOOTS, 1).unwrap();
        assert_eq!(player.tree().item_at(&place).unwrap().definition(), &*BOOTS);
        places.push((place.parent, place.spot().map(|spot| spot.grid)));
    }
    places.dedup();
    let grids = [(rig, 0), (rig, 1), (rig, 2), (ROOT, 0), (ROOT, 1)];
    assert_eq!(places[0], (ROOT, None));
    assert_eq!(
        places[1..],
        grids.map(|(parent, grid)| (parent, Some(grid)))
    );
    assert_eq!(inside(&player, safe), [""; 0]);
    refused(NoRoom, &[&player], || add(&player, &BOOTS, 1));
}

#[test]
fn one_add_of_many_places_as_many_adds_of_one() {
    let outline = |inventory: &Inventory| -> Vec<_> {
        let items = snapshot(inventory).1.into_iter();
        items
            .map(|item| (item.stack, item.location.place))
            .collect()
    };
    let (at_once, one_by_one) = (scripted(body()), scripted(body()));
    for (definition, units) in [(&PACK, 3), (&POUCH, 9), (&NAIL, 37), (&POLE, 2)] {
        let added = add(&at_once, definition, units).unwrap();
        let singly = (0..units).filter_map(|_| add(&one_by_one, definition, 1).ok());
        assert_eq!(added, singly.sum());
        assert_eq!(outline(&at_once), outline(&one_by_one));
    }
}

#[test]
fn stacks_anywhere_are_topped_up_before_a_new_one_starts() {
    let bag = scripted(list(2));
    let safe = put(&bag, &SAFE, 1, cell(ROOT, 0, 0));
    put(&bag, &NAIL, 8, cell(safe, 0, 0));
    assert_eq!(add(&bag, &NAIL, 15), Ok(12));
    assert_eq!(inside(&bag, safe), ["10 nail"]);
    assert_eq!(inside(&bag, ROOT), ["1 safe", "10 nail"]);
}

#[test]
fn a_container_for_tagged_items_is_filled_first_and_takes_nothing_else() {
    let player = scripted(body());
    let pack = put(&player, &PACK, 1, worn("pack"));
    let case = put(&player, &AMMO_CASE, 1, cell(pack, 0, 0));
    refused(NotAllowed, &[&player], || {
        player.add_at(stack(&KEY, 1), &cell(case, 0, 0))
    });
    add(&player, &KEY, 1).unwrap();
    add(&player, &ROUND, 65).unwrap();
    assert_eq!(inside(&player, case), ["30 round", "30 round"]);
    assert_eq!(inside(&player, pack), ["1 ammo_case", "1 key", "5 round"]);
}

#[test]
fn automatic_placement_sees_the_cells_of_a_rotated_item() {
    let chest = scripted(grid(3, 3));
    put(&chest, &POLE, 1, cell(ROOT, 0, 0));
    chest.rotate(0).unwrap();
    assert_eq!(chest.find_placement(&BRICK), Some((1, Rotation::NONE)));
    assert_eq!(add(&chest, &POLE, 3), Ok(2));
    assert_eq!(chest.tree().filled_cells(), 9);
}

#[test]
fn adding_at_a_place_is_all_or_nothing() {
    let bag = scripted(list(2));
    let add_at = |definition, units, x| bag.add_at(stack(definition, units), &cell(ROOT, x, 0));
    let nails = add_at(&NAIL, 6, 0).unwrap();
    refused(NoRoom, &[&bag], || add_at(&NAIL, 5, 0));
    refused(NoRoom, &[&bag], || add_at(&NAIL, 11, 1));
    refused(NoRoom, &[&bag], || add_at(&POUCH, 2, 1));
    assert_eq!(add_at(&NAIL, 4, 0), Ok(nails));
}

#[test]
fn a_quantity_can_be_set_from_one_to_a_full_stack() {
    let bag = scripted(list(1));
    let nails = put(&bag, &NAIL, 5, cell(ROOT, 0, 0));
    refused(Invalid, &[&bag], || bag.set_quantity(nails, 0));
    refused(NoRoom, &[&bag], || bag.set_quantity(nails, 11));
    bag.set_quantity(nails, 10).unwrap();
    assert_eq!(inside(&bag, ROOT), ["10 nail"]);
}

#[test]
fn consuming_takes_the_outermost_first_and_nothing_if_there_are_too_few() {
    let bag = scripted(list(2));
    let safe = put(&bag, &SAFE, 1, cell(ROOT, 0, 0));
    put(&bag, &NAIL, 4, cell(safe, 0, 0));
    put(&bag, &NAIL, 4, cell(ROOT, 1, 0));
    refused(NotFound, &[&bag], || bag.consume(&NAIL, 9));
    refused(Invalid, &[&bag], || bag.consume(&NAIL, 0));
    bag.consume(&NAIL, 5).unwrap();
    assert_eq!(inside(&bag, ROOT), ["1 safe"]);
    assert_eq!(inside(&bag, safe), ["3 nail"]);
}

#[test]
fn what_is_worn_mounted_loaded_or_filled_is_neither_counted_nor_consumed() {
    let player = scripted(body());
    let pack = put(&player, &PACK, 1, worn("pack"));
    put(&player, &RIFLE, 1, Location::in_slot(pack, "weapon"));
    put(&player, &MAGAZINE, 1, cell(pack, 0, 0));
    put(&player, &ROUND, 5, cell(pack, 0, 0));
    let safe = put(&player, &SAFE, 1, cell(ROOT, 0, 0));
    put(&player, &KEY, 1, cell(safe, 0, 0));
    for definition in [&PACK, &RIFLE, &MAGAZINE, &ROUND, &SAFE] {
        assert_eq!(player.tree().count(definition), 0);
        refused(NotFound, &[&player], || player.consume(definition, 1));
    }
    refused(NotFound, &[&player], || player.remove_from_slots(&SAFE, 1));
    player.consume(&KEY, 1).unwrap();
    player.consume(&SAFE, 1).unwrap();
}

#[test]
fn writing_a_slot_keeps_id_and_contents_only_for_the_same_definition() {
    let bag = scripted(list(1));
    let safe = put(&bag, &SAFE, 1, cell(ROOT, 0, 0));
    put(&bag, &KEY, 1, cell(safe, 0, 0));
    let mut marked = stack(&SAFE, 1);
    marked.state.data = data("code", 7);
    bag.set_slot(0, Some(marked.clone()), None).unwrap();
    assert_eq!(item(&bag, safe).stack, marked);
    assert_eq!(inside(&bag, safe), ["1 key"]);

    refused(Invalid, &[&bag], || {
        bag.set_slot(0, Some(stack(&SAFE, 2)), None)
    });
    bag.set_slot(0, Some(stack(&NAIL, 25)), None).unwrap();
    assert_eq!(
        (inside(&bag, ROOT), bag.tree().len()),
        (vec!["25 nail".into()], 1)
    );
}
