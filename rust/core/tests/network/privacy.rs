//! A peer receives no byte about what it may not see.

use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;
use crate::stage::Stage;

/// Ann wears a pack with a loaded rifle mounted on it. Gives the pack, the rifle and its magazine.
fn arm_ann(stage: &Stage) -> [ItemId; 3] {
    let pack = stage.put("ann", &PACK, 1, worn("pack"));
    let rifle = stage.put("ann", &RIFLE, 1, Location::in_slot(pack, "weapon"));
    let well = Location::in_slot(rifle, "magazine");
    let magazine = stage.put("ann", &MAGAZINE, 1, well.clone());
    stage.put("ann", &TRACER, 5, well);
    [pack, rifle, magazine]
}

#[test]
fn others_see_what_is_worn_and_mounted_without_contents_rounds_or_data() {
    let stage = Stage::new();
    let shown = arm_ann(&stage);
    stage.put("ann", &COIN, 9, cell(shown[0], 0, 0));
    let carried = stage.put("ann", &RIFLE, 1, cell(ROOT, 0, 0));
    stage.put("ann", &DRUM, 1, Location::in_slot(carried, "magazine"));
    let body = stage.server.inventory("ann");
    body.set_data(shown[1], data("wear", 3)).unwrap();

    for peer in [stage.game.join(), stage.bob.clone()] {
        let (_, items) = snapshot(&peer.inventory("ann"));
        assert_eq!(Vec::from_iter(items.iter().map(|item| item.id)), shown);
        let is_bare = |item: &Item| item.rounds().is_empty() && item.stack.state.data.is_empty();
        assert!(items.iter().all(is_bare));
    }
    stage.game.assert_mirrored(&stage.ann, "ann");
}

#[test]
fn a_hidden_change_sends_nothing() {
    let stage = Stage::new();
    let [pack, rifle, _] = arm_ann(&stage);
    stage.forget();
    let body = stage.server.inventory("ann");
    let waiting = r#"(version: 1, items: [(item: "lost")])"#;
    let changes: [&dyn Fn() -> bool; 7] = [
        &|| body.add(&COIN, &Data::default(), 200).is_ok(),
        &|| body.set_data(pack, data("note", 1)).is_ok(),
        &|| body.consume_round(rifle).is_ok(),
        &|| stage.ann_asks(stage.ann.opening("chest")).is_ok(),
        &|| (stage.ann_asks(stage.ann.transferring("chest", stage.gems, "ann"))).is_ok(),
        &|| stage.ann_asks(Request::from(request::Close)).is_ok(),
        &|| stage.chest.deserialize(waiting, &catalog()).is_ok(),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        assert!(change(), "change {index}");
        stage.game.settle();
        assert_eq!(stage.bob.traffic(), [], "change {index}");
    }
}

#[test]
fn no_id_definition_or_data_of_hidden_contents_is_in_any_frame() {
    let stage = Stage::new();
    let body = stage.server.inventory("ann");
    let [pack, ..] = arm_ann(&stage);
    // Long enough not to turn up by chance.
    stage.server.skip_ids_to(0x12_3456_789a);
    let hidden = stage.put("ann", &CLAMP, 1, cell(pack, 0, 0));
    body.set_data(hidden, data("password", 1)).unwrap();
    body.set_data(pack, data("password", 2)).unwrap();
    stage.game.settle();
    // The pack, as Bob sees it: leaving, arriving, and in a new snapshot.
    for place in [cell(ROOT, 0, 0), worn("pack")] {
        body.move_to(pack, None, &body, &place).unwrap();
        stage.game.settle();
    }
    stage.bob.free("ann");
    stage.game.sync();

    let [owners, others] = [&stage.ann, &stage.bob].map(|peer| peer.traffic());
    let id = wire::encode(&hidden);
    for secret in [&id[..], b"clamp", b"tracer", b"password"] {
        assert!(wire::contains(&owners, secret));
        assert!(!wire::contains(&others, secret), "{secret:?}");
    }
    assert!(wire::contains(&others, b"rifle"));
}

#[test]
fn a_peer_that_stops_viewing_forgets_and_hears_no_more() {
    let stage = Stage::new();
    stage.ann_opens("chest");
    stage.game.assert_mirrored(&stage.ann, "chest");

    // In the very tick in which the view closes.
    stage.move_ann_to(50.0);
    stage.put("chest", &CLAMP, 1, cell(ROOT, 3, 3));
    stage.game.settle();

    assert!(stage.ann.inventory("chest").tree().is_empty());
    assert!(!wire::contains(&stage.ann.traffic(), b"clamp"));
}

#[test]
fn contents_follow_a_change_of_owner_or_of_visibility() {
    let stage = Stage::new();
    stage.put("ann", &KEY, 1, cell(ROOT, 0, 0));
    let keys_seen = || {
        stage.game.settle();
        [&stage.ann, &stage.bob].map(|peer| total(&peer.inventory("ann"), &KEY))
    };
    assert_eq!(keys_seen(), [1, 0]);
    stage.server.agent("ann").set_peer(stage.bob.id);
    assert_eq!(keys_seen(), [0, 1]);
    let body = stage.server.inventory("ann");
    body.set_visibility(Visibility::All);
    assert_eq!(keys_seen(), [1, 1]);
    body.set_visibility(Visibility::Viewers);
    stage.server.agent("ann").set_own(Vec::new());
    assert_eq!(keys_seen(), [0, 0]);
}

#[test]
fn nothing_is_sent_of_an_inventory_whose_replication_is_off() {
    let stage = Stage::new();
    let body = stage.server.inventory("ann");
    body.set_replicated(false);
    stage.put("ann", &CLAMP, 1, cell(ROOT, 0, 0));
    stage.game.settle();
    assert!(!stage.ann.inventory("ann").is_synced());
    assert!(!wire::contains(&stage.ann.traffic(), b"clamp"));

    body.set_replicated(true);
    stage.game.settle();
    stage.game.assert_mirrored(&stage.ann, "ann");
}

#[test]
fn nothing_is_sent_of_a_change_that_is_undone() {
    let stage = Stage::new();
    let Stage { game, server, .. } = &stage;
    let body = server.inventory("ann");
    let undone = transaction(|| {
        stage.put("ann", &HELMET, 1, worn("head"));
        server.network.add_inventory(Address::of("ann"), &body);
        game.tick(server);
        Err::<(), _>(Refusal::Invalid)
    });
    assert!(undone.is_err());
    game.settle();
    assert!(!wire::contains(&stage.bob.traffic(), b"helmet"));

    stage.put("ann", &COIN, 1, cell(ROOT, 0, 0));
    game.settle();
    assert_eq!(stage.bob.traffic(), []);
}
