//! The plans for which a player names no place: equipping, splitting, transferring and dropping.

use ns_backpack_core::*;

use crate::common::*;
use crate::drop_plans::{carbine, carry_out, owner_of, part_for, planner};

#[test]
fn a_part_that_is_set_aside_becomes_a_stack_of_its_own() {
    let bag = Inventory::new(list(2));
    let coins = put(&bag, &COIN, 10, cell(ROOT, 0, 0));
    let set_aside = || {
        DropPlanner::new(None, &bag, coins, Some(4))
            .unwrap()
            .set_aside()
    };

    carry_out(set_aside(), DropKind::Place);

    assert_eq!(item(&bag, coins).quantity().units(), 6);
    assert_eq!(set_aside().refusal(), Some(Refusal::NoRoom));
}

#[test]
fn equipping_takes_any_empty_slot_before_it_swaps() {
    let hero = Inventory::new(body());
    let pack = put(&hero, &PACK, 1, worn("pack"));
    put(&hero, &RIFLE, 1, worn("weapon"));
    let [second, third] = [0, 1].map(|x| put(&hero, &RIFLE, 1, cell(ROOT, x, 0)));
    let key = put(&hero, &KEY, 1, cell(ROOT, 2, 0));
    let equip = |id| planner(&hero, id).equip(std::slice::from_ref(&hero));

    carry_out(equip(second).unwrap(), DropKind::Place);
    carry_out(equip(third).unwrap(), DropKind::Swap);

    assert_eq!(item(&hero, second).location.parent, pack);
    assert_eq!(item(&hero, third).location, worn("weapon"));
    assert_eq!(equip(key), None);
}

#[test]
fn equipping_over_a_locked_item_says_why_not() {
    let hero = Inventory::new(body());
    put(&hero, &CURSED_CROWN, 1, worn("head"));
    let helmet = put(&hero, &HELMET, 1, cell(ROOT, 0, 0));

    let plan = planner(&hero, helmet).equip(std::slice::from_ref(&hero));

    assert_eq!(plan.unwrap().refusal(), Some(Refusal::Locked));
}

#[test]
fn unequipping_uses_a_worn_container_but_never_the_item_itself() {
    let mut layout = list(0);
    layout.fittings.equipment_slots = names(&["head", "pack"]);
    let hero = Inventory::new(layout);
    let pack = put(&hero, &PACK, 1, worn("pack"));
    let helmet = put(&hero, &HELMET, 1, worn("head"));

    carry_out(planner(&hero, helmet).unequip(), DropKind::Place);

    assert_eq!(item(&hero, helmet).location.parent, pack);
    let refused = planner(&hero, pack).unequip();
    assert_eq!(refused.refusal(), Some(Refusal::NoRoom));
}

#[test]
fn a_transfer_goes_to_the_first_other_inventory_that_has_room() {
    let all = [2, 0, 1].map(|slots| Inventory::new(list(slots)));
    let key = put(&all[0], &KEY, 1, cell(ROOT, 0, 0));
    let planner = planner(&all[0], key);

    assert_eq!(planner.transfer(&all[..1]), None);
    let refused = planner.transfer(&all[..2]).unwrap();
    assert_eq!(refused.refusal(), Some(Refusal::NoRoom));
    carry_out(planner.transfer(&all).unwrap(), DropKind::Transfer);
    assert_eq!(total(&all[2], &KEY), 1);
}

#[test]
fn a_transfer_chooses_the_inventory_that_has_room_for_a_gun_with_its_parts() {
    let [bag, short, long] = [4, 3, 4].map(|width| Inventory::new(grid(width, 1)));
    let gun = put(&bag, &carbine(), 1, cell(ROOT, 0, 0));
    let muzzle = Location::in_slot(gun, Name::from("muzzle"));
    put(&bag, &part_for("muzzle", &[], [0, 0, 1, 0]), 1, muzzle);

    let plan = planner(&bag, gun).transfer(&[short, long.clone()]).unwrap();

    assert_eq!(plan.target, Some(long));
    carry_out(plan, DropKind::Transfer);
}

#[test]
fn a_transfer_is_offered_to_a_full_inventory_but_not_of_a_forbidden_item() {
    let (bag, full) = (scripted(list(1)), [Inventory::new(list(0))]);
    let key = put(&bag, &KEY, 1, cell(ROOT, 0, 0));
    assert!(planner(&bag, key).offers_transfer(&full));
    assert!(!planner(&bag, key).offers_transfer(&[]));

    let picky = [scripted(list(1))];
    script(&picky[0]).on_enter(|_, _| false);
    assert!(!planner(&bag, key).offers_transfer(&picky));
}

#[test]
fn a_split_is_offered_where_a_part_of_the_stack_is_allowed() {
    let (bag, chest) = (scripted(list(3)), [Inventory::new(list(1))]);
    let coins = put(&bag, &COIN, 2, cell(ROOT, 0, 0));
    let key = put(&bag, &KEY, 1, cell(ROOT, 1, 0));
    assert!(planner(&bag, coins).offers_split(&[]));
    assert!(!planner(&bag, key).offers_split(&chest));

    script(&bag).on_enter(|_, _| false);
    assert!(!planner(&bag, coins).offers_split(&[]));
    assert!(planner(&bag, coins).offers_split(&chest));
}

#[test]
fn only_an_agent_drops_into_the_world() {
    let bag = Inventory::new(list(1));
    let coins = put(&bag, &COIN, 5, cell(ROOT, 0, 0));
    let agent = owner_of(&bag);
    assert_eq!(planner(&bag, coins).drop_to_world(), None);

    let by_agent = DropPlanner::new(Some(&agent), &bag, coins, Some(2)).unwrap();
    let plan = by_agent.drop_to_world().unwrap();
    assert_eq!((plan.kind, plan.units), (DropKind::Drop, 2));
    assert_eq!(plan.refusal(), None);
}
