//! Items spoil, and nothing that is in them is lost.

use std::rc::Rc;

use ns_backpack_core::*;

use crate::common::*;

fn with_clock(layout: Layout) -> (Inventory, Rc<Clock>) {
    let clock = Rc::default();
    (timed(layout, &clock), clock)
}

fn freshness(inventory: &Inventory, id: ItemId) -> f64 {
    item(inventory, id).stack.freshness(inventory.now())
}

pub fn waiting(inventory: &Inventory) -> Vec<(String, i64)> {
    let tree = inventory.tree();
    tree.check_invariants().unwrap();
    waiting_units(tree.overflow())
        .map(|(id, units)| (id.to_string(), units))
        .collect()
}

#[test]
fn full_containers_that_spoil_together_lose_nothing_and_keep_what_is_nested() {
    let (bag, clock) = with_clock(list(1));
    let safe = put(&bag, &SAFE, 1, cell(ROOT, 0, 0));
    let purses = |coins| Preset {
        quantity: 6,
        ..holding(&SAFE, vec![Preset::new(&COIN, coins)])
    };
    for x in 0..3 {
        let source = timed(list(1), &clock);
        source
            .add_preset(&holding(&BASKET, vec![purses(u64::from(x) + 1)]), 0)
            .unwrap();
        source
            .move_to(snapshot(&source).1[0].id, None, &bag, &cell(safe, x, 0))
            .unwrap();
    }

    clock.advance(150.0);

    assert_eq!((total(&bag, &TWIGS), waiting(&bag).len()), (3, 2 * 12));
    bag.set_layout(list(20)).unwrap();
    assert_eq!(bag.reclaim_overflow(&catalog()), Ok(0));
    let tree = bag.tree();
    let purses: std::collections::BTreeSet<_> =
        tree.stacks(&COIN).map(|it| it.location.parent).collect();
    assert_eq!((purses.len(), tree.count(&COIN)), (18, 6 * (1 + 2 + 3)));
}

#[test]
fn a_full_container_on_the_ground_spoils_only_once_it_is_picked_up() {
    let (ground, clock) = with_clock(list(1));
    ground.set_world_item(true);
    ground
        .add_preset(&holding(&BASKET, vec![Preset::new(&KEY, 2)]), 0)
        .unwrap();
    let basket = snapshot(&ground).1[0].id;
    clock.advance(1000.0);
    assert_eq!((freshness(&ground, basket), total(&ground, &KEY)), (0.0, 2));

    let bag = timed(list(3), &clock);
    ground.transfer(basket, None, &bag).unwrap();
    clock.tick(0.0);

    assert_eq!([&BASKET, &TWIGS, &KEY].map(|it| total(&bag, it)), [0, 1, 2]);
}

#[test]
fn stacks_of_different_ages_join_at_the_mean_weighted_by_quantity() {
    let (bag, clock) = with_clock(list(1));
    let fish = put(&bag, &FISH, 3, cell(ROOT, 0, 0));
    clock.advance(80.0);

    bag.add(&FISH, &Data::default(), 1).unwrap();

    assert_near(freshness(&bag, fish), (3.0 * 0.2 + 1.0) / 4.0);
}

#[test]
fn the_rates_of_a_fridge_and_an_ice_box_multiply_from_the_moment_of_moving() {
    let (bag, clock) = with_clock(list(2));
    let mut cold = list(1);
    cold.fittings.spoil_rate = 0.5.into();
    let fridge = timed(cold, &clock);
    let (ice_box, fish) = (
        put(&bag, &ICE_BOX, 1, cell(ROOT, 0, 0)),
        put(&bag, &FISH, 1, cell(ROOT, 1, 0)),
    );

    clock.advance(10.0);
    bag.move_to(fish, None, &bag, &cell(ice_box, 0, 0)).unwrap();
    clock.advance(40.0);
    bag.transfer(ice_box, None, &fridge).unwrap();
    clock.advance(80.0);

    assert_near(freshness(&fridge, fish), 0.7);
}

#[test]
fn a_clock_says_nothing_until_something_spoils_and_stands_still_while_paused() {
    let (bag, clock) = with_clock(list(1));
    put(&bag, &FISH, 4, cell(ROOT, 0, 0));
    script(&bag).heard();
    clock.set_speed(2.0);
    clock.tick(49.0);
    clock.set_paused(true);
    clock.tick(1000.0);
    assert_eq!(script(&bag).heard(), [""; 0]);

    clock.set_paused(false);
    clock.tick(1.0);

    assert_eq!(
        script(&bag).heard(),
        ["removed fish", "added rot", "changed"]
    );
}

