//! A player's own file, when they join a server.

use crate::peers::Pair;
use crate::support::*;

#[test]
fn the_loadout_goes_up_and_changes_come_back_to_the_players_file_alone() {
    let file = save_of(r#"(item: "coin", quantity: 5), (item: "unknown")"#);
    let pair @ Pair { server, client, .. } = &Pair::joining(Some(&file));
    assert!(!server.inventory.is_ready());

    pair.settle();
    give(&server.inventory, &COIN, 1);
    pair.settle();

    for peer in [server, client] {
        assert_eq!(peer.news(), [SaverEvent::Loaded(Some(report(1, 1)))]);
        assert!(peer.inventory.is_ready());
    }
    assert_eq!(
        census(&server.inventory),
        [("coin".into(), 6), ("unknown".into(), 1)].into()
    );
    assert_eq!(
        (client.file(), server.file()),
        (Some(text(&server.inventory)), None)
    );
    assert_eq!(
        client.program.answers.get(),
        0,
        "the game asked for nothing"
    );
}

#[test]
fn a_new_player_keeps_the_start_items() {
    let pair = Pair::joining(None);
    pair.settle();
    assert_eq!(pair.server.news(), [SaverEvent::Loaded(None)]);
    assert_eq!(pair.client.stored(&KEY), Some(1));
}

#[test]
fn a_long_loadout_arrives_under_a_low_request_rate_and_through_a_restart() {
    let file = format!("// {}\n{}", "é".repeat(40_000), coins(5));
    let pair = Pair::joining(Some(&file));
    pair.server.program.network.configure(Settings {
        request_rate: 4,
        ..Settings::default()
    });
    pair.run(14);
    assert!(pair.client.inventory.is_synced() && !pair.server.inventory.is_ready());

    pair.client.become_a(Role::Client);
    pair.run(600);

    assert_eq!(pair.client.news(), [SaverEvent::Loaded(Some(report(0, 0)))]);
    assert_eq!(total(&pair.server.inventory, &COIN), 5);
}

#[test]
fn a_rejected_loadout_leaves_the_file_alone_even_through_death() {
    let pair @ Pair { server, client, .. } = &Pair::joining(Some(&coins(99)));
    *server.program.veto.borrow_mut() = Box::new(|copy, _| total(copy, &COIN) < 50);

    pair.settle();
    assert!(server.inventory.is_ready());
    give(&server.inventory, &GEM, 1);
    server.agent.set_alive(false);
    pair.settle();

    assert_eq!(client.news(), [SaverEvent::Failed(SaveError::Rejected)]);
    assert_eq!(
        (client.file(), total(&server.inventory, &COIN)),
        (Some(coins(99)), 0)
    );
}

#[test]
fn a_player_whose_file_is_unreadable_joins_without_it_and_it_is_left_alone() {
    let pair = Pair::joining(Some("(version: 3)"));
    pair.settle();
    give(&pair.server.inventory, &GEM, 1);
    pair.settle();
    assert!(pair.server.inventory.is_ready());
    assert!(matches!(
        pair.client.news()[..],
        [SaverEvent::Failed(SaveError::Unreadable { .. })]
    ));
    assert_eq!(pair.client.file().unwrap(), "(version: 3)");
}

#[test]
fn a_death_at_any_moment_leaves_the_coins_on_the_corpse_or_in_the_file() {
    let mut outcomes = std::collections::BTreeSet::new();
    for frames in 0..12 {
        let pair = Pair::joining(Some(&coins(5)));
        pair.run(frames);
        pair.server.agent.set_alive(false);
        pair.settle();
        outcomes.insert((
            total(&pair.server.inventory, &COIN),
            pair.client.stored(&COIN),
        ));
    }
    assert_eq!(outcomes, [(0, Some(5)), (5, None)].into());
}

#[test]
fn losing_the_server_saves_what_had_arrived() {
    let pair = Pair::joining(Some(&coins(5)));
    pair.settle();
    give(&pair.server.inventory, &COIN, 1);
    pair.settle();
    pair.client.become_a(Role::Dropped);
    pair.client.game.tick(SECOND);
    assert_eq!(pair.client.stored(&COIN), Some(6));
}

#[test]
fn a_hidden_body_that_is_handed_to_another_peer_does_not_empty_the_file() {
    let pair = Pair::joining(Some(&coins(5)));
    pair.server.inventory.set_visibility(Visibility::Viewers);
    pair.settle();
    give(&pair.server.inventory, &COIN, 1);
    pair.settle();

    pair.server.agent.set_peer(PeerId(8));
    pair.settle();

    assert!(pair.client.inventory.tree().is_empty());
    assert_eq!(pair.client.stored(&COIN), Some(6));
}

#[test]
fn a_body_that_its_player_has_left_never_becomes_the_hosts() {
    let pair = Pair::joining(Some(&coins(5)));
    pair.settle();
    pair.server.agent.close();
    pair.server.game.tick(SECOND);
    give(&pair.server.inventory, &COIN, 1);
    assert_eq!(pair.server.file(), None);
}

#[test]
fn a_key_that_the_server_sets_after_the_upload_leaves_the_body_ready() {
    let pair = Pair::joining(Some(&coins(5)));
    pair.settle();
    let mut late = SaverSettings::new("late");
    late.file_owner = FileOwner::Player;
    pair.server.saver.configure(late);
    pair.settle();
    assert!(pair.server.inventory.is_ready());
}

#[test]
fn a_scene_that_loaded_offline_never_gets_the_servers_state_in_its_file() {
    for ticks_between in [true, false] {
        let pair @ Pair { server, client, .. } = &Pair::new(FileOwner::Server, Some(&coins(5)));
        give(&client.inventory, &COIN, 1);
        give(&server.inventory, &GEM, 1);
        server.agent.set_alive(false);

        client.become_a(Role::Client);
        match ticks_between {
            true => pair.settle(),
            false => (0..20).for_each(|_| pair.exchange()),
        }

        assert_eq!(total(&client.inventory, &GEM), 1);
        assert_eq!(
            [&COIN, &GEM].map(|it| client.stored(it)),
            [Some(6), Some(0)]
        );
        assert!(client.saver.save_now().is_err() && client.saver.erase().is_err());

        client.become_a(Role::Authority);
        client.game.tick(SECOND);
        assert_eq!(census(&client.inventory), [("coin".into(), 6)].into());
    }
}

#[test]
fn leaving_a_server_does_not_make_a_save_of_its_state() {
    let pair @ Pair { client, .. } = &Pair::new(FileOwner::Server, None);
    client.saver.erase().unwrap();
    client.become_a(Role::Client);
    pair.settle();
    client.become_a(Role::Authority);
    client.game.tick(SECOND);
    assert_eq!(client.file(), None);
}
