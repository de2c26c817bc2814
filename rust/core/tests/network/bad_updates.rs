//! A client survives what no honest server sends, says so once, and recovers.

use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;
use crate::stage::Stage;

const ANNS_BODY: u32 = 1;

#[test]
fn nonsense_in_the_stream_ends_the_session_and_a_new_one_syncs() {
    let stage = Stage::new();
    let Stage { game, ann, .. } = &stage;
    let frame = |patch: &[u8]| Frame {
        patch: patch.to_vec(),
        ..Frame::default()
    };
    let faults: [&dyn Fn(); 6] = [
        &|| ann.network.receive_frame(frame(&[])),
        &|| ann.network.receive_frame(frame(&[200])),
        &|| ann.inject(&[0xff; 12], Default::default()),
        &|| ann.inject_batch(&[77]),
        &|| ann.inject_batch(&[0, 1, 50]),
        // A snapshot that is cut short.
        &|| ann.inject_batch(&[2, 1, 9, 9, 9]),
    ];
    stage.ann_opens("chest");
    for fault in faults {
        let pending = ann.request("ann", ann.sorting("ann", ROOT));
        game.tick(ann);
        fault();
        game.tick(ann);
        assert_eq!(ann.answer(pending), Err(Refusal::Disconnected));
        assert!(!ann.inventory("chest").is_synced());

        stage.chest.add(&KEY, &Data::default(), 1).unwrap();
        game.settle_patiently();
        game.assert_mirrored(ann, "chest");
        assert_eq!(ann.agent("ann").loot(), Some(ann.inventory("chest")));
    }
    assert_eq!(ann.errors(), [NetError::Malformed, NetError::Lost]);
}

#[test]
fn a_bad_patch_changes_nothing_and_unsyncs_only_its_inventory() {
    // Ann has a pouch, 2, in slot 0 and a key, 3, in slot 1.
    let patches: [(&[u8], _); 7] = [
        (&[9], NetError::Malformed),
        (&[3, 50, 1], NetError::Malformed),
        (&[3, 3, 0], NetError::Malformed),
        (&[4, 3, 4, 0], NetError::Malformed),
        (&[2, 3, 0, 0, 0, 0], NetError::Unsound(Refusal::NoRoom)),
        (&[2, 3, 0, 0, 99, 0], NetError::Unsound(Refusal::NoRoom)),
        (
            &[2, 2, 0, 1, 2, 0, 0, 0],
            NetError::Unsound(Refusal::TooDeep),
        ),
    ];
    for (steps, error) in patches {
        let stage = Stage::new();
        let Stage { game, ann, .. } = &stage;
        stage.put("ann", &POUCH, 1, cell(ROOT, 0, 0));
        stage.put("ann", &KEY, 1, cell(ROOT, 1, 0));
        stage.forget();
        let replica = ann.inventory("ann");
        let before = snapshot(&replica);

        ann.inject_batch(&wire::patch(ANNS_BODY, steps));
        game.tick(ann);
        assert_eq!(ann.errors(), [error], "{steps:?}");
        assert_eq!((snapshot(&replica), ann.heard.take()), (before, vec![]));
        assert!(!replica.is_synced() && ann.inventory("bob").is_synced());

        game.settle_patiently();
        game.assert_mirrored(ann, "ann");
    }
}

#[test]
fn updates_about_unknown_handles_and_requests_are_ignored() {
    let Stage { game, ann, .. } = Stage::new();
    ann.inject_batch(&wire::patch(99, &[4, 1]));
    ann.inject_snapshot(99, &[1, 2, 3]);
    ann.inject_batch(&[1, 77, 0, 3, 99]);
    game.tick(&ann);
    assert_eq!((ann.errors(), ann.heard.take()), (vec![], vec![]));
    assert!(ann.inventory("ann").is_synced());
}
