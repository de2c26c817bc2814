//! The size of an uploaded loadout.

use crate::peers::Pair;
use crate::support::*;

/// A player has joined with five coins, in a file of `size` bytes.
fn join_with_file_of(size: usize) -> (Pair, String) {
    let save = save_of(r#"(item: "coin", quantity: 5, at: (0, 0))"#);
    let file = " ".repeat(size - save.len()) + &save;
    let pair = Pair::joining(Some(&file));
    pair.run(2_000);
    (pair, file)
}

#[test]
fn a_loadout_of_4_mib_arrives() {
    let (pair, _) = join_with_file_of(limits::LOADOUT_BYTES);
    for peer in [&pair.server, &pair.client] {
        assert_eq!(peer.news(), [SaverEvent::Loaded(Some(report(0, 0)))]);
        assert_eq!(total(&peer.inventory, &COIN), 5);
    }
}

#[test]
fn a_player_with_a_larger_loadout_is_told_the_limit_and_keeps_the_file() {
    for size in [limits::LOADOUT_BYTES + 1, 10 * limits::LOADOUT_BYTES] {
        let (Pair { server, client, .. }, file) = join_with_file_of(size);
        let [SaverEvent::Failed(error)] = &client.news()[..] else {
            panic!("the player was not told");
        };
        assert!(error.to_string().contains("4 MiB"), "{error}");
        assert!(server.inventory.is_ready());
        assert_eq!(total(&server.inventory, &COIN), 0);
        assert!(client.file() == Some(file));
    }
}
