//! Players craft by hand and at a station, from what they may touch and nothing else.

use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;
use crate::stage::Stage;

#[test]
fn a_craft_draws_on_the_chests_that_the_player_could_open() {
    for stage in Stage::both() {
        let ann = &stage.ann;
        stage.put("ann", &OAK, 1, cell(ROOT, 0, 0));
        stage.put("bob", &OAK, 9, cell(ROOT, 0, 0));
        give(&stage.chest, &PINE, 4);
        stage.assert_refused(
            vec![
                ann.crafting("plank", 1, &[]),
                ann.crafting("plank", 3, &["chest", "chest", "ann"]),
            ],
            Refusal::MissingItems,
        );
        stage.assert_refused(
            vec![
                ann.crafting("plank", 1, &["bob"]),
                ann.crafting_on("bob", "plank", 1),
                ann.crafting_on("chest", "plank", 1),
            ],
            Refusal::NoAccess,
        );
        stage.move_ann_to(9.0);
        stage.assert_refused(
            vec![ann.crafting("plank", 1, &["chest"])],
            Refusal::NoAccess,
        );

        stage.move_ann_to(0.0);
        assert_eq!(stage.ann_asks(ann.crafting("plank", 2, &["chest"])), Ok(()));
        assert_eq!(
            [tell(&ann.inventory("ann")), tell(&stage.chest)],
            ["plank 2", "gem 5, pine 1"]
        );
    }
}

#[test]
fn nothing_is_crafted_out_of_a_corpses_secure_case() {
    let stage = Stage::new();
    let case = stage.put("bob", &SECURE_CASE, 1, cell(ROOT, 0, 0));
    stage.put("bob", &OAK, 2, cell(case, 0, 0));
    stage.server.agent("bob").set_alive(false);
    stage.assert_refused(
        vec![stage.ann.crafting("plank", 1, &["bob"])],
        Refusal::MissingItems,
    );
}

#[test]
fn senseless_counts_and_recipes_that_are_not_for_hands_are_refused() {
    let stage = Stage::new();
    let ann = &stage.ann;
    stage.put("ann", &OAK, 9, cell(ROOT, 0, 0));
    stage.put("ann", &ORE, 9, cell(ROOT, 1, 0));
    let senseless = [0, limits::CRAFTS + 1, u64::MAX].into_iter();
    let senseless = senseless.flat_map(|times| {
        [
            ann.crafting("plank", times, &[]),
            ann.crafting_on("ann", "plank", times),
        ]
    });
    stage.assert_refused(
        senseless
            .chain([ann.crafting("plank", 1, &["chest"; 65])])
            .collect(),
        Refusal::Invalid,
    );
    stage.assert_refused(
        vec![ann.crafting("plank", 1_000_000, &[])],
        Refusal::MissingItems,
    );
    stage.assert_refused(
        vec![ann.crafting("", 1, &[]), ann.crafting("unknown", 1, &[])],
        Refusal::NotFound,
    );
    stage.assert_refused(
        vec![
            ann.crafting("gift", 1, &[]),
            ann.crafting("ingot", 1, &[]),
            ann.ordering("ann", "ingot", 1),
        ],
        Refusal::NotAllowed,
    );
}

/// Both players have a furnace open, and Ann has ordered an ingot. Gives the server's furnace.
fn order_an_ingot(stage: &Stage) -> Inventory {
    let inventory = stage.server.add_private("furnace", furnace_layout(2));
    Station::new(&inventory, furnace(false), book()).unwrap();
    give(&inventory, &COAL, 1);
    stage.put("ann", &ORE, 2, cell(ROOT, 0, 0));
    stage.game.sync();
    stage.assert_refused(
        vec![
            stage.ann.ordering("furnace", "ingot", 1),
            stage.ann.cancelling("furnace", 1),
        ],
        Refusal::NoAccess,
    );
    stage.both_open("furnace");
    assert_eq!(
        stage.ann_asks(stage.ann.ordering("furnace", "ingot", 1)),
        Ok(())
    );
    stage.game.settle();
    inventory
}

#[test]
fn a_working_station_sends_nothing_and_its_viewers_see_its_progress() {
    let stage = Stage::with_clocks();
    order_an_ingot(&stage);
    stage.forget();
    (0..500).for_each(|_| assert!(!stage.game.step()));
    let station = stage.bob.inventory("furnace").station().unwrap();
    assert!(
        (0.5..0.52).contains(&station.progress()),
        "{}",
        station.progress()
    );
    assert_eq!(station.orders().len(), 1);
}

#[test]
fn of_two_players_who_take_one_output_only_one_gets_it() {
    let stage = Stage::with_clocks();
    let furnace = order_an_ingot(&stage);
    stage.server.clock().advance(10.0);
    stage.game.settle();
    let ingot = furnace.tree().stacks(&INGOT).next().unwrap().id;
    let answers = stage.race(|peer, name| peer.transferring("furnace", ingot, name));
    assert_eq!(answers, [Ok(()), Err(Refusal::NoAccess)]);
    assert_eq!(
        ["ann", "bob", "furnace"].map(|name| stage.total(name, &INGOT)),
        [1, 0, 0]
    );
}

#[test]
fn of_two_players_who_cancel_one_order_only_one_is_refunded() {
    let stage = Stage::with_clocks();
    order_an_ingot(&stage);
    assert_eq!(
        stage.race(|peer, _| peer.cancelling("furnace", 1)),
        [Ok(()), Err(Refusal::NotFound)]
    );
    assert_eq!(
        ["ann", "bob", "furnace"].map(|name| stage.total(name, &ORE)),
        [2, 0, 0]
    );
}

#[test]
fn a_clients_previews_of_crafting_foretell_the_answer_and_change_nothing() {
    let stage = Stage::with_clocks();
    order_an_ingot(&stage);
    stage.put("ann", &PLANK, 1, cell(ROOT, 1, 0));
    stage.put("ann", &PLANK, 1, cell(ROOT, 2, 0));
    let ann = &stage.ann;
    stage.assert_foretold(
        ann.crafting_on("ann", "bucket", 2),
        Err(Refusal::MissingItems),
    );
    stage.assert_foretold(ann.crafting_on("ann", "bucket", 1), Ok(()));
    stage.assert_foretold(ann.cancelling("furnace", 1), Ok(()));
    stage.assert_foretold(
        ann.ordering("furnace", "ingot", 2),
        Err(Refusal::MissingItems),
    );
    stage.assert_foretold(ann.ordering("furnace", "ingot", 1), Ok(()));
    stage.put("ann", &OAK, 2, cell(ROOT, 3, 0));
    stage.assert_foretold(ann.crafting("plank", 1, &[]), Ok(()));
    assert_eq!(hand(&ann.agent("ann")).crafts.get(), 0);
    assert_eq!(hand(&stage.server.agent("ann")).crafts.get(), 2);
}
