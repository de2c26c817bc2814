//! Parts that grow a gun, fold, exclude each other and change its stats.

use ns_backpack_core::*;

use crate::common::*;

fn size(inventory: &Inventory, id: ItemId) -> (u8, u8) {
    item(inventory, id).shape().turned(Rotation::NONE).size()
}

fn try_mount(inventory: &Inventory, host: ItemId, part: &Definition) -> Result<ItemId, Refusal> {
    let slot = Location::in_slot(host, part.worn_in[0].clone());
    let preview = inventory.check_add(stack(part, 1), &slot);
    let outcome = inventory.add_at(stack(part, 1), &slot);
    assert_eq!(preview, outcome.map(drop));
    snapshot(inventory);
    outcome
}

#[track_caller]
fn mount(inventory: &Inventory, host: ItemId, part: &Definition) -> ItemId {
    try_mount(inventory, host, part).unwrap()
}

fn carbine_in(layout: Layout, at: Location) -> (Inventory, ItemId) {
    let inventory = Inventory::new(layout);
    let gun = put(&inventory, &CARBINE, 1, at);
    (inventory, gun)
}

#[test]
fn the_largest_growth_of_a_side_counts_and_parts_that_add_up_are_added() {
    let (bag, gun) = carbine_in(grid(8, 4), cell(ROOT, 0, 0));
    let rail = mount(&bag, gun, &RAIL);
    mount(&bag, rail, &SCOPE);
    assert_eq!(size(&bag, gun), (2, 2));

    let barrel = mount(&bag, gun, &BARREL);
    mount(&bag, barrel, &SUPPRESSOR);

    assert_eq!(size(&bag, gun), (4, 2));
    assert_eq!(bag.tree().item_at(&cell(ROOT, 3, 1)).unwrap().id, gun);
}

#[test]
fn a_gun_that_grows_shifts_or_else_turns_where_it_lies() {
    let (wide, gun) = carbine_in(grid(3, 3), cell(ROOT, 1, 0));
    mount(&wide, gun, &SUPPRESSOR);
    assert_eq!(item(&wide, gun).location, cell(ROOT, 0, 0));

    let (narrow, gun) = carbine_in(grid(2, 3), cell(ROOT, 0, 0));
    mount(&narrow, gun, &SUPPRESSOR);
    assert_eq!(
        item(&narrow, gun).location,
        cell(ROOT, 0, 0).turned(Rotation::new(1))
    );
}

#[test]
fn a_part_is_refused_in_a_full_bag_unless_its_own_cell_makes_the_room() {
    let (bag, gun) = carbine_in(grid(4, 1), cell(ROOT, 0, 0));
    let key = put(&bag, &KEY, 1, cell(ROOT, 2, 0));
    let suppressor = put(&bag, &SUPPRESSOR, 1, cell(ROOT, 3, 0));
    let (before, muzzle) = (snapshot(&bag), Location::in_slot(gun, "muzzle"));
    assert_eq!(
        bag.move_to(suppressor, None, &bag, &muzzle),
        Err(Refusal::NoRoom)
    );
    assert_eq!(snapshot(&bag), before);

    bag.swap(key, &bag, suppressor).unwrap();
    bag.move_to(suppressor, None, &bag, &muzzle).unwrap();

    assert_eq!(size(&bag, gun), (3, 1));
}

#[test]
fn a_gun_in_a_slot_grows_freely_and_then_needs_the_room_to_leave() {
    for place in [worn("weapon"), cell(ROOT, 0, 0)] {
        let (body, gun) = carbine_in(body(), place);
        mount(&body, gun, &SUPPRESSOR);

        let pocket = Location::on_grid(ROOT, 1, (0, 0), Rotation::NONE);
        assert_eq!(size(&body, gun), (3, 1));
        assert_eq!(
            body.move_to(gun, None, &body, &pocket),
            Err(Refusal::NoRoom)
        );
    }
}

#[test]
fn a_gun_in_a_case_in_a_pack_grows_only_as_far_as_the_case_allows() {
    let body = Inventory::new(body());
    let pack = put(&body, &PACK, 1, worn("pack"));
    let case = put(&body, &SECURE_CASE, 1, cell(pack, 0, 0));
    let gun = put(&body, &CARBINE, 1, cell(case, 1, 0));

    let barrel = mount(&body, gun, &BARREL);

    assert_eq!(item(&body, gun).location, cell(case, 0, 0));
    assert_eq!(try_mount(&body, barrel, &SUPPRESSOR), Err(Refusal::NoRoom));
}

#[test]
fn a_part_comes_off_with_its_own_parts_and_keeps_their_size() {
    let (bag, gun) = carbine_in(grid(4, 2), cell(ROOT, 0, 0));
    let barrel = mount(&bag, gun, &BARREL);
    let suppressor = mount(&bag, barrel, &SUPPRESSOR);
    assert_eq!(
        bag.move_to(barrel, None, &bag, &cell(ROOT, 3, 1)),
        Err(Refusal::NoRoom)
    );

    bag.move_to(barrel, None, &bag, &cell(ROOT, 2, 1)).unwrap();

    assert_eq!([gun, barrel].map(|id| size(&bag, id)), [(2, 1); 2]);
    assert_eq!(item(&bag, suppressor).location.parent, barrel);
    assert_eq!(bag.tree().stat(&item(&bag, gun), "damage"), 10.0);
}

