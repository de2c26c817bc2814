//! Moving, joining, splitting and swapping.

use ns_backpack_core::Refusal::*;
use ns_backpack_core::*;

use crate::checks::*;
use crate::common::*;

#[test]
fn a_large_item_dropped_on_an_unrelated_small_one_is_refused() {
    let (bag, chest) = (scripted(grid(2, 2)), scripted(grid(4, 4)));
    let brick = put(&bag, &BRICK, 1, cell(ROOT, 0, 0));
    put(&chest, &KEY, 1, cell(ROOT, 1, 1));
    for corner in [cell(ROOT, 1, 1), cell(ROOT, 0, 0)] {
        refused(NoRoom, &[&bag, &chest], || {
            bag.move_to(brick, None, &chest, &corner)
        });
    }
}

#[test]
fn a_container_keeps_its_ids_and_contents_in_another_inventory() {
    let (player, chest) = (scripted(body()), scripted(grid(4, 4)));
    let pack = put(&player, &PACK, 1, worn("pack"));
    let pouch = put(&player, &POUCH, 1, cell(pack, 3, 3));
    let gem = put(&player, &GEM, 2, cell(pouch, 1, 0));
    let rifle = put(&player, &RIFLE, 1, Location::in_slot(pack, "weapon"));
    let contents = [pouch, gem, rifle].map(|id| item(&player, id));

    player
        .move_to(pack, None, &chest, &cell(ROOT, 2, 2))
        .unwrap();
    assert_eq!([pouch, gem, rifle].map(|id| item(&chest, id)), contents);
    assert_eq!((weight(&player, ROOT), weight(&chest, ROOT)), (0.0, 6.5));
    assert!(player.tree().is_empty());
}

#[test]
fn a_stack_joins_a_like_one_and_the_rest_stays() {
    let bag = scripted(list(2));
    let [from, onto] = [0, 1].map(|x| put(&bag, &NAIL, 7, cell(ROOT, x, 0)));
    let there = place_of(&bag, onto);
    assert_eq!(
        bag.check_move(from, None, &bag, &there),
        Ok(Landing::Joins(3))
    );
    shift(&bag, from, there.clone()).unwrap();
    assert_eq!(inside(&bag, ROOT), ["4 nail", "10 nail"]);
    refused(NoRoom, &[&bag], || shift(&bag, from, there));
}

#[test]
fn stacks_join_only_if_their_data_is_equal_and_a_split_copies_it() {
    let bag = scripted(list(3));
    let [marked, plain] = [0, 1].map(|x| put(&bag, &GEM, 2, cell(ROOT, x, 0)));
    bag.set_data(marked, data("cut", 1)).unwrap();
    refused(NoRoom, &[&bag], || {
        shift(&bag, marked, place_of(&bag, plain))
    });

    bag.move_to(marked, Some(1), &bag, &cell(ROOT, 2, 0))
        .unwrap();
    let half = bag.tree().slot(2).unwrap().clone();
    assert_ne!(half.id, marked);
    assert_eq!(half.stack, item(&bag, marked).stack);
    shift(&bag, half.id, cell(ROOT, 0, 0)).unwrap();
    assert_eq!(inside(&bag, ROOT), ["2 gem", "2 gem"]);
}

#[test]
fn a_split_of_an_impossible_number_is_refused_before_any_hook_runs() {
    let bag = scripted(list(2));
    let nails = put(&bag, &NAIL, 5, cell(ROOT, 0, 0));
    script(&bag).on_leave(|_| panic!("a hook ran"));
    script(&bag).on_enter(|_, _| panic!("a hook ran"));
    for units in [60_000, 6, 0, (1 << 32) + 1, u64::MAX] {
        refused(Invalid, &[&bag], || {
            bag.move_to(nails, Some(units), &bag, &cell(ROOT, 1, 0))
        });
        refused(Invalid, &[&bag], || bag.transfer(nails, Some(units), &bag));
    }
}

