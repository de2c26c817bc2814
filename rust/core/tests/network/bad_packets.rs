//! What the server does with packets that no honest client sends.

use std::time::Duration;

use ns_backpack_core::Refusal::*;
use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;
use crate::stage::{Stage, bulky_data};

const ANNS_AGENT: u32 = 2;

/// The packet in which Ann asks to take one gem from the open chest. It has not been sent.
fn taking_a_gem(stage: &Stage) -> Vec<u8> {
    let ann = &stage.ann;
    let split = ann.splitting("chest", stage.gems, Some(1), "ann", cell(ROOT, 0, 0));
    ann.request("ann", split);
    stage.game.tick(ann);
    ann.link.up.borrow_mut().pop_front().unwrap()
}

/// Sends packets in Ann's name, and tells how many gems she has then.
fn gems_after(stage: &Stage, packets: &[&[u8]]) -> u64 {
    for packet in packets {
        stage.game.forge(&stage.ann, packet);
    }
    stage.game.settle();
    assert_eq!(stage.server.errors(), []);
    stage.total("ann", &GEM)
}

fn looting() -> Stage {
    let stage = Stage::new();
    stage.ann_opens("chest");
    stage.forget();
    stage
}

#[test]
fn a_malformed_packet_is_dropped_without_a_word() {
    let stage = looting();
    let packet = taking_a_gem(&stage);
    let mut packets: Vec<&[u8]> = (0..packet.len()).map(|end| &packet[..end]).collect();
    packets.extend([&[0xff; 40][..], &[9], &[4, 1, 2, 0xff, 0xff, 0xff, 0x7f]]);
    assert_eq!(gems_after(&stage, &packets), 0);
    assert_eq!(stage.ann.traffic(), []);
    assert_eq!(gems_after(&stage, &[&packet]), 1);
}

#[test]
fn a_request_with_a_malformed_body_is_refused() {
    let stage = looting();
    let number = stage.ann.request("ann", Request::from(request::Close));
    stage.game.tick(&stage.ann);
    stage.ann.link.up.take();
    gems_after(&stage, &[&wire::request(number.0, ANNS_AGENT, &[0xff; 3])]);
    assert_eq!(stage.ann.answer(number), Err(Invalid));
}

#[test]
fn an_oversized_packet_is_dropped_whole_and_the_largest_action_is_not() {
    let stage = looting();
    let padded = [taking_a_gem(&stage), wire::received(0).repeat(11_000)].concat();
    assert_eq!(gems_after(&stage, &[&padded]), 0);

    let args = bulky_data(limits::DATA_BYTES - 8, 0);
    let largest = stage.ann.acting(&"a".repeat(256), "ann", ROOT, args);
    assert_eq!(stage.ann_asks(largest), Ok(()));
}

#[test]
fn a_repeated_or_stale_request_is_not_carried_out() {
    let stage = looting();
    let skipped = stage.ann.request("ann", Request::from(request::Close));
    stage.game.tick(&stage.ann);
    stage.ann.link.up.take();
    let newer = taking_a_gem(&stage);
    let (_kind, _number, _agent, body): (u8, u64, u32, _) = postcard::from_bytes(&newer).unwrap();
    let older = wire::request(skipped.0, ANNS_AGENT, body);
    assert_eq!(gems_after(&stage, &[&newer, &newer.repeat(2)]), 1);
    assert_eq!(gems_after(&stage, &[&newer, &older]), 1);
    assert_eq!(stage.ann.answers().len(), 1);
}

#[test]
fn a_packet_counts_only_from_a_client_that_has_greeted() {
    let stage = looting();
    let packet = taking_a_gem(&stage);
    for sender in [PeerId(99), PeerId::SERVER, PeerId(0), PeerId(-1)] {
        (stage.server.network).receive_packet(sender, &packet, Duration::ZERO);
    }
    assert_eq!(gems_after(&stage, &[]), 0);
}

#[test]
fn requests_over_the_rate_are_refused_for_that_peer_and_that_second() {
    let Stage { game, ann, bob, .. } = Stage::new();
    let successes = |peer: &Peer, agent| {
        let numbers = [(); 25].map(|()| peer.request(agent, Request::from(request::Close)));
        game.settle();
        let answers = numbers.map(|number| peer.answer(number));
        assert!(
            answers
                .iter()
                .all(|it| matches!(it, Ok(()) | Err(TooFrequent)))
        );
        answers.iter().flatten().count()
    };
    game.server.network.configure(Settings {
        request_rate: 10,
        ..Settings::default()
    });
    assert_eq!(successes(&ann, "ann"), 10);
    ann.restart(Role::Client);
    assert_eq!(successes(&ann, "ann"), 0, "a new session gives no more");
    assert_eq!(successes(&bob, "bob"), 10);
    game.wait(Duration::from_secs(60));
    assert_eq!(successes(&ann, "ann"), 10);
    game.server.network.configure(Settings {
        request_rate: 0,
        ..Settings::default()
    });
    assert_eq!(successes(&ann, "ann"), 25);
}

#[test]
fn a_client_cannot_begin_sessions_without_end() {
    let Stage { game, ann, .. } = Stage::new();
    game.wait(Duration::from_secs(1));
    for session in 1000..1040 {
        game.forge(&ann, &wire::greeting(PROTOCOL, session));
        game.tick(&game.server);
    }
    assert_eq!(ann.link.down.borrow().len(), 2);
}

#[test]
fn watching_one_inventory_twice_sends_it_once() {
    let Stage { game, ann, .. } = Stage::new();
    for handle in [5, 50, 51] {
        game.forge(&ann, &wire::watch_inventory(handle, "chest"));
    }
    game.settle();
    assert_eq!(ann.traffic(), []);
}
