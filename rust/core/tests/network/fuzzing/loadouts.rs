//! A player's own save, uploaded in parts and then replicated back.

use std::cell::Cell;
use std::rc::Rc;

use ns_backpack_core::*;

pub use super::saves::seeds;
use crate::common::*;
use crate::harness::*;

const MAX_WEIGHT: f64 = 20.0;

pub fn run(input: &[u8]) {
    let game = Game::new();
    let client = game.connect();
    let layout = limited(body(), MAX_WEIGHT);
    let body = game.server.add_player("body", layout.clone(), client.id);
    let saves = Saves::new(MemoryStore::default(), game.server.definitions.clone());
    let mut settings = SaverSettings::new("body");
    settings.file_owner = FileOwner::Player;
    let _saver = Saver::start(&saves, &body, settings, Standalone).unwrap();
    game.sync();
    assert!(!body.is_ready());

    // An empty part opens a transfer, and alone says that there is no save.
    let parts: Vec<_> = [&[][..]].into_iter().chain(input.chunks(1000)).collect();
    let last_answer = Rc::new(Cell::new(None));
    for (index, part) in parts.iter().enumerate() {
        let part = LoadoutPart {
            loan: LoanId(1),
            bytes: part.to_vec(),
            is_last: index + 1 == parts.len(),
        };
        let last_answer = last_answer.clone();
        let listener = Box::new(move |answer| last_answer.set(Some(answer)));
        let (agent, target) = (client.agent("body"), client.inventory("body"));
        client.network.send_loadout(&agent, &target, part, listener);
    }
    game.settle();

    assert!(body.is_ready());
    game.assert_mirrored(&client, "body");
    let tree = body.tree();
    assert_eq!(client.inventory("body").tree().overflow(), tree.overflow());
    assert_eq!(*tree.layout(), layout);
    assert!(tree.weight(ROOT) <= Weight::from(MAX_WEIGHT));
    let is_rejected = last_answer.get().unwrap().is_err();
    assert!(tree.is_empty() || !is_rejected);

    // Without this, an upload that never arrived would pass.
    let holds_nothing = |tree: &Tree| tree.is_empty() && tree.overflow().is_empty();
    let local = Inventory::new(layout);
    let text = std::str::from_utf8(input).unwrap_or_default();
    if local.deserialize(text, &*game.server.definitions).is_ok() {
        assert_eq!(holds_nothing(&tree), holds_nothing(&local.tree()));
    }
}