#[test]
fn a_merge_that_is_repeated_keeps_the_total() {
    let bag = scripted(list(2));
    let [from, _] = [0, 1].map(|x| put(&bag, &COIN, 20, cell(ROOT, x, 0)));
    shift(&bag, from, cell(ROOT, 1, 0)).unwrap();
    for _ in 0..4 {
        refused(NotFound, &[&bag], || shift(&bag, from, cell(ROOT, 1, 0)));
    }
    assert_eq!(inside(&bag, ROOT), ["40 coin"]);
}

#[test]
fn of_two_who_take_one_rifle_exactly_one_has_it() {
    let [ground, first, second] = [list(1), body(), body()].map(scripted);
    let rifle = put(&ground, &RIFLE, 1, cell(ROOT, 0, 0));
    assert_eq!(ground.transfer(rifle, None, &first), Ok(1));
    refused(NotFound, &[&ground, &first, &second], || {
        ground.transfer(rifle, None, &second)
    });
}

#[test]
fn nothing_goes_inside_itself() {
    let bag = scripted(list(1));
    let a = put(&bag, &SAFE, 1, cell(ROOT, 0, 0));
    let b = put(&bag, &SAFE, 1, cell(a, 0, 0));
    let c = put(&bag, &SAFE, 1, cell(b, 0, 0));
    let key = put(&bag, &KEY, 1, cell(c, 0, 0));
    for parent in [a, b, c] {
        refused(Cycle, &[&bag], || shift(&bag, a, cell(parent, 1, 1)));
    }
    refused(Cycle, &[&bag], || bag.swap(a, &bag, key));
    refused(Cycle, &[&bag], || bag.swap(key, &bag, a));
    refused(Invalid, &[&bag], || bag.swap(a, &bag, a));
}

#[test]
fn a_place_that_does_not_exist_is_refused() {
    let bag = scripted(grid(2, 2));
    let [key, coin] = [(&KEY, 0), (&COIN, 1)].map(|(it, x)| put(&bag, it, 1, cell(ROOT, x, 0)));
    let places = [
        (NotFound, cell(ItemId::new(1 << 60), 0, 0)),
        (Invalid, cell(coin, 0, 0)),
        (Invalid, worn("tail")),
        (Invalid, Location::on_grid(ROOT, 1, (0, 0), Rotation::NONE)),
        (NoRoom, cell(ROOT, 2, 0)),
        (NoRoom, cell(ROOT, u16::MAX, u16::MAX)),
    ];
    for (reason, place) in places {
        refused(reason, &[&bag], || shift(&bag, key, place));
    }
    refused(NotFound, &[&bag], || bag.remove(ROOT));
}

#[test]
fn a_swap_checks_both_directions() {
    let (player, chest) = (scripted(body()), scripted(grid(3, 2)));
    let helmet = put(&player, &HELMET, 1, worn("head"));
    let brick = put(&chest, &BRICK, 1, cell(ROOT, 0, 0));
    let crown = put(&chest, &CURSED_CROWN, 1, cell(ROOT, 2, 0));
    for (reason, other) in [(NotAllowed, brick), (NoRoom, crown)] {
        refused(reason, &[&player, &chest], || {
            player.swap(helmet, &chest, other)
        });
        refused(reason, &[&player, &chest], || {
            chest.swap(other, &player, helmet)
        });
    }
}

#[test]
fn a_swap_takes_the_rotation_of_the_other_if_its_own_does_not_fit() {
    let (shelf, locker) = (scripted(grid(3, 1)), scripted(grid(1, 3)));
    let upright = cell(ROOT, 0, 0).turned(Rotation::new(1));
    let pole = put(&shelf, &POLE, 1, cell(ROOT, 0, 0));
    let rifle = put(&locker, &RIFLE, 1, upright.clone());
    shelf.swap(pole, &locker, rifle).unwrap();
    assert_eq!(place_of(&locker, pole), upright);
    assert_eq!(place_of(&shelf, rifle), cell(ROOT, 0, 0));
}