#[test]
fn a_long_sleep_follows_a_chain_from_when_each_link_spoiled() {
    let (bag, clock) = with_clock(list(4));
    put(&bag, &FISH, 10, cell(ROOT, 0, 0));
    clock.advance(300.0);
    assert_near(freshness(&bag, snapshot(&bag).1[0].id), 0.5);

    clock.advance(200.0);

    assert_eq!((bag.tree().len(), total(&bag, &COMPOST)), (4, 10));
}

#[test]
fn a_successor_that_must_move_has_aged_where_it_went_however_time_has_passed() {
    let mould = define("mould", |it| {
        (it.size, it.abilities.perishable) = (Some((3, 1)), lasting(100.0, None))
    });
    let cheese = define("cheese", |it| {
        it.abilities.perishable = lasting(10.0, Some(&mould))
    });
    for steps in [1, 80] {
        let (bag, clock) = with_clock(list(2));
        let ice_box = put(&bag, &ICE_BOX, 1, cell(ROOT, 0, 0));
        put(&bag, &cheese, 1, cell(ice_box, 0, 0));

        (0..steps).for_each(|_| clock.advance(80.0 / f64::from(steps)));

        let id = bag.tree().slot(1).unwrap().id;
        assert_near(freshness(&bag, id), 0.6);
    }
}

#[test]
fn food_that_spoils_in_mid_drag_is_not_moved_in_its_successors_name() {
    let (bag, clock) = with_clock(list(2));
    let fish = put(&bag, &FISH, 2, cell(ROOT, 0, 0));
    let goal = cell(ROOT, 1, 0);
    let plan = DropPlanner::new(None, &bag, fish, None)
        .unwrap()
        .drop_on(&bag, &goal, &goal);
    clock.advance(100.0);
    let before = snapshot(&bag);

    let answer = plan.request.unwrap().unwrap().apply();

    assert_eq!((answer, snapshot(&bag)), (Refusal::NotFound.into(), before));
}

#[test]
fn food_that_spoils_into_something_larger_takes_what_room_there_is() {
    let (bag, clock) = with_clock(grid(4, 1));
    put(&bag, &DOUGH, 4, cell(ROOT, 0, 0));
    put(&bag, &KEY, 1, cell(ROOT, 1, 0));

    clock.advance(50.0);

    let loaves = bag.tree().slot(2).unwrap().stack.clone();
    assert_eq!(
        (loaves, waiting(&bag)),
        (stack(&LOAF, 2), vec![("loaf".into(), 2)])
    );
}

#[test]
fn a_stack_that_spoils_into_containers_becomes_one_for_each_unit() {
    let gourd = define("gourd", |it| {
        (it.max_stack, it.abilities.perishable) = (5, lasting(1.0, Some(&SAFE)))
    });
    let (bag, clock) = with_clock(list(2));
    put(&bag, &gourd, 3, cell(ROOT, 0, 0));

    clock.advance(1.0);

    assert_eq!(
        (bag.tree().count(&SAFE), waiting(&bag)),
        (2, vec![("safe".into(), 1)])
    );
}

#[test]
fn nothing_spoils_inside_a_transaction_that_could_undo_it() {
    let (bag, clock) = with_clock(list(1));
    put(&bag, &FISH, 1, cell(ROOT, 0, 0));
    let undone = transaction(|| {
        clock.advance(100.0);
        assert_eq!(total(&bag, &FISH), 1);
        Err::<(), _>(Refusal::Invalid)
    });

    clock.tick(0.0);

    assert_eq!((undone, total(&bag, &ROT)), (Err(Refusal::Invalid), 1));
}

#[test]
fn a_jump_to_another_game_ages_nothing() {
    let (bag, clock) = with_clock(list(1));
    let fish = put(&bag, &FISH, 1, cell(ROOT, 0, 0));
    clock.advance(25.0);

    jump_to_another_game(&clock, 5000.0);
    clock.tick(25.0);

    assert_near(freshness(&bag, fish), 0.5);
}

/// Loads a magazine in the first slot with three darts.
fn load_darts(bag: &Inventory) -> ItemId {
    let magazine = put(bag, &MAGAZINE, 1, cell(ROOT, 0, 0));
    let darts = put(bag, &DART, 3, cell(ROOT, 1, 0));
    bag.move_to(darts, None, bag, &cell(ROOT, 0, 0)).unwrap();
    magazine
}

fn cold(mut layout: Layout, rate: f64) -> Layout {
    layout.fittings.spoil_rate = rate.into();
    layout
}

fn loaded_freshness(bag: &Inventory, id: ItemId) -> f64 {
    bag.tree().rounds(id).next().unwrap().freshness(bag.now())
}

