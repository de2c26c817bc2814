//! What a drop on a place or on another item is taken to mean.

use ns_backpack_core::*;

use crate::common::*;

pub fn planner(source: &Inventory, id: ItemId) -> DropPlanner<'_> {
    DropPlanner::new(None, source, id, None).unwrap()
}

/// With the pointer on the dragged item's corner.
fn drop_at(inventory: &Inventory, id: ItemId, at: Location) -> DropPlan {
    planner(inventory, id).drop_on(inventory, &at, &at)
}

#[track_caller]
pub fn carry_out(plan: DropPlan, kind: DropKind) {
    assert_eq!(plan.kind, kind);
    let answer = plan.request.unwrap().unwrap().apply();
    assert_eq!(answer.outcome, Outcome::OK);
}

pub fn owner_of(inventory: &Inventory) -> Agent {
    let agent = Agent::new(Standalone);
    agent.set_own(vec![inventory.clone()]);
    agent
}

#[test]
fn a_drop_on_free_cells_moves_and_planning_it_changes_nothing() {
    let bag = Inventory::new(grid(4, 4));
    let key = put(&bag, &KEY, 1, cell(ROOT, 0, 0));
    let before = snapshot(&bag);

    let plan = drop_at(&bag, key, cell(ROOT, 2, 1));

    assert_eq!(snapshot(&bag), before);
    assert_eq!(plan.location, Some(cell(ROOT, 2, 1)));
    carry_out(plan, DropKind::Place);
    assert_eq!(item(&bag, key).location, cell(ROOT, 2, 1));
}

#[test]
fn a_stack_or_a_part_that_is_put_back_asks_for_nothing() {
    let (bag, at) = (Inventory::new(grid(4, 4)), cell(ROOT, 0, 0));
    let coins = put(&bag, &COIN, 10, at.clone());
    for units in [None, Some(4), Some(10)] {
        let planner = DropPlanner::new(None, &bag, coins, units).unwrap();
        let plan = planner.drop_on(&bag, &at, &at);
        assert_eq!((plan.kind, plan.request), (DropKind::Stay, Ok(None)));
    }
}

#[test]
fn a_join_counts_what_would_arrive() {
    let bag = Inventory::new(grid(4, 4));
    let dragged = put(&bag, &NAIL, 6, cell(ROOT, 0, 0));
    let pile = put(&bag, &NAIL, 7, cell(ROOT, 1, 0));

    let plan = drop_at(&bag, dragged, cell(ROOT, 1, 0));

    assert_eq!((plan.units, plan.receiver), (3, Some(pile)));
    carry_out(plan, DropKind::Join);
    assert_eq!(item(&bag, dragged).quantity().units(), 3);
}

#[test]
fn a_stack_joins_the_one_under_the_pointer_wherever_its_corner_is() {
    let bag = Inventory::new(grid(6, 4));
    let dragged = put(&bag, &HOOK, 1, cell(ROOT, 0, 0));
    let pile = put(&bag, &HOOK, 1, cell(ROOT, 4, 0));
    put(&bag, &KEY, 1, cell(ROOT, 3, 0));

    let plan = planner(&bag, dragged).drop_on(&bag, &cell(ROOT, 3, 0), &cell(ROOT, 4, 0));

    carry_out(plan, DropKind::Join);
    assert_eq!(item(&bag, pile).quantity().units(), 2);
}

#[test]
fn rounds_are_loaded_unless_their_caliber_is_wrong() {
    let bag = Inventory::new(grid(4, 4));
    let drum = put(&bag, &DRUM, 1, cell(ROOT, 2, 2));
    let right = put(&bag, &ROUND, 12, cell(ROOT, 0, 0));
    let wrong = put(&bag, &PISTOL_ROUND, 12, cell(ROOT, 1, 0));

    let refused = drop_at(&bag, wrong, cell(ROOT, 3, 3));
    assert_eq!(refused.refusal(), Some(Refusal::WrongCaliber));
    carry_out(drop_at(&bag, right, cell(ROOT, 3, 3)), DropKind::Load);
    assert_eq!(bag.tree().round_count(drum), 12);
}

#[test]
fn a_magazine_is_attached_to_a_gun_in_place_of_the_old_one() {
    let bag = Inventory::new(grid(4, 4));
    let rifle = put(&bag, &RIFLE, 1, cell(ROOT, 0, 0));
    let first = put(&bag, &MAGAZINE, 1, cell(ROOT, 0, 1));
    let second = put(&bag, &MAGAZINE, 1, cell(ROOT, 1, 1));

    for magazine in [first, second] {
        let plan = drop_at(&bag, magazine, cell(ROOT, 1, 0));
        assert_eq!(plan.receiver, Some(rifle));
        carry_out(plan, DropKind::Attach);
        assert_eq!(item(&bag, magazine).location.parent, rifle);
    }
    assert_eq!(item(&bag, first).location, cell(ROOT, 1, 1));
}

