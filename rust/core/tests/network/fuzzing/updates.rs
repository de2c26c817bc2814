//! Frames for a client that is past the handshake and has a replica.

use std::rc::Rc;

use ns_backpack_core::*;

use super::{Kit, equip, join, parts};
use crate::common::*;
use crate::harness::*;

/// The replica's handle.
const BODY: u32 = 1;

// Each frame begins with a part that says how much of it is built around the parts that follow.
const RAW: u8 = 0;
const BATCH: u8 = 1;
const PATCH: u8 = 2;
const SNAPSHOT: u8 = 3;

fn stage() -> (Game, Rc<Peer>, Kit) {
    let game = Game::new();
    let client = game.connect();
    let kit = equip(&game.server.add_player("body", body(), client.id));
    game.sync();
    (game, client, kit)
}

pub fn run(input: &[u8]) {
    let (game, client, _) = stage();
    let request = client.request("body", Request::from(request::Close));
    game.tick(&client);
    let mut parts = parts(input);
    while let Some([kind, ..]) = parts.next() {
        let mut next = || parts.next().unwrap_or_default();
        match kind % 4 {
            RAW => client.inject(next(), [(); 3].map(|()| next().to_vec())),
            BATCH => client.inject_batch(next()),
            PATCH => client.inject_batch(&wire::patch(BODY, next())),
            _ => client.inject_snapshot(BODY, [(); 3].map(|()| next().to_vec())),
        }
        game.tick(&client);
    }
    look_at(&client.inventory("body"));
    game.disconnect(&client);
    let answers: Vec<_> = client.answers().iter().map(|(number, _)| *number).collect();
    assert_eq!(answers, [request]);
}

/// Does what a view would. A replica takes the server's word on rules, but its structure is sound.
fn look_at(replica: &Inventory) {
    let verdict = replica.tree().check_invariants();
    let breaks_only_rules = matches!(
        verdict,
        Err(Violation::StackedHolder(_)
            | Violation::BadRounds(_)
            | Violation::Misplaced(_, Refusal::NotAllowed | Refusal::WrongCaliber))
    );
    assert!(verdict.is_ok() || breaks_only_rules, "{verdict:?}");
    let items: Vec<Item> = replica.tree().items().into_iter().cloned().collect();
    for (item, other) in items.iter().zip(items.iter().cycle().skip(1)) {
        let _ = replica.check_move(item.id, None, replica, &other.location);
        let _ = replica.check_swap(item.id, replica, other.id);
        replica.tree().round_count(item.id);
    }
    replica.serialize().unwrap();
}

pub fn seeds() -> Vec<Vec<u8>> {
    let (game, client, kit) = stage();
    let body = game.server.inventory("body");
    let lost = "(version: 1, items: [(item: \"coin\"), (item: \"lost\", quantity: 2)])";
    let changes: [&dyn Fn() -> bool; 7] = [
        &|| body.set_quantity(kit.coins, 7).is_ok(),
        &|| (body.move_to(kit.rifle, None, &body, &worn("weapon"))).is_ok(),
        &|| body.add(&RIG, &data("wear", 3), 1).is_ok(),
        &|| body.reload(kit.rifle).is_ok(),
        &|| body.unload(kit.magazine).is_ok(),
        &|| body.remove(kit.pack).is_ok(),
        &|| body.deserialize(lost, &catalog()).is_ok(),
    ];
    for change in changes {
        assert!(change());
        game.settle();
    }
    // The frames after the greeting, in each form that they can take.
    let mut seeds = vec![join([vec![BATCH], vec![1, 1, 0, 3, BODY as u8]])];
    for frame in &client.link.arrived.take()[1..] {
        let [slots, rotations, width] = frame.snapshot.each_ref().map(Vec::as_slice);
        seeds.push(join([&[RAW], &frame.patch[1..], slots, rotations, width]));
        if !slots.is_empty() {
            seeds.push(join([&[SNAPSHOT], slots, rotations, width]));
        } else if frame.size() > 1 {
            seeds.push(join([&[PATCH], wire::steps_of(frame)]));
        }
    }
    seeds
}