#[test]
fn folding_frees_cells_and_unfolding_needs_them_back() {
    let (bag, gun) = carbine_in(grid(3, 1), cell(ROOT, 0, 0));
    assert_eq!(bag.set_folded(gun, true), Err(Refusal::Invalid));
    let stock = mount(&bag, gun, &STOCK);

    bag.set_folded(gun, true).unwrap();

    assert!(item(&bag, stock).stack.is_folded());
    let key = put(&bag, &KEY, 1, cell(ROOT, 2, 0));
    assert_eq!(bag.set_folded(gun, false), Err(Refusal::NoRoom));
    bag.remove(key).unwrap();
    bag.set_folded(gun, false).unwrap();
    assert_eq!(size(&bag, gun), (3, 1));
}

#[test]
fn parts_that_conflict_exclude_each_other_in_either_order() {
    for [first, second] in [[&SCOPE, &LAMP], [&LAMP, &SCOPE]] {
        let (body, gun) = carbine_in(body(), worn("weapon"));
        let rail = mount(&body, gun, &RAIL);
        mount(&body, rail, first);
        assert_eq!(try_mount(&body, rail, second), Err(Refusal::Conflict));
    }
}

#[test]
fn stats_follow_parts_at_any_depth_and_what_is_worn() {
    let (body, gun) = carbine_in(geared_body(), worn("weapon"));
    let worn_damage = || body.tree().worn_stat(&"damage".into());
    assert_eq!(worn_damage(), 10.0);

    mount(&body, mount(&body, gun, &BARREL), &SUPPRESSOR);
    mount(&body, ROOT, &SHIELD);

    assert_eq!(
        body.tree().stat(&item(&body, gun), "damage"),
        (10.0 + 2.0) * 0.75
    );
    assert_eq!(worn_damage(), 9.0 * 1.5);
    let undone = transaction(|| {
        body.remove(gun)?;
        assert_eq!(worn_damage(), 0.0);
        Err::<(), _>(Refusal::Invalid)
    });
    assert_eq!((undone, worn_damage()), (Err(Refusal::Invalid), 9.0 * 1.5));
}

#[test]
fn a_gun_takes_and_reloads_only_its_own_magazines() {
    let (body, gun) = carbine_in(body(), worn("weapon"));
    let drum = put(&body, &DRUM, 1, cell(ROOT, 0, 0));
    put(&body, &ROUND, 30, cell(ROOT, 0, 0));
    let well = Location::in_slot(gun, "magazine");
    assert_eq!(
        body.move_to(drum, None, &body, &well),
        Err(Refusal::NotAllowed)
    );
    assert_eq!(body.reload(gun), Err(Refusal::NoAmmo));

    put(&body, &MAGAZINE, 1, cell(ROOT, 1, 0));
    put(&body, &ROUND, 2, cell(ROOT, 1, 0));
    body.reload(gun).unwrap();

    assert_eq!(body.tree().round_count(gun), 2);
}

#[test]
fn a_gun_reloads_only_from_the_containers_that_it_names() {
    let picky = define("picky", |it| {
        it.firearm = RIFLE.firearm.clone();
        (
            it.abilities.reload_from,
            it.abilities.reloads_only_from_containers,
        ) = (only(&RIG), true);
    });
    let body = Inventory::new(body());
    let gun = put(&body, &picky, 1, cell(ROOT, 0, 0));
    let (rig, pack) = (
        put(&body, &RIG, 1, worn("rig")),
        put(&body, &PACK, 1, worn("pack")),
    );
    for (parent, x, rounds) in [(ROOT, 1, 9), (pack, 0, 8), (rig, 0, 3)] {
        put(&body, &MAGAZINE, 1, cell(parent, x, 0));
        put(&body, &ROUND, rounds, cell(parent, x, 0));
    }

    body.reload(gun).unwrap();

    assert_eq!(body.tree().round_count(gun), 3);
}

#[test]
fn a_preset_makes_a_scoped_loaded_gun_whole_or_not_at_all() {
    let tight = scripted(grid(3, 1));
    assert_eq!(tight.add_preset(&scoped_carbine(), 0), Err(Refusal::NoRoom));
    assert!(tight.tree().is_empty() && script(&tight).heard().is_empty());

    let bag = Inventory::new(grid(2, 3));
    bag.add_preset(&scoped_carbine(), 0).unwrap();

    let gun = snapshot(&bag).1.remove(0);
    assert_eq!(
        (size(&bag, gun.id), gun.location.rotation().turns()),
        ((3, 2), 1)
    );
    assert_eq!(
        (bag.tree().round_count(gun.id), total(&bag, &SCOPE)),
        (11, 1)
    );
}

