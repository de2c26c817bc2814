//! Requests that cross on their way.

use ns_backpack_core::Refusal::*;
use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;
use crate::stage::Stage;

#[test]
fn of_two_players_who_pick_up_one_rifle_exactly_one_has_it() {
    let stage = Stage::new();
    stage.lay_down(&RIFLE, 1);
    let players = [(&stage.ann, "ann"), (&stage.bob, "bob")];
    let asked = players.map(|(peer, name)| (peer, peer.request(name, peer.picking_up("ground1"))));
    stage.game.settle();
    let answers = asked.map(|(peer, number)| peer.answer(number));
    assert_eq!(answers, [Ok(()), Err(NoAccess)]);
    let rifles = ["ann", "bob", "ground1"].map(|name| stage.total(name, &RIFLE));
    assert_eq!(rifles, [1, 0, 0]);
}

#[test]
fn one_merge_sent_five_times_keeps_the_total() {
    for stage in Stage::both() {
        let ann = &stage.ann;
        let coins = stage.put("ann", &COIN, 30, cell(ROOT, 0, 0));
        stage.put("ann", &COIN, 20, cell(ROOT, 1, 0));
        let merge = ann.moving("ann", coins, "ann", cell(ROOT, 1, 0));
        let numbers = [(); 5].map(|()| ann.request("ann", merge.clone()));
        stage.game.settle();
        let successes = numbers.iter().filter(|it| ann.answer(**it).is_ok());
        assert_eq!(successes.count(), 1);
        assert_eq!(total(&ann.inventory("ann"), &COIN), 50);
    }
}

#[test]
fn picking_up_a_bag_closes_the_view_of_whoever_was_looting_it() {
    let stage = Stage::new();
    let Stage { ann, bob, .. } = &stage;
    let pack = stage.lay_down(&PACK, 1);
    let key = stage.put("ground1", &KEY, 1, cell(pack, 0, 0));
    stage.ann_opens("ground1");

    bob.request("bob", bob.picking_up("ground1"));
    stage.game.tick(bob);
    stage.game.carry_packets(bob, 1);
    let late = ann.transferring("ground1", key, "ann");
    assert_eq!(stage.ann_asks(late), Err(NoAccess));

    assert_eq!(ann.agent("ann").loot(), None);
    assert!(ann.inventory("ground1").tree().is_empty());
    let keys = ["ann", "bob", "ground1"].map(|name| stage.total(name, &KEY));
    assert_eq!(keys, [0, 1, 0]);
}

#[test]
fn a_peer_that_a_handler_disconnects_gets_no_further_request_through() {
    let stage = Stage::new();
    let (ann, server, id) = (&stage.ann, &stage.server, stage.ann.id);
    let kicker = std::rc::Rc::downgrade(server);
    hand(&server.agent("ann")).on_action(move |_, _, _| {
        kicker.upgrade().unwrap().network.disconnect(id);
        Outcome::OK
    });
    ann.request("ann", ann.acting("cheat", "ann", ROOT, Data::default()));
    ann.request("ann", ann.opening("chest"));
    stage.game.settle();
    assert_eq!(server.agent("ann").loot(), None);
}
