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

fn add_key(chest: &Inventory) {
    chest.add(&KEY, &Data::default(), 1).unwrap();
}

/// The frames that one client gets while the chest changes on each of 40 ticks.
fn frames_of_40_changes(size: usize) -> usize {
    let (game, clients, chest) = crowd(size);
    let watcher = &clients[size - 1];
    watcher.traffic();
    for _ in 0..40 {
        add_key(&chest);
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
    assert_eq!(frames_of_40_changes(40), 11);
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
        add_key(&chest);
        game.step();
    }
    let request = ann.request("ann", Request::Close);
    game.step();
    game.step();
    assert_eq!(ann.answer(request), Ok(()));
    game.assert_mirrored(ann, "chest");
    assert_eq!(clients[1].inventory("chest").tree().len(), 1);
}
