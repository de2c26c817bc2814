//! Peers that differ get one error, which names the difference.

use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;
use crate::stage::Stage;

fn text_of_only_error(peer: &Peer) -> String {
    let errors = peer.errors();
    assert_eq!(errors.len(), 1, "{errors:?}");
    errors[0].to_string()
}

fn redefine(peer: &Peer, definition: &Definition) {
    let mut definitions = peer.definitions.0.borrow_mut();
    definitions.insert(definition.id.clone(), definition.clone());
}

#[test]
fn the_server_answers_another_protocol_with_its_own_and_nothing_else() {
    let game = Game::new();
    game.server.add_inventory("chest", list(1));
    let client = game.connect();
    for session in [7, 7, 8] {
        game.forge(&client, &wire::greeting(99, session));
        game.forge(&client, &wire::watch_inventory(1, "chest"));
    }
    game.tick(&game.server);
    game.tick(&game.server);
    client.carry_frames(usize::MAX);
    assert_eq!(client.traffic(), wire::greeting(PROTOCOL, 8));
    let text = format!("peer 2 speaks inventory protocol 99, and this one speaks {PROTOCOL}");
    assert!(text_of_only_error(&game.server).starts_with(&text));
}

#[test]
fn a_client_gives_up_on_a_server_of_another_protocol() {
    let game = Game::new();
    let client = game.connect();
    client.add_agent("ann");
    let pending = client.request("ann", Request::from(request::Close));
    game.tick(&client);
    client.link.up.take();
    client.network.receive_frame(Frame {
        patch: wire::greeting(99, 0),
        ..Frame::default()
    });
    game.settle_patiently();

    assert!(text_of_only_error(&client).starts_with("peer 1 speaks inventory protocol 99"));
    assert_eq!(client.answer(pending), Err(Refusal::Disconnected));
    let later = game.ask(&client, "ann", Request::from(request::Close));
    assert_eq!(later, Err(Refusal::NotReady));
    assert_eq!(client.traffic(), []);
}

#[test]
fn a_different_definition_is_named_with_what_differs() {
    type Edit = fn(&mut Draft);
    let edits: [(&str, Edit); 6] = [
        ("stack size", |key| key.max_stack = 2),
        ("weight", |key| key.weight = 0.5),
        ("shape", |key| key.size = Some((1, 2))),
        ("grids", |key| key.container = Some(container(&[(1, 1)]))),
        ("slots", |key| key.worn_in = names(&["head"])),
        ("caliber", |key| key.ammo_caliber = Some("rifle".into())),
    ];
    for (aspect, edit) in edits {
        let stage = Stage::new();
        redefine(&stage.ann, &define("key", edit));
        stage.put("ann", &KEY, 1, cell(ROOT, 0, 0));
        stage.game.settle_patiently();
        let text = text_of_only_error(&stage.ann);
        assert!(text.contains("\"key\"") && text.contains(aspect), "{text}");
        assert!(!stage.ann.inventory("ann").is_synced());
        assert!(stage.ann.inventory("bob").is_synced());
    }
}

#[test]
fn a_translated_name_is_no_difference() {
    let stage = Stage::new();
    let translated = define("key", |key| key.display_name = "Clé".into());
    redefine(&stage.ann, &translated);
    stage.put("ann", &KEY, 1, cell(ROOT, 0, 0));
    stage.game.settle();
    assert_eq!(total(&stage.ann.inventory("ann"), &translated), 1);
}

#[test]
fn an_unknown_definition_is_reported_once_and_syncs_when_it_is_registered() {
    let game = Game::new();
    let relic = define("relic", |_| {});
    for name in ["a", "b", "c"] {
        let chest = game.server.add_inventory(name, list(1));
        put(&chest, &relic, 1, cell(ROOT, 0, 0));
    }
    let client = game.join();
    client.network.catalog_changed();
    game.settle_patiently();
    assert!(text_of_only_error(&client).contains("\"relic\""));

    redefine(&client, &relic);
    client.network.catalog_changed();
    game.settle();
    game.assert_mirrored(&client, "c");
}

#[test]
fn a_replica_recovers_when_the_unknown_item_has_left() {
    let stage = Stage::new();
    let relic = stage.put("ann", &define("relic", |_| {}), 1, cell(ROOT, 0, 0));
    stage.game.settle_patiently();
    stage.ann.traffic();
    stage.game.settle_patiently();
    assert_eq!(stage.ann.traffic(), [], "it does not keep asking");

    stage.server.inventory("ann").remove(relic).unwrap();
    stage.game.settle_patiently();
    stage.game.assert_mirrored(&stage.ann, "ann");
}

#[test]
fn a_definition_with_no_id_stops_its_inventory_until_it_has_left() {
    let stage = Stage::new();
    let body = stage.server.inventory("ann");
    let nameless = stage.put("ann", &define("", |_| {}), 1, cell(ROOT, 0, 0));
    for slot in 1..3 {
        stage.put("ann", &KEY, 1, cell(ROOT, slot, 0));
        stage.game.settle();
    }
    let problem = NetProblem {
        inventory: Some(body.clone()),
        error: NetError::UnnamedDefinition,
    };
    assert_eq!(stage.server.problems.take(), [problem]);
    assert!(!stage.ann.inventory("ann").is_synced());

    body.remove(nameless).unwrap();
    stage.game.settle();
    stage.game.assert_mirrored(&stage.ann, "ann");
}

#[test]
fn a_request_for_an_inventory_that_the_server_lacks_says_so_once() {
    let stage = Stage::new();
    let misnamed = stage.ann.add_inventory("chset", list(1));
    for _ in 0..2 {
        let answer = stage.ann_asks(stage.ann.opening("chset"));
        assert_eq!(answer, Err(Refusal::NoAccess));
    }
    let problem = NetProblem {
        inventory: Some(misnamed),
        error: NetError::Unmatched,
    };
    assert_eq!(stage.ann.problems.take(), [problem]);
}

#[test]
fn a_refusal_for_an_inventory_that_is_only_late_is_no_mismatch() {
    let stage = Stage::new();
    stage
        .server
        .add_private("safe", list(1))
        .set_lootable(false);
    stage.ann.mirror(&stage.server);
    let answer = stage.ann_asks(stage.ann.opening("safe"));
    assert_eq!(answer, Err(Refusal::NoAccess));
    assert_eq!(stage.ann.errors(), []);
}
