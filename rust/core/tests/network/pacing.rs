//! In a crowd, other people's changes are gathered into fewer frames. Answers never wait.

use std::rc::Rc;

use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;

/// A game with a chest that every client watches. The first client plays "ann".
fn crowd(size: usize) -> (Game, Vec<Rc<Peer>>, Inventory) {
    let game = Game::new();
    let clients: Vec<_> = (0..size).map(|_| game.connect()).collect();
    game.server.add_player("ann", body(), clients[0].id);
    let chest = game.server.add_inventory("chest", grid(10, 10));
    game.sync();
    game.settle_patiently();
    (game, clients, chest)
}

fn add_coin(chest: &Inventory) {
    chest.add(&COIN, &Data::default(), 1).unwrap();
}

/// The frames that one client gets while the chest changes on each of 40 ticks.
fn frames_of_40_changes(size: usize) -> usize {
    let (game, clients, chest) = crowd(size);
    let watcher = &clients[size - 1];
    watcher.traffic();
    for _ in 0..40 {
        add_coin(&chest);
        game.step();
    }
    game.settle_patiently();
    game.assert_mirrored(watcher, "chest");
    watcher.link.arrived.take().len()
}

#[test]
fn a_few_clients_hear_of_each_tick_at_once() {
    assert_eq!(frames_of_40_changes(16), 40);
}

#[test]
fn a_crowd_gets_fewer_frames_and_the_same_state() {
    // The first change, then one frame each 40 ms, then the rest.
    assert_eq!(frames_of_40_changes(20), 11);
}

#[test]
fn no_crowd_makes_a_change_wait_over_100_ms() {
    assert_eq!(frames_of_40_changes(300), 5);
}

#[test]
fn an_answer_does_not_wait_and_brings_the_news_along() {
    let (game, clients, chest) = crowd(64);
    let ann = &clients[0];
    for _ in 0..2 {
        add_coin(&chest);
        game.step();
    }
    let request = ann.request("ann", Request::from(request::Close));
    game.step();
    game.step();
    assert_eq!(ann.answer(request), Ok(()));
    game.assert_mirrored(ann, "chest");
    assert_eq!(clients[1].inventory("chest").tree().count(&COIN), 1);
}

#[test]
fn in_a_crowd_a_view_out_of_reach_closes_soon_and_grants_nothing_meanwhile() {
    let (game, clients, chest) = crowd(40);
    add_coin(&chest);
    for (number, client) in clients.iter().enumerate().skip(1) {
        let name = format!("looter{number}");
        game.server.add_player(&name, body(), client.id);
        game.sync();
        assert_eq!(game.ask(client, &name, client.opening("chest")), Ok(()));
    }
    let [idle, greedy] = ["looter1", "looter2"].map(|name| game.server.agent(name));
    hand(&idle).position.set(100.0);
    hand(&greedy).position.set(100.0);
    let client = &clients[2];
    let take = Request::from(request::Transfer {
        source: client.inventory("chest"),
        id: chest.tree().slot(0).unwrap().id,
        units: None,
        target: client.inventory("looter2"),
    });
    assert_eq!(game.ask(client, "looter2", take), Err(Refusal::NoAccess));
    for _ in 0..8 {
        game.step();
    }
    assert_eq!(idle.loot(), None);
}
