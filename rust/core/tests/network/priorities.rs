//! What a player waits for goes first, and a newer state replaces one that has not been sent.

use std::collections::VecDeque;

use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;
use crate::stage::{Stage, bulky_data};

/// The ticks that a frame spends on its way.
const DELAY: usize = 10;

/// Steps a client whose frames are late, until `is_done`. Tells the ticks that it took.
fn run_late(game: &Game, client: &Peer, mut is_done: impl FnMut() -> bool) -> usize {
    let mut on_the_way = VecDeque::from(vec![VecDeque::new(); DELAY]);
    let ticks = (1..10_000).find(|_| {
        on_the_way.push_back(client.link.down.take());
        client.link.down.replace(on_the_way.pop_front().unwrap());
        game.step();
        is_done()
    });
    on_the_way.push_back(client.link.down.take());
    (client.link.down).replace(on_the_way.into_iter().flatten().collect());
    ticks.expect("it never ends")
}

/// The ticks until Ann has the answer to a move in her own bag. `meanwhile` runs in each.
fn answer_time(stage: &Stage, mut meanwhile: impl FnMut()) -> usize {
    let key = stage.put("ann", &KEY, 1, cell(ROOT, 0, 0));
    let (mut ticks, mut asked) = (0, None);
    // By then the window is full of whatever else there is to send.
    let all = run_late(&stage.game, &stage.ann, || {
        meanwhile();
        ticks += 1;
        if ticks == 3 * DELAY {
            asked = Some(stage.ann_sends(stage.ann.moving("ann", key, "ann", cell(ROOT, 1, 0))));
        }
        stage.ann.answers().iter().any(|it| Some(it.0) == asked)
    });
    assert_eq!(
        item(&stage.ann.inventory("ann"), key).location,
        cell(ROOT, 1, 0)
    );
    all - 3 * DELAY
}

/// Gives each entry a new pose.
fn shake(roster: &Inventory, ids: &[ItemId], pose: i64) {
    let data = bulky_data(20, pose);
    transaction(|| {
        ids.iter()
            .try_for_each(|id| roster.set_data(*id, data.clone()))
    })
    .unwrap();
}

#[test]
fn an_answer_does_not_wait_for_two_thousand_moving_items() {
    let quiet = answer_time(&Stage::new(), || {});
    let stage = Stage::new();
    let (roster, ids) = stage.add_roster(2000);
    let mut pose = 0;
    let busy = answer_time(&stage, || {
        pose += 1;
        shake(&roster, &ids, pose);
    });
    assert_eq!(busy, quiet);
    stage.game.settle();
    stage.game.assert_mirrored(&stage.ann, ROSTER);
}

#[test]
fn an_answer_overtakes_a_large_inventory_that_is_on_its_way() {
    let quiet = answer_time(&Stage::new(), || {});
    let stage = Stage::new();
    let store = stage.server.add_inventory("store", list(40));
    store.add(&KEY, &bulky_data(16_000, 0), 40).unwrap();
    stage.ann.mirror(&stage.server);
    assert_eq!(answer_time(&stage, || {}), quiet);
    assert!(!stage.ann.inventory("store").is_synced());
    stage.game.settle();
    stage.game.assert_mirrored(&stage.ann, "store");
}

#[test]
fn an_answer_follows_the_large_inventory_that_it_is_about() {
    let stage = Stage::new();
    let store = stage.server.add_inventory("store", list(40));
    store.add(&KEY, &bulky_data(16_000, 0), 10).unwrap();
    stage.ann.mirror(&stage.server);
    stage.game.play(0.02);
    stage.ann_sends(stage.ann.opening("store"));
    run_late(&stage.game, &stage.ann, || !stage.ann.answers().is_empty());
    stage.game.assert_mirrored(&stage.ann, "store");
    assert!(stage.ann.agent("ann").loot().is_some());
}

#[test]
fn an_inventory_that_is_on_its_way_is_not_blamed_for_another_that_is_gone() {
    let stage = Stage::new();
    let key = stage.lay_down(&KEY, 1);
    stage.server.free("ground1");
    let store = stage.server.add_inventory("store", list(40));
    store.add(&KEY, &bulky_data(16_000, 0), 10).unwrap();
    stage.ann.add_inventory("store", list(0));
    stage.game.play(0.02);
    let request = stage.ann.transferring("ground1", key, "store");
    assert_eq!(stage.ann_asks(request), Err(Refusal::NoAccess));
    assert_eq!(stage.ann.errors(), []);
}

#[test]
fn a_player_who_joins_a_crowded_level_gets_their_own_bag_first() {
    let join = |chests| {
        let (game, own) = (Game::new(), "zoe");
        for number in 0..chests {
            let chest = (game.server).add_inventory(&format!("chest{number}"), list(4));
            give(&chest, &KEY, 4);
        }
        let client = game.connect();
        give(&game.server.add_player(own, body(), client.id), &GEM, 3);
        client.mirror(&game.server);
        let is_there =
            || client.inventory(own).is_synced() && client.agent(own).peer() == client.id;
        let ticks = run_late(&game, &client, is_there);
        game.settle_patiently();
        while game.step()
            || !client
                .inventories
                .borrow()
                .values()
                .all(Inventory::is_synced)
        {
            assert!(game.now().as_secs() < 30, "the level never arrives");
        }
        ticks
    };
    assert_eq!(join(5000), join(0));
}

#[test]
fn a_newer_pose_replaces_one_that_has_not_been_sent() {
    let stage = Stage::new();
    let (roster, ids) = stage.add_roster(100);
    stage.ann.link.is_blocked.set(true);
    for pose in 0..1000 {
        shake(&roster, &ids, pose);
        stage.game.step();
    }
    stage.ann.link.is_blocked.set(false);
    stage.game.settle();
    stage.game.assert_mirrored(&stage.ann, ROSTER);
    // One frame was ready before the link stalled, and then each entry goes once.
    let bytes = stage.ann.traffic().len();
    assert!(bytes < Capacity::MOST.message_bytes + 100 * 48, "{bytes}");
}

#[test]
fn an_entry_that_keeps_changing_holds_no_other_back() {
    let stage = Stage::new();
    let (roster, ids) = stage.add_roster(2000);
    let (replica, mut pose) = (stage.ann.inventory(ROSTER), 0);
    run_late(&stage.game, &stage.ann, || {
        pose += 1;
        shake(&roster, &ids, pose);
        assert!(pose < 200, "an entry starves");
        let has_moved = |id: &ItemId| item(&replica, *id).stack.full_data() != Data::default();
        ids.iter().all(has_moved)
    });
}
