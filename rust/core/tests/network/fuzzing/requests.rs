//! Packets from a client that is past the handshake, has a body and a station, has a chest and a vault open,
//! and is trading.

use std::rc::Rc;

use ns_backpack_core::*;

use super::{Kit, equip, join, market, parts, rich_data};
use crate::common::*;
use crate::harness::*;

const SECRET: &str = "the combination";

fn stage() -> (Game, Rc<Peer>, Kit, [ItemId; 2]) {
    let game = Game::new();
    let (server, client) = (&game.server, game.connect());
    let kit = equip(&server.add_player("thief", body(), client.id));
    let chest = server.add_private("chest", grid(4, 4));
    put(&chest, &ROUND, 20, cell(ROOT, 0, 0));
    put(&server.add_ground(), &GEM, 3, cell(ROOT, 0, 0));
    let victim = server.add_player("victim", body(), PeerId::SERVER);
    victim.add(&KEY, &data(SECRET, 1), 1).unwrap();
    let vault = server.add_private("vault", grid(2, 2));
    vault.add(&CONTRABAND, &data(SECRET, 1), 1).unwrap();
    vault.set_search_seconds(1e9);
    let thief = server.agent("thief");
    thief.set_max_open(3);
    [vault, chest].iter().for_each(|it| thief.open(it).unwrap());
    let wares = market::set_up(&game, &client, "thief");
    (game, client, kit, wares)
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
    let (game, client, ..) = stage();
    let server = &game.server;
    let before = (totals(server), snapshot(&server.inventory("victim")));
    let worth = market::worth(&server.agent("thief"));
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
    assert!(market::worth(&server.agent("thief")) <= worth);
    assert_eq!(tell(&server.inventory("partner")), "dagger 1");
    assert_eq!(total(&server.inventory("vault"), &CONTRABAND), 1);
    client.carry_frames(usize::MAX);
    assert!(!wire::contains(&client.traffic(), SECRET.as_bytes()));
    assert!(server.errors().len() <= 1);
    // As the engine does. Two who are trading hold each other until then.
    server.names().iter().for_each(|name| server.free(name));
}

/// Requests with an expectation and a provisional id, in packets so small that one goes in parts.
fn building_on_a_split() -> Vec<u8> {
    let (game, client, kit, _) = stage();
    client.capacity.set(Capacity::LEAST);
    let place = cell(ROOT, 3, 3);
    let split = client.splitting("thief", kit.coins, Some(1), "chest", place.clone());
    client.request("thief", split);
    let shown = client.predicted("thief", "chest");
    let coin = shown.tree().item_at(&place).unwrap().id;
    client.request(
        "thief",
        client.moving("chest", coin, "chest", cell(ROOT, 2, 3)),
    );
    client.request("thief", client.acting("use", "chest", coin, rich_data()));
    (0..20).for_each(|_| game.tick(&client));
    join(client.link.up.take())
}

pub fn seeds() -> Vec<Vec<u8>> {
    let (game, client, kit, [dagger, hammer]) = stage();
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
    let vault = snapshot(&game.server.inventory("vault")).1[0].id;
    requests.extend([
        client.transferring("vault", vault, "thief"),
        client.transferring_all("vault", "thief", false),
        client.closing("vault"),
        client.calling_off(None),
    ]);
    let oak = client
        .inventory("furnace")
        .tree()
        .stacks(&OAK)
        .next()
        .unwrap()
        .id;
    let dealings = [
        vec![
            client.crafting("plank", 2, &["chest"]),
            client.crafting_on("furnace", "bucket", 1),
        ],
        vec![
            client.ordering("furnace", "ingot", 2),
            client.cancelling("furnace", 1),
        ],
        vec![
            client.opening("shop"),
            client.buying("shop", "coal", 2),
            client.buying_item("shop", hammer, Some(1)),
            client.selling("shop", "furnace", oak, Some(3)),
        ],
        vec![
            client.accepting("thief"),
            client.offering("thief", kit.pack, None),
            request::WithdrawItem { id: dagger }.into(),
            request::CancelTrade.into(),
            client.inviting("partner"),
        ],
    ];
    let packet = |request| {
        client.request("thief", request);
        game.tick(&client);
        client.link.up.borrow_mut().pop_front().unwrap()
    };
    let packets: Vec<_> = requests.into_iter().map(&packet).collect();
    let mut seeds: Vec<_> = packets.iter().map(|packet| join([packet])).collect();
    seeds.push(join(packets));
    seeds.extend(dealings.map(|requests| join(requests.into_iter().map(&packet))));
    seeds.push(building_on_a_split());
    seeds.push(join([wire::unwatch(1), wire::received(9)]));
    seeds.push(join([
        wire::greeting(PROTOCOL, u32::MAX),
        wire::watch_inventory(1, "victim"),
    ]));
    seeds
}
