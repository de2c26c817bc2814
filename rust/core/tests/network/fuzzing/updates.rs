//! Frames for a client that is past the handshake and has replicas, of a station and a vendor too,
//! and a trade.

use std::rc::Rc;

use ns_backpack_core::*;

use super::{Kit, equip, join, market, parts, rich_data};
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
    let vault = game.server.add_private("vault", grid(2, 2));
    put(&vault, &HOOK, 1, cell(ROOT, 0, 0));
    vault.set_search_seconds(1e9);
    market::set_up(&game, &client, "body");
    (game, client, kit)
}

pub fn run(input: &[u8]) {
    let (game, client, kit) = stage();
    let shown = client.predicted("body", "body");
    let split = client.splitting("body", kit.coins, Some(1), "body", cell(ROOT, 1, 0));
    let request = client.request("body", split);
    game.tick(&client);
    let mut parts = parts(input);
    while let Some([kind, ..]) = parts.next() {
        let mut next = || parts.next().unwrap_or_default();
        match kind % 4 {
            RAW => client.inject(next(), next().to_vec()),
            BATCH => client.inject_batch(next()),
            PATCH => client.inject_batch(&wire::patch(BODY, next())),
            _ => client.inject_snapshot(BODY, next()),
        }
        game.tick(&client);
    }
    for replica in [client.inventory("body"), client.inventory("vault"), shown] {
        look_at(&replica);
    }
    look_at_dealings(&client);
    game.disconnect(&client);
    let answers: Vec<_> = client.answers().iter().map(|(number, _)| *number).collect();
    assert_eq!(answers, [request]);
}

/// Does what a view would. A replica takes the server's word on rules, and on what follows from
/// parts and places that it may not see, but its structure is sound.
fn look_at(replica: &Inventory) {
    let verdict = replica.tree().check_invariants();
    let breaks_only_rules = matches!(
        verdict,
        Err(Violation::StackedHolder(_)
            | Violation::BadRounds(_)
            | Violation::WrongOutline(_)
            | Violation::WrongSpoilRate(_)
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

/// Does what the panels would, whatever the server has said of work, sales and offers.
fn look_at_dealings(client: &Peer) {
    let (agent, station) = (
        client.agent("body"),
        client.inventory("furnace").station().unwrap(),
    );
    assert!((0.0..=1.0).contains(&station.progress()) && station.fuel().0.is_finite());
    let mut requests = vec![client.ordering("furnace", "ingot", 1)];
    requests.extend(
        station
            .orders()
            .iter()
            .map(|it| client.cancelling("furnace", it.id)),
    );
    let vendor = client.inventory("shop").vendor().unwrap();
    for offer in &vendor.settings().offers {
        vendor.stock_left(offer, &agent.customer());
        if vendor.quote(offer, &agent.customer()).is_ok() {
            requests.push(client.buying("shop", &offer.recipe.id, 1));
        }
    }
    for request in requests {
        let _ = request.preview(Some(&agent));
    }
    client.trader("body").displays().iter().for_each(look_at);
}

pub fn seeds() -> Vec<Vec<u8>> {
    let (game, client, kit) = stage();
    let body = game.server.inventory("body");
    let lost = "(version: 1, items: [(item: \"coin\"), (item: \"lost\", quantity: 2)])";
    let (server, agent) = (&game.server, game.server.agent("body"));
    let execute = |request| agent.execute(client.id, &request).outcome == Outcome::OK;
    let changes: [&dyn Fn() -> bool; 19] = [
        &|| execute(server.ordering("furnace", "ingot", 2)),
        &|| execute(server.opening("shop")) && execute(server.buying("shop", "coal", 1)),
        &|| execute(server.buying("shop", "dagger", 1)),
        &|| {
            server
                .inventory("shop")
                .vendor()
                .unwrap()
                .set_price("ore", Some(u32::MAX.into()))
                .is_ok()
        },
        &|| execute(server.offering("body", kit.pack, None)),
        &|| execute(request::CancelTrade.into()),
        &|| execute(server.opening("vault")),
        &|| {
            let split = client.splitting("body", kit.coins, Some(1), "body", cell(ROOT, 1, 0));
            hand(&agent).action_seconds.set(1.0);
            client.request("body", client.acting("use", "body", ROOT, Data::default()));
            game.ask(&client, "body", split).is_ok()
        },
        &|| body.set_quantity(kit.coins, 7).is_ok(),
        &|| (body.move_to(kit.rifle, None, &body, &worn("weapon"))).is_ok(),
        &|| body.add(&RIG, &data("wear", 3), 1).is_ok(),
        &|| body.set_data(kit.coins, data("wear", 3)).is_ok(),
        &|| body.set_data(kit.coins, data("wear", 300)).is_ok(),
        &|| body.set_own_data(data("label", 1)).is_ok(),
        &|| body.set_own_data(rich_data()).is_ok(),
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
        seeds.push(join([&[RAW], &frame.patch[1..], &frame.bulk]));
        match wire::first_update(frame) {
            Some((0, BODY, steps)) => seeds.push(join([&[PATCH], steps])),
            Some((2, BODY, snapshot)) => seeds.push(join([&[SNAPSHOT], snapshot])),
            _ => {}
        }
    }
    seeds
}
