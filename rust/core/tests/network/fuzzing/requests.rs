//! Packets from a client that is past the handshake, has a body, and has a chest open.

use std::rc::Rc;

use ns_backpack_core::*;

use super::{Kit, equip, join, parts, rich_data};
use crate::common::*;
use crate::harness::*;

const SECRET: &str = "the combination";

fn stage() -> (Game, Rc<Peer>, Kit) {
    let game = Game::new();
    let (server, client) = (&game.server, game.connect());
    let kit = equip(&server.add_player("thief", body(), client.id));
    let chest = server.add_private("chest", grid(4, 4));
    put(&chest, &ROUND, 20, cell(ROOT, 0, 0));
    put(&server.add_ground(), &GEM, 3, cell(ROOT, 0, 0));
    let victim = server.add_player("victim", body(), PeerId::SERVER);
    victim.add(&KEY, &data(SECRET, 1), 1).unwrap();
    server.agent("thief").open(&chest).unwrap();
    game.sync();
    (game, client, kit)
}

fn totals(server: &Peer) -> Vec<u64> {
    let inventories = server.inventories.borrow();
    let sum = |kind: &Definition| inventories.values().map(|it| total(it, kind)).sum();
    [&PACK, &MAGAZINE, &ROUND, &COIN, &HOOK]
        .map(|kind| sum(kind))
        .into()
}

/// Each part is one packet.
pub fn run(input: &[u8]) {
    let (game, client, _) = stage();
    let server = &game.server;
    let before = (totals(server), snapshot(&server.inventory("victim")));
    for packet in parts(input) {
        game.forge(&client, packet);
        game.wait(TICK);
        game.tick(server);
    }
    for inventory in server.inventories.borrow().values() {
        inventory.tree().check_invariants().unwrap();
    }
    let after = (totals(server), snapshot(&server.inventory("victim")));
    assert_eq!(after, before);
    client.carry_frames(usize::MAX);
    assert!(!wire::contains(&client.traffic(), SECRET.as_bytes()));
    assert!(server.errors().len() <= 1);
}

pub fn seeds() -> Vec<Vec<u8>> {
    let (game, client, kit) = stage();
    let mut requests = client.all_requests_for("thief", kit.coins, "chest");
    requests.extend([
        client.moving("thief", kit.pack, "chest", cell(ROOT, 2, 2)),
        client.moving("thief", kit.rifle, "thief", worn("weapon")),
        client.reloading("thief", kit.rifle),
        client.unloading("thief", kit.magazine),
        client.sorting("thief", kit.pack),
        client.acting("use", "thief", kit.coins, rich_data()),
        client.picking_up("ground1"),
        client.opening("ground1"),
        Request::from(request::Close),
    ]);
    let packet = |request| {
        client.request("thief", request);
        game.tick(&client);
        client.link.up.borrow_mut().pop_front().unwrap()
    };
    let packets: Vec<_> = requests.into_iter().map(packet).collect();
    let mut seeds: Vec<_> = packets.iter().map(|packet| join([packet])).collect();
    seeds.push(join(packets));
    seeds.push(join([wire::unwatch(1), wire::received(9)]));
    seeds.push(join([
        wire::greeting(PROTOCOL, u32::MAX),
        wire::watch_inventory(1, "victim"),
    ]));
    seeds
}
