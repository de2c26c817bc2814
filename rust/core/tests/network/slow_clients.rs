//! A client that does not keep up costs bounded memory, harms nobody, and can catch up.

use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;
use crate::memory::held;
use crate::stage::{Stage, bulky_data};

const MIB: isize = 1 << 20;

/// Makes 16 MB of patches while `stall` holds for Bob, and gives the bytes that were sent to him.
fn outrun_bob(stall: impl Fn(&Link, bool)) -> usize {
    let stage = Stage::new();
    let Stage { game, chest, .. } = &stage;
    chest.set_visibility(Visibility::All);
    let states = [0, 1].map(|number| bulky_data(16_000, number));
    stage.forget();
    stall(&stage.bob.link, true);
    let before = held();
    for state in states.iter().cycle().take(1000) {
        chest.set_data(stage.gems, state.clone()).unwrap();
        game.step();
        stage.ann.traffic();
    }
    assert!(held() - before < 2 * MIB);
    assert_eq!(stage.ann_asks(Request::from(request::Close)), Ok(()));
    game.assert_mirrored(&stage.ann, "chest");
    let sent = stage.bob.link.down.borrow().iter().map(Frame::size).sum();

    stall(&stage.bob.link, false);
    game.settle();
    game.assert_mirrored(&stage.bob, "chest");
    assert_eq!(stage.bob.errors(), []);
    sent
}

#[test]
fn a_client_that_never_confirms_is_sent_one_window_and_no_more() {
    let sent = outrun_bob(|link, stalls| link.is_frozen.set(stalls));
    assert!((40_000..=48 * 1024).contains(&sent), "{sent}");
}

#[test]
fn a_transport_that_is_never_ready_is_given_nothing() {
    assert_eq!(outrun_bob(|link, stalls| link.is_blocked.set(stalls)), 0);
}

#[test]
fn confirming_more_than_was_sent_does_not_widen_the_window() {
    let stage = Stage::new();
    let Stage { game, ann, .. } = &stage;
    game.forge(ann, &wire::received(u64::MAX));
    ann.link.is_frozen.set(true);
    let body = stage.server.inventory("ann");
    body.add(&KEY, &bulky_data(16_000, 0), 8).unwrap();
    for _ in 0..20 {
        game.step();
    }
    let sent: usize = ann.link.down.borrow().iter().map(Frame::size).sum();
    assert!(sent < 49 * 1024, "{sent}");
}

#[test]
fn a_client_that_asks_and_never_listens_loses_its_session_and_is_told() {
    let stage = Stage::new();
    let Stage { game, ann, bob, .. } = &stage;
    ann.link.is_frozen.set(true);
    let before = held();
    // Long numbers make long replies: these would be 6 MB.
    let mut numbers = u64::MAX / 2..;
    for _ in 0..500 {
        let requests = numbers
            .by_ref()
            .take(1000)
            .map(|it| wire::request(it, 2, &[]));
        game.forge(ann, &requests.collect::<Vec<_>>().concat());
        game.step();
        assert!(held() - before < 4 * MIB);
    }
    assert_eq!(game.ask(bob, "bob", bob.opening("chest")), Ok(()));

    ann.link.is_frozen.set(false);
    stage.put("ann", &KEY, 1, cell(ROOT, 0, 0));
    game.settle_patiently();
    assert_eq!(ann.errors(), [NetError::FellBehind]);
    game.assert_mirrored(ann, "ann");
}

#[test]
fn watching_things_that_do_not_exist_has_a_limit() {
    let Stage { game, ann, .. } = Stage::new();
    let mut handles = 10..;
    let mut held_after = |packets| {
        for _ in 0..packets {
            let watch = |handle: u32| wire::watch_inventory(handle, &handle.to_string());
            let watches: Vec<_> = handles.by_ref().take(1000).map(watch).collect();
            game.forge(&ann, &watches.concat());
            game.step();
        }
        held()
    };
    let (before, at_limit) = (held_after(0), held_after(132));
    assert!(at_limit - before < 64 * MIB);
    assert_eq!(held_after(20), at_limit);
}
