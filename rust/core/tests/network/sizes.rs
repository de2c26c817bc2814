//! What replication costs in bytes.

use std::rc::Rc;
use std::time::Duration;

use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;

/// A public stash of 500 plain items, whose owner is a client, and ids that take three bytes.
fn stash() -> (Game, Rc<Peer>, Inventory) {
    let game = Game::new();
    let owner = game.connect();
    game.server.skip_ids_to(1_000_000);
    let stash = game.server.add_player("stash", grid(10, 68), owner.id);
    stash.set_visibility(Visibility::All);
    for kind in [&KEY, &COIN, &NAIL, &GEM, &ROUND].iter().cycle().take(500) {
        let units = kind.max_stack.units();
        stash.add(kind, &Data::default(), units).unwrap();
    }
    assert_eq!(stash.tree().len(), 500);
    game.sync();
    (game, owner, stash)
}

#[test]
fn a_first_sync_takes_at_most_12_bytes_for_each_plain_item() {
    let (_game, owner, _) = stash();
    let bytes = owner.traffic().len();
    println!("first sync: {bytes} bytes");
    assert!(bytes <= 12 * 500);
}

#[test]
fn a_move_among_500_items_takes_at_most_28_bytes_each_way() {
    let (game, owner, stash) = stash();
    let watcher = game.join();
    owner.traffic();
    watcher.traffic();
    let id = stash.tree().slot(250).unwrap().id;
    let number = owner.request(
        "stash",
        owner.moving("stash", id, "stash", cell(ROOT, 9, 67)),
    );
    game.tick(&owner);
    let up = owner.link.up.borrow()[0].len();
    game.settle();

    assert_eq!(owner.answer(number), Ok(()));
    game.assert_mirrored(&watcher, "stash");
    let sizes = [up, watcher.traffic().len(), owner.traffic().len()];
    println!("up, down, and down with the reply: {sizes:?}");
    assert!(sizes.iter().all(|size| (1..=28).contains(size)));
}

#[test]
fn an_idle_game_sends_nothing_and_nor_does_a_change_that_is_taken_back() {
    let (game, _owner, stash) = stash();
    let key = put(&stash, &KEY, 1, cell(ROOT, 9, 67));
    stash.remove(key).unwrap();
    for _ in 0..100 {
        game.wait(Duration::from_secs(1));
        assert!(!game.step());
    }
}

#[test]
fn a_large_frame_is_followed_by_a_tiny_one_for_the_transport_to_hold() {
    let (_game, owner, _) = stash();
    assert_eq!(owner.link.arrived.take().last().unwrap().size(), 1);
}

#[test]
fn a_client_sends_at_most_13_bytes_for_each_node_that_it_loads() {
    let game = Game::new();
    let client = game.join();
    game.wait(Duration::from_secs(1));
    for number in 0..1000 {
        client.add_inventory(&number.to_string(), list(0));
    }
    game.tick(&client);
    let bytes = client.link.up.borrow()[0].len();
    assert!((11_000..=13_000).contains(&bytes), "{bytes}");
}

/// A long text between two numbers.
fn diary(first: i64, last: i64) -> Data {
    let entries = [
        ("first", Value::Int(first)),
        ("text", Value::String("a day ".repeat(500))),
        ("last", Value::Int(last)),
    ];
    let entries = entries.map(|(key, value)| (Value::String(key.into()), value));
    Data::new(&Entries(entries.into())).unwrap()
}

#[test]
fn only_the_values_of_a_dictionary_that_changed_are_sent() {
    let (game, owner, stash) = stash();
    let id = stash.tree().slot(0).unwrap().id;
    let set = |data: Data| {
        stash.set_data(id, data.clone()).unwrap();
        stash.set_own_data(data).unwrap();
    };
    set(diary(0, 0));
    game.settle();
    owner.traffic();

    set(diary(1, 0));
    set(diary(1000, 1));
    game.settle();

    game.assert_mirrored(&owner, "stash");
    assert_eq!(*owner.inventory("stash").tree().own_data(), diary(1000, 1));
    let bytes = owner.traffic().len();
    assert!((1..=48).contains(&bytes), "{bytes}");
}

#[test]
fn loading_a_round_does_not_send_the_rounds_under_it_again() {
    let (game, owner, stash) = stash();
    let place = cell(ROOT, 0, 60);
    put(&stash, &MAGAZINE, 1, place.clone());
    let load = |serial| {
        let round = stack(&ROUND, 1).with_data(data("serial", serial));
        stash.add_at(round, &place).unwrap();
        game.settle();
        owner.traffic().len()
    };
    load(0);

    assert_eq!(load(1), load(2));
    game.assert_mirrored(&owner, "stash");
}