#[test]
fn a_swap_whose_items_would_overlap_each_other_is_refused() {
    let shelf = scripted(grid(5, 1));
    let key = put(&shelf, &KEY, 1, cell(ROOT, 0, 0));
    let pole = put(&shelf, &POLE, 1, cell(ROOT, 1, 0));
    refused(NoRoom, &[&shelf], || shelf.swap(key, &shelf, pole));
}

#[test]
fn a_coin_fits_the_notch_of_a_clamp_in_each_rotation() {
    for (rotation, (x, y)) in Rotation::ALL
        .into_iter()
        .zip([(1, 1), (1, 1), (0, 1), (1, 0)])
    {
        let chest = scripted(grid(3, 3));
        let clamp = put(&chest, &CLAMP, 1, cell(ROOT, 0, 0).turned(rotation));
        let coin = put(&chest, &COIN, 1, cell(ROOT, x, y));
        assert_eq!(chest.tree().neighbors(coin), [&item(&chest, clamp)]);
    }
}

#[test]
fn an_item_whose_open_corner_is_filled_answers_to_its_first_cell() {
    let chest = scripted(grid(2, 2));
    let hook = put(&chest, &HOOK, 1, cell(ROOT, 0, 0).turned(Rotation::new(2)));
    let slot = || chest.tree().slot_of(&item(&chest, hook));
    assert_eq!(slot(), Some(0));
    refused(NoRoom, &[&chest], || chest.add_to_slots(&COIN, 1));
    assert_eq!(add(&chest, &COIN, 1), Ok(1));
    assert_eq!(slot(), Some(1));
    chest.remove_from_slot(0, 1).unwrap();
    assert_eq!(slot(), Some(0));
}

#[test]
fn neighbors_share_an_edge_and_not_a_corner() {
    let chest = scripted(grid(4, 3));
    let brick = put(&chest, &BRICK, 1, cell(ROOT, 0, 0));
    let [below, beside, _, _] =
        [(1, 2), (2, 0), (2, 2), (3, 1)].map(|(x, y)| put(&chest, &KEY, 1, cell(ROOT, x, y)));
    let neighbors = [beside, below].map(|id| item(&chest, id));
    assert_eq!(chest.tree().neighbors(brick), neighbors.each_ref());
}

#[test]
fn an_aimed_swap_needs_a_place_that_the_other_item_alone_is_in_the_way_of() {
    let bag = Inventory::new(grid(6, 6));
    let brick = put(&bag, &BRICK, 1, cell(ROOT, 0, 0));
    let key = put(&bag, &KEY, 1, cell(ROOT, 3, 3));
    put(&bag, &KEY, 1, cell(ROOT, 4, 4));
    let before = snapshot(&bag);

    let far = cell(ROOT, u16::MAX, u16::MAX);
    for aim in [
        cell(ROOT, 3, 3),
        cell(ROOT, 0, 4),
        cell(key, 0, 0),
        worn("head"),
        far,
    ] {
        assert_eq!(bag.swap_to(brick, &bag, key, Some(&aim)), Err(NoRoom));
    }

    assert_eq!(snapshot(&bag), before);
}

#[test]
fn an_aimed_swap_works_in_the_last_cell_of_the_widest_grid() {
    let bag = Inventory::new(grid(limits::GRID_CELLS.into(), 1));
    let [start, end] = [0, u16::MAX].map(|x| cell(ROOT, x, 0));
    let (key, gem) = (
        put(&bag, &KEY, 1, end.clone()),
        put(&bag, &GEM, 1, start.clone()),
    );

    assert_eq!(bag.swap_to(key, &bag, gem, Some(&start)), Ok(()));

    assert_eq!(item(&bag, gem).location, end);
}