fn jump_to_another_game(clock: &Clock, time: f64) {
    clock.jump_to(Moment {
        time: time.into(),
        ..Moment::new_game()
    });
}

#[test]
fn a_jump_to_another_game_ages_no_loaded_round() {
    for time in [0.0, 5000.0] {
        let (bag, clock) = with_clock(list(2));
        load_darts(&bag);
        clock.advance(25.0);

        jump_to_another_game(&clock, time);
        clock.tick(25.0);

        let id_in = |slot| bag.tree().slot(slot).unwrap().id;
        bag.unload(id_in(0)).unwrap();
        assert_near(freshness(&bag, id_in(1)), 0.5);
    }
}

#[test]
fn a_jump_to_another_game_ages_nothing_that_waits_in_the_overflow() {
    for time in [0.0, 5000.0] {
        let (bag, clock) = with_clock(list(1));
        put(&bag, &FISH, 1, cell(ROOT, 0, 0));
        let mut without_fish = catalog();
        without_fish.remove(&FISH.id);
        bag.deserialize(&bag.serialize().unwrap(), &without_fish)
            .unwrap();
        assert_eq!(waiting(&bag), [("fish".into(), 1)]);
        clock.advance(25.0);

        jump_to_another_game(&clock, time);
        clock.tick(25.0);

        assert_eq!(bag.reclaim_overflow(&catalog()), Ok(0));
        assert_near(freshness(&bag, snapshot(&bag).1[0].id), 0.5);
    }
}

#[test]
fn loaded_rounds_are_as_fresh_in_another_game_as_when_they_were_saved() {
    let (bag, clock) = with_clock(list(2));
    load_darts(&bag);
    clock.advance(25.0);
    let (later, other_clock) = with_clock(list(2));
    other_clock.advance(5000.0);

    later
        .deserialize(&bag.serialize().unwrap(), &catalog())
        .unwrap();

    let id_in = |slot| later.tree().slot(slot).unwrap().id;
    later.unload(id_in(0)).unwrap();
    assert_near(freshness(&later, id_in(1)), 0.75);
}

#[test]
fn food_in_a_freezer_that_melts_ages_from_then_on_in_small_steps_in_one_or_unloaded() {
    for (steps, is_loaded) in [(250, true), (1, true), (1, false)] {
        let (bag, clock) = with_clock(list(1));
        bag.add_preset(&holding(&FREEZER, vec![Preset::new(&FISH, 3)]), 0)
            .unwrap();
        let save = bag.serialize().unwrap();

        (0..steps).for_each(|_| clock.advance(250.0 / f64::from(steps)));
        if !is_loaded {
            bag.deserialize(&save, &catalog()).unwrap();
        }

        assert_eq!([&WET_BOX, &FISH].map(|it| total(&bag, it)), [1, 3]);
        assert_near(freshness(&bag, snapshot(&bag).1[1].id), 0.5);
    }
}

#[test]
fn a_stack_on_the_ground_spoils_into_more_than_a_stack_and_is_split_when_it_is_taken() {
    let (ground, clock) = with_clock(list(1));
    ground.set_world_item(true);
    put(&ground, &DOUGH, 4, cell(ROOT, 0, 0));

    clock.advance(50.0);

    let (bag, loaves) = (timed(list(2), &clock), snapshot(&ground).1.remove(0));
    assert_eq!(loaves.stack, stack(&LOAF, 4));
    assert_eq!(ground.transfer(loaves.id, None, &bag), Ok(4));
    assert_eq!(bag.tree().len(), 2);
}

#[test]
fn what_has_spoiled_and_waits_joins_nothing_fresh_and_no_freezer_keeps_it() {
    let gourd = define("gourd", |it| {
        (it.max_stack, it.abilities.perishable) = (5, lasting(1.0, Some(&SAFE)))
    });
    let (ground, clock) = with_clock(list(1));
    ground.set_world_item(true);
    let waiting = put(&ground, &gourd, 2, cell(ROOT, 0, 0));
    clock.advance(10.0);
    let freezer = timed(cold(list(3), 0.0), &clock);
    let fresh = put(&freezer, &gourd, 3, cell(ROOT, 0, 0));

    assert_eq!(ground.transfer(waiting, None, &freezer), Ok(2));
    clock.tick(0.0);

    assert_eq!([&gourd, &SAFE].map(|it| total(&freezer, it)), [3, 2]);
    assert_near(freshness(&freezer, fresh), 1.0);
}