#[test]
fn an_item_goes_inside_a_container_rather_than_swap_with_it() {
    let bag = Inventory::new(grid(4, 4));
    let pouch = put(&bag, &POUCH, 1, cell(ROOT, 0, 0));
    let key = put(&bag, &KEY, 1, cell(ROOT, 1, 0));

    carry_out(drop_at(&bag, key, cell(ROOT, 0, 0)), DropKind::Stow);

    assert_eq!(item(&bag, key).location, cell(pouch, 0, 0));
}

#[test]
fn a_containers_reason_replaces_a_mere_lack_of_room() {
    let bag = Inventory::new(grid(4, 4));
    put(&bag, &AMMO_CASE, 1, cell(ROOT, 0, 0));
    let brick = put(&bag, &BRICK, 1, cell(ROOT, 2, 2));

    let plan = drop_at(&bag, brick, cell(ROOT, 0, 0));

    assert_eq!(plan.refusal(), Some(Refusal::NotAllowed));
    assert_eq!(plan.location, Some(cell(ROOT, 0, 0)));
}

#[test]
fn on_a_grid_items_of_one_size_swap_corners() {
    let bag = Inventory::new(grid(6, 6));
    let brick = put(&bag, &BRICK, 1, cell(ROOT, 0, 0));
    let helmet = put(&bag, &HELMET, 1, cell(ROOT, 2, 0));

    carry_out(drop_at(&bag, brick, cell(ROOT, 2, 0)), DropKind::Swap);

    assert_eq!(item(&bag, helmet).location, cell(ROOT, 0, 0));
}

#[test]
fn a_large_item_lands_where_it_is_aimed_and_the_small_one_in_its_place() {
    let (bag, chest) = (Inventory::new(grid(2, 2)), Inventory::new(grid(3, 3)));
    let brick = put(&bag, &BRICK, 1, cell(ROOT, 0, 0));
    let key = put(&chest, &KEY, 1, cell(ROOT, 2, 2));
    assert_eq!(bag.check_swap(brick, &chest, key), Err(Refusal::NoRoom));

    let plan = planner(&bag, brick).drop_on(&chest, &cell(ROOT, 1, 1), &cell(ROOT, 2, 2));

    assert_eq!(plan.location, Some(cell(ROOT, 1, 1)));
    carry_out(plan, DropKind::Swap);
    assert_eq!(item(&chest, brick).location, cell(ROOT, 1, 1));
    assert_eq!(item(&bag, key).location, cell(ROOT, 0, 0));
}

#[test]
fn the_other_item_shifts_or_turns_to_fit_around_the_freed_cells() {
    let upright = cell(ROOT, 0, 0).turned(Rotation::new(1));
    let cases = [
        (grid(3, 1), cell(ROOT, 2, 0), cell(ROOT, 0, 0)),
        (grid(1, 3), cell(ROOT, 0, 1), upright),
    ];
    for (layout, from, to) in cases {
        let (bag, chest) = (Inventory::new(layout), Inventory::new(grid(3, 1)));
        let key = put(&bag, &KEY, 1, from);
        let pole = put(&chest, &POLE, 1, cell(ROOT, 0, 0));
        let aim = cell(ROOT, 1, 0);

        carry_out(
            planner(&bag, key).drop_on(&chest, &aim, &aim),
            DropKind::Swap,
        );

        assert_eq!(item(&chest, key).location, aim);
        assert_eq!(item(&bag, pole).location, to);
    }
}

#[test]
fn neighbors_of_unequal_size_swap_without_overlapping() {
    let shelf = Inventory::new(grid(4, 1));
    let key = put(&shelf, &KEY, 1, cell(ROOT, 0, 0));
    let pole = put(&shelf, &POLE, 1, cell(ROOT, 1, 0));

    assert_eq!(
        drop_at(&shelf, key, cell(ROOT, 2, 0)).refusal(),
        Some(Refusal::NoRoom)
    );
    carry_out(drop_at(&shelf, key, cell(ROOT, 3, 0)), DropKind::Swap);

    assert_eq!(item(&shelf, pole).location, cell(ROOT, 0, 0));
}

#[test]
fn an_item_is_welcome_where_it_would_join_load_attach_or_go_inside() {
    let bag = Inventory::new(grid(8, 8));
    let rounds = put(&bag, &ROUND, 5, cell(ROOT, 0, 0));
    let more = put(&bag, &ROUND, 5, cell(ROOT, 1, 0));
    let key = put(&bag, &KEY, 1, cell(ROOT, 2, 0));
    let magazine = put(&bag, &MAGAZINE, 1, cell(ROOT, 3, 0));
    let pouch = put(&bag, &POUCH, 1, cell(ROOT, 4, 0));
    let rifle = put(&bag, &RIFLE, 1, cell(ROOT, 0, 4));
    let welcoming = |id| {
        let all = [rounds, more, key, magazine, pouch].into_iter();
        all.filter(|other| planner(&bag, id).is_welcome_on(&bag, *other))
            .collect::<Vec<_>>()
    };

    assert_eq!(welcoming(rounds), [more, magazine, pouch]);
    assert_eq!(welcoming(key), [pouch]);
    assert!(planner(&bag, magazine).is_welcome_on(&bag, rifle));
    assert!(!planner(&bag, key).is_welcome_on(&bag, rifle));
}

