//! Filters, blocked slots, secure cases and vetoes hold wherever an item goes, at any depth.

use ns_backpack_core::*;

use crate::common::*;

/// Gives the id of what `preset` makes.
#[track_caller]
fn make(inventory: &Inventory, preset: &Preset) -> ItemId {
    inventory.add_preset(preset, 0).unwrap();
    let tree = inventory.tree();
    tree.stacks(&preset.definition)
        .map(|it| it.id)
        .max()
        .unwrap()
}

/// Rounds in each kind of thing that can hold them.
fn hidden_rounds() -> [Preset; 4] {
    let rounds = || vec![Preset::new(&ROUND, 1)];
    let magazine = holding(&MAGAZINE, rounds());
    [
        holding(&POUCH, rounds()),
        holding(&RIFLE, rounds()),
        holding(&SAFE, vec![holding(&RIFLE, vec![magazine.clone()])]),
        magazine,
    ]
}

#[test]
fn a_two_handed_sword_and_a_shield_exclude_each_other() {
    let body = Inventory::new(geared_body());
    let sword = put(&body, &GREATSWORD, 1, worn("weapon"));
    assert_eq!(body.tree().blocker_of(&worn("shield")).unwrap().id, sword);
    assert_eq!(
        body.add_at(stack(&SHIELD, 1), &worn("shield")),
        Err(Refusal::Conflict)
    );
    assert_eq!(body.find_free_location(&SHIELD), Some(cell(ROOT, 0, 0)));

    body.move_to(sword, None, &body, &cell(ROOT, 0, 0)).unwrap();
    put(&body, &SHIELD, 1, worn("shield"));

    assert_eq!(
        body.move_to(sword, None, &body, &worn("weapon")),
        Err(Refusal::Conflict)
    );
}

#[test]
fn a_slot_of_the_inventory_has_a_filter_which_cannot_be_set_against_what_is_worn() {
    let crown = stack(&CURSED_CROWN, 1);
    assert_eq!(
        Inventory::new(geared_body()).add_at(crown, &worn("head")),
        Err(Refusal::NotAllowed)
    );

    let crowned = Inventory::new(body());
    put(&crowned, &CURSED_CROWN, 1, worn("head"));
    assert_eq!(crowned.set_layout(geared_body()), Err(Refusal::NoRoom));
}

#[test]
fn a_containers_filter_finds_rounds_in_any_container_magazine_or_gun() {
    for preset in hidden_rounds() {
        let [here, there] = [(); 2].map(|()| Inventory::new(list(2)));
        let holders = [&here, &there].map(|it| (it, make(it, &preset)));
        let case = put(&here, &SECURE_CASE, 1, cell(ROOT, 1, 0));
        for (source, id) in holders {
            assert_eq!(
                source.move_to(id, None, &here, &cell(case, 0, 0)),
                Err(Refusal::NotAllowed)
            );
        }
    }
}

#[test]
fn what_is_in_a_case_already_cannot_be_given_what_the_case_bans() {
    let body = Inventory::new(geared_body());
    let case = put(&body, &SECURE_CASE, 1, worn("case"));
    put(&body, &MAGAZINE, 1, cell(case, 0, 0));
    let rail = put(&body, &RAIL, 1, cell(case, 1, 0));

    assert_eq!(
        body.add_at(stack(&ROUND, 1), &cell(case, 0, 0)),
        Err(Refusal::NotAllowed)
    );
    assert_eq!(
        body.add_at(stack(&SCOPE, 1), &Location::in_slot(rail, "optic")),
        Err(Refusal::NotAllowed)
    );
}

#[test]
fn each_grid_has_its_own_filter_for_placing_sorting_and_new_data() {
    let body = Inventory::new(body());
    let belt = put(&body, &BELT, 1, worn("rig"));
    body.add(&GEM, &data("mark", 1), 1).unwrap();
    body.sort(belt, SortMode::Name).unwrap();

    let gem = body.tree().stacks(&GEM).next().unwrap().clone();
    assert_eq!(
        gem.location,
        Location::on_grid(belt, 1, (0, 0), Rotation::NONE)
    );
    assert_eq!(
        body.set_data(gem.id, data("mark", 2)),
        Err(Refusal::NotAllowed)
    );
    assert_eq!(body.find_free_location(&FISH), Some(cell(belt, 0, 0)));
    assert_eq!(body.find_free_location(&KEY), Some(cell(ROOT, 0, 0)));
}

#[test]
fn a_container_whose_filter_asks_for_an_item_is_tried_before_one_that_takes_anything() {
    let lunch_box = define("lunch_box", |it| {
        (it.container, it.abilities.contents_filter) =
            (Some(container(&[(1, 1)])), tagged(&["food"]));
    });
    let body = Inventory::new(body());
    put(&body, &PACK, 1, worn("pack"));
    let lunch_box = put(&body, &lunch_box, 1, cell(ROOT, 3, 0));

    assert_eq!(body.find_free_location(&FISH), Some(cell(lunch_box, 0, 0)));
}

#[test]
fn a_duffel_lies_in_another_container_only_while_it_is_empty() {
    let bag = Inventory::new(list(2));
    let safe = put(&bag, &SAFE, 1, cell(ROOT, 0, 0));
    let duffel = put(&bag, &DUFFEL, 1, cell(safe, 0, 0));
    assert_eq!(
        bag.add_at(stack(&KEY, 1), &cell(duffel, 0, 0)),
        Err(Refusal::NotEmpty)
    );

    bag.move_to(duffel, None, &bag, &cell(ROOT, 1, 0)).unwrap();
    put(&bag, &KEY, 1, cell(duffel, 0, 0));

    assert_eq!(
        bag.move_to(duffel, None, &bag, &cell(safe, 0, 0)),
        Err(Refusal::NotEmpty)
    );
}

