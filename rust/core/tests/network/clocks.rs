//! A client's game time follows the server's, and a steady flow of it costs nothing.

use std::time::Duration;

use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;

fn play_for(game: &Game, seconds: u32) {
    for _ in 0..seconds {
        game.wait(Duration::from_secs(1) - TICK);
        game.step();
    }
}

#[track_caller]
fn assert_in_step(game: &Game, client: &Peer) {
    let lag = game.server.clock().time() - client.clock().time();
    assert!(lag.abs() < 0.1, "it is {lag} s behind");
}

#[test]
fn a_thousand_perishables_send_no_bytes_until_they_spoil() {
    let game = Game::with_clocks();
    let pantry = game.server.add_inventory("pantry", list(1000));
    assert_eq!(pantry.add(&FISH, &Data::default(), 10_000), Ok(10_000));
    let client = game.join();
    client.traffic();

    play_for(&game, 90);

    assert_eq!(client.traffic(), []);
    let replica = client.inventory("pantry");
    let freshness = replica
        .tree()
        .slot(0)
        .unwrap()
        .stack
        .freshness(replica.now());
    assert!((freshness - 0.1).abs() < 0.01, "{freshness}");
    play_for(&game, 11);
    game.settle();
    assert_eq!(total(&replica, &ROT), 10_000);
    game.assert_mirrored(&client, "pantry");
}

#[test]
fn a_late_joiner_gets_the_time_and_hears_of_sleep_speed_and_pauses() {
    let game = Game::with_clocks();
    let clock = game.server.clock();
    clock.advance(5000.0);
    let client = game.join();
    assert_in_step(&game, &client);

    let changes: [&dyn Fn(); 3] = [&|| clock.advance(600.0), &|| clock.set_speed(3.0), &|| {
        clock.set_paused(true)
    }];
    for change in changes {
        change();
        game.settle();
        play_for(&game, 5);
        assert_in_step(&game, &client);
    }

    assert!(client.clock().is_following());
    game.disconnect(&client);
    game.tick(&client);
    assert!(!client.clock().is_following());
}

#[test]
fn a_replica_never_spoils_by_its_own_clock() {
    let game = Game::with_clocks();
    put(
        &game.server.add_inventory("pantry", list(1)),
        &FISH,
        1,
        cell(ROOT, 0, 0),
    );
    let client = game.join();

    client.clock().tick(1000.0);

    game.assert_mirrored(&client, "pantry");
}

#[test]
fn joining_an_older_game_does_not_age_a_clients_own_food() {
    let game = Game::with_clocks();
    game.server.clock().advance(5000.0);
    let client = game.connect();
    let stash = client.add_inventory("stash", list(1));
    stash.set_replicated(false);
    let fish = put(&stash, &FISH, 1, cell(ROOT, 0, 0));

    game.settle();

    assert_in_step(&game, &client);
    assert!(item(&stash, fish).stack.freshness(stash.now()) > 0.99);
}
