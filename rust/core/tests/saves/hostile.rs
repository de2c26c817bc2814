//! Loadouts from a client that keeps no rules.

use proptest::prelude::*;

use crate::peers::{PLAYER, Pair, Peer};
use crate::repairs::any_entry;
use crate::round_trip::config;
use crate::support::*;

const GEM_SAVE: &[u8] = br#"(version: 1, items: [(item: "gem")])"#;

fn server() -> Peer {
    Pair::joining(None).server
}

fn upload_as(sender: PeerId, server: &Peer, part: &[u8], is_last: bool) -> Option<Refusal> {
    let bytes = part.to_vec();
    // A loan that the body has already would carry on.
    let loan = LoanId(fastrand::u64(..));
    let part = LoadoutPart {
        loan,
        bytes,
        is_last,
    };
    (server.agent)
        .receive_loadout(sender, &server.inventory, &part)
        .err()
}

fn upload(server: &Peer, save: &[u8]) -> Option<Refusal> {
    upload_as(PLAYER, server, save, true)
}

#[test]
fn a_body_takes_one_loadout_whether_or_not_it_was_good() {
    for first in [GEM_SAVE, b"", b"(version: 1", b"\xFF"] {
        let server = server();
        upload(&server, first);
        let before = snapshot(&server.inventory);
        assert_eq!(upload(&server, GEM_SAVE), Some(Refusal::NotAllowed));
        assert_eq!(snapshot(&server.inventory), before);
        assert!(server.inventory.is_ready());
    }
}

#[test]
fn only_the_bodys_peer_can_send_it() {
    let server = server();
    assert_eq!(
        upload_as(PeerId(8), &server, GEM_SAVE, true),
        Some(Refusal::NoAccess)
    );
    let stranger = Agent::new(Standalone);
    let part = LoadoutPart {
        loan: LoanId(1),
        bytes: GEM_SAVE.to_vec(),
        is_last: true,
    };
    assert_eq!(
        stranger.receive_loadout(PeerId::SERVER, &server.inventory, &part),
        Err(Refusal::NoAccess)
    );

    assert_eq!(upload(&server, GEM_SAVE), None);
}

#[test]
fn what_one_peer_began_is_no_part_of_the_next_peers_loadout() {
    let server = server();
    assert_eq!(upload_as(PLAYER, &server, b"/*", false), None);
    server.agent.set_peer(PeerId(8));
    assert_eq!(upload_as(PeerId(8), &server, GEM_SAVE, true), None);
}

#[test]
fn a_save_that_the_server_keeps_takes_no_upload() {
    let server = Pair::new(FileOwner::Server, None).server;
    assert_eq!(upload(&server, GEM_SAVE), Some(Refusal::NotAllowed));
}

#[test]
fn an_endless_upload_ends_at_the_limit() {
    let (server, part) = (server(), [b' '; 1 << 14]);
    let taken = (0..1_000).take_while(|_| upload_as(PLAYER, &server, &part, false).is_none());
    assert_eq!(taken.count() * part.len(), limits::LOADOUT_BYTES);
    server.game.tick(SECOND);
    assert_eq!(
        server.news(),
        [SaverEvent::Failed(SaveError::TooLarge(
            limits::LOADOUT_BYTES
        ))]
    );
}

#[test]
fn the_copy_that_the_game_is_shown_cannot_be_looted() {
    let server = server();
    let shown = std::rc::Rc::new(std::cell::OnceCell::new());
    let kept = shown.clone();
    *server.program.veto.borrow_mut() = Box::new(move |copy, _| kept.set(copy.clone()).is_ok());

    assert_eq!(upload(&server, GEM_SAVE), None);

    let copy = shown.get().unwrap();
    assert!(
        copy.transfer(first(copy, &GEM).id, None, &server.inventory)
            .is_err()
    );
    assert_eq!(total(&server.inventory, &GEM), 1);
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn no_loadout_gets_past_the_servers_size_weight_or_stack_limits(
        items in prop::collection::vec(any_entry(), 0..8),
        waiting in prop::collection::vec(any_entry(), 0..4),
    ) {
        let [items, waiting] = [items, waiting].map(|it| it.into_iter().map(|it| it.0).collect::<String>());
        let save = format!("(version: 1, slots: 999, items: [{items}], overflow: [{waiting}])");
        let server = server();

        prop_assert_eq!(upload(&server, save.as_bytes()), None);

        let (layout, items) = snapshot(&server.inventory);
        prop_assert_eq!(&layout, &limited(body(), 50.0));
        prop_assert!(Some(server.inventory.tree().weight(ROOT)) <= layout.fittings.max_weight);
        prop_assert!(items.iter().all(|it| it.quantity() <= it.definition().max_stack));
        prop_assert!(!text(&server.inventory).contains("overfilled"));
    }
}