#[test]
fn a_full_duffel_is_placed_beside_the_plain_containers_of_another_inventory() {
    let (source, target) = (Inventory::new(list(1)), Inventory::new(list(2)));
    let duffel = make(&source, &holding(&DUFFEL, vec![Preset::new(&KEY, 1)]));
    put(&target, &POUCH, 1, cell(ROOT, 0, 0));

    assert_eq!(source.transfer(duffel, None, &target), Ok(1));

    assert_eq!(item(&target, duffel).location, cell(ROOT, 1, 0));
}

#[test]
fn a_veto_on_leaving_protects_rounds_in_any_container_magazine_or_gun() {
    for preset in hidden_rounds() {
        let (vault, outside) = (scripted(list(2)), Inventory::new(list(2)));
        let (holder, key) = (
            make(&vault, &preset),
            put(&outside, &KEY, 1, cell(ROOT, 0, 0)),
        );
        script(&vault).on_leave(|item| *item.definition() != *ROUND);

        let ways = [
            vault.transfer(holder, None, &outside).map(drop),
            vault.transfer_all(&outside, false).map(drop),
            vault.move_to(holder, None, &outside, &cell(ROOT, 1, 0)),
            outside.swap(key, &vault, holder),
            vault.remove(holder),
            vault.set_slot(0, None, None),
        ];

        assert_eq!(ways, [Err(Refusal::NotAllowed); 6]);
        assert_eq!(vault.move_slot(0, 1), Ok(()), "they stay in the inventory");
    }
}

#[test]
fn a_veto_on_entering_finds_rounds_in_any_container_magazine_or_gun() {
    for preset in hidden_rounds() {
        let (locker, outside) = (scripted(list(2)), Inventory::new(list(2)));
        let (holder, key) = (
            make(&outside, &preset),
            put(&locker, &KEY, 1, cell(ROOT, 0, 0)),
        );
        script(&locker).on_enter(|portion, _| portion.stack.definition != *ROUND);

        let ways = [
            outside.transfer(holder, None, &locker).map(drop),
            outside.move_to(holder, None, &locker, &cell(ROOT, 1, 0)),
            locker.swap(key, &outside, holder),
            locker.add_preset(&preset, 0),
        ];

        assert_eq!(ways, [Err(Refusal::NotAllowed); 4]);
    }
}

#[test]
fn a_fragments_entry_hook_is_asked_at_any_depth_and_gives_its_own_reason() {
    let bag = scripted(list(3));
    let purse = make(&bag, &holding(&SAFE, vec![Preset::new(&COIN, 5)]));
    let shrine = put(&bag, &SHRINE, 1, cell(ROOT, 1, 0));
    let pouch = put(&bag, &POUCH, 1, cell(shrine, 0, 0));

    assert_eq!(
        bag.add_at(stack(&COIN, 1), &cell(pouch, 0, 0)),
        Err(NO_COINS)
    );
    assert_eq!(
        bag.move_to(purse, None, &bag, &cell(shrine, 1, 0)),
        Err(NO_COINS)
    );
    assert_eq!(
        bag.add_preset(&holding(&SHRINE, vec![Preset::new(&COIN, 1)]), 0),
        Err(NO_COINS)
    );
}

#[test]
fn a_secure_case_goes_to_its_old_place_on_the_next_body_whatever_forbids_it() {
    let (old, new) = (
        scripted(geared_body()),
        scripted(limited(geared_body(), 0.1)),
    );
    let case = make(&old, &holding(&SECURE_CASE, vec![Preset::new(&NAIL, 3)]));
    put(&old, &KEY, 1, cell(ROOT, 0, 0));
    script(&old).on_leave(|_| false);
    script(&new).on_enter(|_, _| false);
    assert_eq!(
        old.transfer_kept(&Inventory::new(list(0))),
        Err(Refusal::NoRoom)
    );

    old.transfer_kept(&new).unwrap();

    assert_eq!(
        (item(&new, case).location, total(&new, &NAIL)),
        (worn("case"), 3)
    );
    assert_eq!((old.tree().len(), total(&old, &KEY)), (1, 1));
}

#[test]
fn a_turned_case_that_is_kept_lies_straight_in_a_list() {
    let (old, new) = (Inventory::new(grid(4, 4)), Inventory::new(list(4)));
    let case = put(
        &old,
        &SECURE_CASE,
        1,
        cell(ROOT, 1, 0).turned(Rotation::new(1)),
    );

    old.transfer_kept(&new).unwrap();

    assert_eq!(item(&new, case).location, cell(ROOT, 1, 0));
}

#[test]
fn a_round_that_may_not_leave_is_not_fired() {
    let bag = scripted(list(1));
    let rounds = [&*MAGAZINE, &TRACER, &ROUND].map(|it| Preset::new(it, 1));
    let gun = make(&bag, &holding(&CARBINE, rounds.to_vec()));
    script(&bag).on_leave(|item| *item.definition() == *ROUND);

    let shots = [(); 2].map(|()| bag.consume_round(gun).map(|it| it.definition));

    assert_eq!(shots, [Ok(ROUND.clone()), Err(Refusal::NotAllowed)]);
    assert_eq!(total(&bag, &TRACER), 1);
}