#[test]
fn an_item_is_welcome_in_its_own_kind_of_slot_unless_it_is_there() {
    let hero = Inventory::new(body());
    let old = put(&hero, &HELMET, 1, worn("head"));
    let new = put(&hero, &HELMET, 1, cell(ROOT, 0, 0));
    let is_welcome = |id, slot| planner(&hero, id).is_welcome_in(&hero, &worn(slot));

    assert!(is_welcome(new, "head"));
    assert!(!is_welcome(new, "weapon"));
    assert!(!is_welcome(old, "head"));
}

#[test]
fn in_a_list_items_of_any_size_swap_but_a_part_of_a_stack_does_not() {
    let (bag, at) = (Inventory::new(list(3)), cell(ROOT, 1, 0));
    let coins = put(&bag, &COIN, 10, cell(ROOT, 0, 0));
    put(&bag, &POLE, 1, at.clone());

    let part = DropPlanner::new(None, &bag, coins, Some(4)).unwrap();
    assert_eq!(
        part.drop_on(&bag, &at, &at).refusal(),
        Some(Refusal::NoRoom)
    );
    carry_out(drop_at(&bag, coins, at), DropKind::Swap);
}

#[test]
fn in_a_named_slot_a_swap_comes_before_stowing() {
    let hero = Inventory::new(body());
    let old = put(&hero, &PACK, 1, worn("pack"));
    let new = put(&hero, &PACK, 1, cell(ROOT, 0, 0));

    carry_out(drop_at(&hero, new, worn("pack")), DropKind::Swap);

    assert_eq!(item(&hero, old).location, cell(ROOT, 0, 0));
}

#[test]
fn an_agent_plans_only_within_its_access() {
    let (bag, chest) = (Inventory::new(list(2)), Inventory::new(list(2)));
    let key = put(&bag, &KEY, 1, cell(ROOT, 0, 0));
    let (agent, at) = (owner_of(&bag), cell(ROOT, 1, 0));
    let planner = DropPlanner::new(Some(&agent), &bag, key, None).unwrap();

    assert_eq!(planner.drop_on(&bag, &at, &at).refusal(), None);
    let refused = planner.drop_on(&chest, &at, &at);
    assert_eq!(refused.refusal(), Some(Refusal::NoAccess));
}

#[test]
fn without_an_agent_a_replica_refuses_every_drop() {
    let bag = scripted(list(3));
    let key = put(&bag, &KEY, 1, cell(ROOT, 0, 0));
    put(&bag, &GEM, 1, cell(ROOT, 1, 0));
    script(&bag).set_role(Role::Client);

    for x in [1, 2] {
        let plan = drop_at(&bag, key, cell(ROOT, x, 0));
        assert_eq!(plan.refusal(), Some(Refusal::NotAuthority));
    }
}

#[test]
fn an_item_that_is_gone_has_no_planner() {
    let bag = Inventory::new(list(1));
    let key = put(&bag, &KEY, 1, cell(ROOT, 0, 0));
    bag.remove(key).unwrap();

    let planner = DropPlanner::new(None, &bag, key, None);

    assert_eq!(planner.err(), Some(Refusal::NotFound));
}

/// Three cells long, with the slots `sight` and `muzzle`.
pub fn carbine() -> Definition {
    define("carbine", |it| {
        it.size = Some((3, 1));
        (it.worn_in, it.mounts) = (names(&["weapon"]), names(&["sight", "muzzle"]));
    })
}

pub fn part_for(slot: &str, mounts: &[&str], grow: [i16; 4]) -> Definition {
    define(slot, |it| {
        (it.worn_in, it.mounts) = (names(&[slot]), names(mounts));
        it.abilities.attachment = Some(Attachment {
            grow,
            ..Attachment::default()
        });
    })
}

#[test]
fn a_part_that_is_dropped_on_a_gun_goes_to_the_free_slot_of_its_scope() {
    let bag = Inventory::new(grid(4, 4));
    let gun = put(&bag, &carbine(), 1, cell(ROOT, 0, 0));
    let sight = Location::in_slot(gun, Name::from("sight"));
    let scope = put(&bag, &part_for("sight", &["rail"], [0; 4]), 1, sight);
    let dot = put(&bag, &part_for("rail", &[], [0; 4]), 1, cell(ROOT, 0, 3));

    let plan = drop_at(&bag, dot, cell(ROOT, 1, 0));

    assert_eq!(plan.receiver, Some(gun));
    carry_out(plan, DropKind::Attach);
    let rail = Location::in_slot(scope, Name::from("rail"));
    assert_eq!(item(&bag, dot).location, rail);
}
