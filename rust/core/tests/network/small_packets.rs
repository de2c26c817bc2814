//! Everything works on a transport that carries little at once. The harness refuses what does not fit.

use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;
use crate::stage::{Stage, bulky_data};

fn capped(message_bytes: usize) -> Capacity {
    Capacity {
        message_bytes,
        ..Capacity::LEAST
    }
}

#[test]
fn large_inventories_and_the_largest_request_get_through() {
    for bytes in [0, 64, 65, 200, 1170] {
        let stage = Stage::new();
        let Stage { server, ann, .. } = &stage;
        for peer in [server, ann] {
            peer.capacity.set(capped(bytes));
        }
        stage.chest.add(&KEY, &bulky_data(16_000, 0), 3).unwrap();
        let shelf = server.add_inventory("shelf", list(3));
        shelf.add(&KEY, &bulky_data(16_000, 1), 3).unwrap();
        ann.mirror(server);
        let args = bulky_data(limits::DATA_BYTES - 8, 0);
        let sent = args.clone();
        hand(&server.agent("ann")).on_action(move |_, _, args| verdict(*args == sent).into());

        let numbers = [
            ann.opening("chest"),
            ann.acting("write", "ann", ROOT, args.clone()),
            ann.acting("write", "ann", ROOT, args),
            ann.transferring("chest", stage.gems, "ann"),
        ]
        .map(|request| stage.ann_sends(request));
        stage.game.settle_patiently();
        assert_eq!(
            ann.answers(),
            numbers.map(|it| (it, Outcome::OK)),
            "{bytes}"
        );
        for name in ["ann", "chest", "shelf"] {
            stage.game.assert_mirrored(ann, name);
        }
        assert_eq!(ann.errors(), []);
    }
}

#[test]
fn a_server_keeps_to_what_one_client_says_that_it_takes() {
    let stage = Stage::new();
    let Stage { game, ann, bob, .. } = &stage;
    ann.capacity.set(capped(300));
    game.settle();
    stage.chest.add(&KEY, &bulky_data(16_000, 0), 1).unwrap();
    stage.both_open("chest");
    let largest = |peer: &Peer| peer.link.arrived.take().iter().map(Frame::size).max();
    assert_eq!(largest(ann), Some(300));
    assert!(largest(bob) > Some(16_000));
    game.assert_mirrored(ann, "chest");

    ann.link.is_frozen.set(true);
    stage.chest.add(&KEY, &bulky_data(16_000, 1), 1).unwrap();
    game.play(1.0);
    let waiting: usize = ann.link.down.borrow().iter().map(Frame::size).sum();
    assert!(
        (1..=Capacity::LEAST.window_bytes).contains(&waiting),
        "{waiting}"
    );
}
