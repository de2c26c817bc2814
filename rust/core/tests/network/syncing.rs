//! Joining, reloading, renaming and reconnecting.

use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;
use crate::stage::{Stage, bulky_data};

#[test]
fn a_late_joiner_opens_a_chest_with_a_nested_bag_and_has_the_servers_ids() {
    let stage = Stage::new();
    let Stage { game, server, .. } = &stage;
    let pack = stage.put("chest", &PACK, 1, cell(ROOT, 2, 2));
    let pouch = stage.put("chest", &POUCH, 1, cell(pack, 3, 3));
    stage.put(
        "chest",
        &HOOK,
        2,
        cell(pouch, 0, 0).turned(Rotation::new(3)),
    );
    stage.put("chest", &MAGAZINE, 1, cell(pack, 0, 0));
    stage.put("chest", &ROUND, 2, cell(pack, 0, 0));
    stage.put("chest", &TRACER, 1, cell(pack, 0, 0));
    stage.chest.set_data(pouch, data("owner", 7)).unwrap();

    let late = game.connect();
    server.add_player("cat", body(), late.id);
    game.sync();
    assert_eq!(game.ask(&late, "cat", late.opening("chest")), Ok(()));
    game.assert_mirrored(&late, "chest");
}

#[test]
fn the_first_state_replaces_what_a_client_had_and_is_announced_once() {
    let game = Game::new();
    let chest = game.server.add_inventory("chest", grid(2, 2));
    put(&chest, &KEY, 1, cell(ROOT, 1, 1));
    let client = game.connect();
    client.restart(Role::Authority);
    let replica = client.add_inventory("chest", list(3));
    // It has the id of the server's key.
    let pouch = put(&replica, &POUCH, 1, cell(ROOT, 2, 0));
    put(&replica, &COIN, 1, cell(pouch, 0, 0));
    client.restart(Role::Client);
    client.heard.take();
    assert!(!replica.is_synced());

    game.settle();
    game.assert_mirrored(&client, "chest");
    let name = || Name::from("chest");
    let expected = [Heard::Changed(name()), Heard::Synced(name())];
    assert_eq!(client.heard.take(), expected);

    chest.reset_slots(Slots::list(5).unwrap()).unwrap();
    game.settle();
    game.assert_mirrored(&client, "chest");
    assert_eq!(client.heard.take(), expected[..1]);
}

#[test]
fn a_client_may_load_an_inventory_before_the_server_does() {
    let game = Game::new();
    let client = game.connect();
    let replica = client.add_inventory("chest", list(0));
    game.settle();
    assert!(!replica.is_synced());
    game.server.add_inventory("chest", list(4));
    game.settle();
    game.assert_mirrored(&client, "chest");
}

#[test]
fn an_inventory_follows_a_change_of_address_on_either_peer_first() {
    for is_server_first in [true, false] {
        let stage = Stage::new();
        stage.ann_opens("chest");
        let mut peers = [&stage.ann, &stage.server];
        peers.rotate_left(is_server_first.into());
        for peer in peers {
            let chest = peer.inventory("chest");
            peer.network.add_inventory(Address::of("moved"), &chest);
            stage.chest.add(&KEY, &Data::default(), 1).unwrap();
            stage.game.settle();
        }
        stage.game.assert_mirrored(&stage.ann, "chest");
        assert!(!stage.bob.inventory("chest").is_synced());
        assert!(stage.ann.agent("ann").loot().is_some());
        let take = stage.ann.transferring("chest", stage.gems, "ann");
        assert_eq!(stage.ann_asks(take), Ok(()));
    }
}

#[test]
fn a_new_inventory_at_an_old_address_takes_its_place() {
    let stage = Stage::new();
    stage.server.add_inventory("chest", list(2));
    stage.put("chest", &KEY, 1, cell(ROOT, 1, 0));
    stage.chest.set_visibility(Visibility::All);
    stage.game.settle();
    stage.game.assert_mirrored(&stage.bob, "chest");
}

#[test]
fn a_lost_greeting_is_repeated() {
    let game = Game::new();
    game.server.add_inventory("chest", list(1));
    let client = game.connect();
    game.tick(&client);
    client.link.up.take();
    game.sync();
    assert!(!client.inventory("chest").is_synced());
    game.settle_patiently();
    game.assert_mirrored(&client, "chest");
}

#[test]
fn a_client_that_restarts_on_the_same_connection_syncs_again() {
    let stage = Stage::new();
    stage.put("ann", &KEY, 1, cell(ROOT, 0, 0));
    // A frame of the old session is still on its way.
    stage.game.step();
    stage.ann.restart(Role::Client);
    stage.game.settle();
    stage.game.assert_mirrored(&stage.ann, "ann");
    assert_eq!(stage.ann.errors(), []);
}

#[test]
fn a_network_made_anew_on_a_living_connection_syncs() {
    let Stage { game, ann, .. } = Stage::new();
    let successor = game.connect_as(ann.id);
    game.sync();
    game.assert_mirrored(&successor, "ann");
}

#[test]
fn a_replica_stays_read_only_after_a_drop_until_its_peer_goes_offline() {
    let stage = Stage::new();
    stage.ann_opens("chest");
    let replica = stage.ann.inventory("chest");
    stage.game.disconnect(&stage.ann);
    assert_eq!(stage.ann.agent("ann").loot(), None);
    assert!(!replica.is_synced());
    assert_eq!(replica.remove(stage.gems), Err(Refusal::NotAuthority));
    stage.ann.restart(Role::Authority);
    assert_eq!(replica.remove(stage.gems), Ok(()));
}

#[test]
fn megabytes_arrive_in_small_frames_while_they_keep_changing() {
    let game = Game::new();
    let stash = game.server.add_inventory("stash", grid(32, 32));
    stash.add(&KEY, &bulky_data(16_000, 0), 400).unwrap();
    let client = game.connect();
    client.mirror(&game.server);
    let mut steps = 0;
    while !client.inventory("stash").is_synced() {
        steps += 1;
        stash.add(&KEY, &data("step", steps), 1).unwrap();
        game.step();
    }
    game.settle();

    game.assert_mirrored(&client, "stash");
    let frames = client.link.arrived.take();
    assert!(frames.iter().map(Frame::size).sum::<usize>() > 6_400_000);
    assert!(frames.iter().all(|frame| frame.size() <= 24 * 1024 + 1));
    assert!(frames.windows(2).all(|pair| pair[0].patch != pair[1].patch));
}

#[test]
fn of_many_large_inventories_the_first_does_not_wait_for_the_last() {
    let game = Game::new();
    let bulk = bulky_data(16_000, 0);
    for number in 10..50 {
        let chest = game.server.add_inventory(&format!("{number}"), list(4));
        chest.add(&KEY, &bulk, 4).unwrap();
    }
    let client = game.connect();
    client.mirror(&game.server);
    while !client.inventory("10").is_synced() {
        game.step();
    }
    assert!(client.traffic().len() < 100_000);
}