#[test]
fn loaded_rounds_age_as_fast_as_the_place_of_their_magazine_has_it() {
    let (bag, clock) = with_clock(list(2));
    let freezer = timed(cold(list(1), 0.0), &clock);
    bag.add_preset(&holding(&MAGAZINE, vec![Preset::new(&DART, 3)]), 0)
        .unwrap();
    let magazine = snapshot(&bag).1[0].id;

    clock.advance(10.0);
    bag.transfer(magazine, None, &freezer).unwrap();
    clock.advance(500.0);
    assert_near(loaded_freshness(&freezer, magazine), 0.9);

    freezer.set_layout(cold(list(1), 0.5)).unwrap();
    clock.advance(20.0);
    freezer.transfer(magazine, None, &bag).unwrap();
    clock.advance(30.0);
    assert_near(loaded_freshness(&bag, magazine), 0.5);
}

#[test]
fn loaded_rounds_spoil_where_they_are_in_the_order_of_firing() {
    let (bag, clock) = with_clock(list(2));
    let rounds = vec![
        Preset::new(&MAGAZINE, 1),
        Preset::new(&DART, 2),
        Preset::new(&ROUND, 1),
    ];
    bag.add_preset(&holding(&CARBINE, rounds), 0).unwrap();
    let gun = snapshot(&bag).1[0].id;

    clock.advance(100.0);

    let fired = [(); 3].map(|()| bag.consume_round(gun).unwrap().definition);
    assert_eq!(fired, [ROUND.clone(), DUD.clone(), DUD.clone()]);
}

#[test]
fn loaded_rounds_that_spoil_into_something_else_spill_or_vanish_and_none_is_lost() {
    let spoiling_into = |successor| {
        define("paper_round", |it| {
            (it.max_stack, it.ammo_caliber) = (10, Some("rifle".into()));
            it.abilities.perishable = lasting(1.0, successor);
        })
    };
    for (successor, placed, left) in [
        (Some(&*COMPOST), 3, vec![("compost".into(), 2)]),
        (None, 0, vec![]),
    ] {
        let (bag, clock) = with_clock(list(2));
        let rounds = vec![
            Preset::new(&spoiling_into(successor), 5),
            Preset::new(&ROUND, 1),
        ];
        bag.add_preset(&holding(&MAGAZINE, rounds), 0).unwrap();

        clock.advance(1.0);

        assert_eq!((total(&bag, &COMPOST), waiting(&bag)), (placed, left));
        assert_eq!(bag.tree().round_count(snapshot(&bag).1[0].id), 1);
    }
}

#[test]
fn a_successor_that_the_container_bans_does_not_stay_loaded_in_it() {
    let live = define("live_round", |it| {
        (it.max_stack, it.ammo_caliber) = (10, Some("rifle".into()));
        it.abilities.perishable = lasting(1.0, Some(&ROUND));
    });
    let (bag, clock) = with_clock(list(2));
    let magazine = holding(&MAGAZINE, vec![Preset::new(&live, 5)]);
    bag.add_preset(&holding(&SECURE_CASE, vec![magazine]), 0)
        .unwrap();

    clock.advance(1.0);

    assert_eq!(bag.tree().slot(1).unwrap().stack, stack(&ROUND, 5));
    assert_eq!((total(&bag, &ROUND), total(&bag, &live)), (5, 0));
}

#[test]
fn food_has_aged_as_it_lay_when_it_was_saved_wherever_it_is_loaded() {
    for (saved_rate, loaded_rate, expected) in [(0.0, 1.0, 1.0), (1.0, 0.0, 0.1), (0.5, 1.0, 0.55)]
    {
        let (fridge, clock) = with_clock(cold(list(1), saved_rate));
        put(&fridge, &FISH, 3, cell(ROOT, 0, 0));
        clock.advance(40.0);
        let save = fridge.serialize().unwrap();
        clock.advance(50.0);
        let later = timed(cold(list(1), loaded_rate), &clock);

        later.deserialize(&save, &catalog()).unwrap();

        let fish = snapshot(&later).1[0].id;
        assert_near(freshness(&later, fish), expected);
        clock.advance(5.0);
        assert_near(freshness(&later, fish), expected - 0.05 * loaded_rate);
    }
}

#[test]
fn what_spills_is_not_put_on() {
    let mut layout = list(1);
    layout.fittings.equipment_slots = names(&["feet"]);
    let (bag, clock) = with_clock(layout);
    let basket = put(&bag, &BASKET, 1, cell(ROOT, 0, 0));
    put(&bag, &GREAVES, 1, cell(basket, 0, 0));

    clock.advance(151.0);

    assert_eq!((total(&bag, &TWIGS), total(&bag, &GREAVES)), (1, 0));
    assert_eq!(waiting(&bag), [("greaves".into(), 1)]);
}