#[test]
fn a_gun_makes_room_for_a_part_only_where_the_vetoes_let_it_go() {
    let vetoes: [fn(&Script); 3] = [
        |script| script.on_accept(|_, slot| slot != 0),
        |script| script.on_enter(|_, at| at.spot().is_none_or(|it| it.x != 0)),
        |script| script.on_leave(|item| *item.definition() != *CARBINE),
    ];
    for veto in vetoes {
        let bag = scripted(grid(3, 1));
        let gun = put(&bag, &CARBINE, 1, cell(ROOT, 1, 0));
        veto(script(&bag));

        let mounted = try_mount(&bag, gun, &SUPPRESSOR);

        assert_eq!(
            (mounted.err(), size(&bag, gun)),
            (Some(Refusal::NotAllowed), (2, 1))
        );
        assert_eq!(item(&bag, gun).location.spot().unwrap().x, 1);
    }
}

#[test]
fn a_gun_that_may_not_leave_its_place_still_grows_where_it_is() {
    let bag = scripted(grid(3, 1));
    let gun = put(&bag, &CARBINE, 1, cell(ROOT, 0, 0));
    script(&bag).on_leave(|_| false);

    mount(&bag, gun, &SUPPRESSOR);

    assert_eq!(size(&bag, gun), (3, 1));
}

#[test]
fn a_gun_that_may_not_leave_its_place_is_not_pushed_by_the_one_that_takes_its_part() {
    let bag = scripted(grid(5, 1));
    let giver = put(&bag, &CARBINE, 1, cell(ROOT, 2, 0));
    let taker = put(&bag, &CARBINE, 1, cell(ROOT, 0, 0));
    let suppressor = mount(&bag, giver, &SUPPRESSOR);
    let muzzle = Location {
        parent: taker,
        ..item(&bag, suppressor).location
    };
    let hand_over = || bag.move_to(suppressor, None, &bag, &muzzle).map(drop);

    script(&bag).on_leave(move |item| item.id != giver);
    assert_eq!(hand_over(), Err(Refusal::NotAllowed));
    script(&bag).on_leave(|_| true);
    assert_eq!(hand_over(), Ok(()));

    assert_eq!(item(&bag, giver).location, cell(ROOT, 3, 0));
}

#[test]
fn a_part_comes_off_in_a_full_bag_into_the_cell_that_its_gun_gives_up() {
    let (bag, gun) = carbine_in(grid(3, 1), cell(ROOT, 0, 0));
    let suppressor = mount(&bag, gun, &SUPPRESSOR);
    let (muzzle, last) = (item(&bag, suppressor).location, cell(ROOT, 2, 0));
    let ways: [&dyn Fn() -> bool; 3] = [
        &|| bag.move_to(suppressor, None, &bag, &last).is_ok(),
        &|| bag.transfer(suppressor, None, &bag) == Ok(1),
        &|| {
            let plan = DropPlanner::new(None, &bag, suppressor, None)
                .unwrap()
                .unequip();
            plan.request.unwrap().unwrap().apply().outcome == Outcome(0)
        },
    ];
    for take_off in ways {
        let onto_the_gun = cell(ROOT, 1, 0);
        assert_eq!(
            bag.check_move(suppressor, None, &bag, &onto_the_gun),
            Err(Refusal::NoRoom)
        );
        assert_eq!(
            bag.check_move(suppressor, None, &bag, &last),
            Ok(Landing::Settles)
        );

        assert!(take_off());

        assert_eq!(
            (item(&bag, suppressor).location, size(&bag, gun)),
            (last.clone(), (2, 1))
        );
        bag.move_to(suppressor, None, &bag, &muzzle).unwrap();
    }
}

#[test]
fn a_reload_with_a_magazine_that_grows_the_gun_puts_the_old_one_out_of_the_way() {
    let (bag, gun) = carbine_in(grid(2, 3), cell(ROOT, 0, 0));
    let old = put(&bag, &MAGAZINE, 1, Location::in_slot(gun, "magazine"));
    let long = put(&bag, &LONG_MAGAZINE, 1, cell(ROOT, 0, 1));
    assert_eq!(put(&bag, &ROUND, 15, cell(ROOT, 0, 1)), long);

    assert_eq!(bag.reload(gun), Ok(()));

    assert_eq!((size(&bag, gun), bag.tree().round_count(gun)), ((2, 2), 15));
    assert_eq!(item(&bag, old).location, cell(ROOT, 0, 2));
}

#[test]
fn a_preset_mounts_a_part_that_names_no_slot() {
    let bag = Inventory::new(list(1));

    bag.add_preset(&holding(&CARBINE, vec![Preset::new(&SUPPRESSOR, 1)]), 0)
        .unwrap();

    let items = snapshot(&bag).1;
    assert_eq!(items[1].location, Location::in_slot(items[0].id, "muzzle"));
}
