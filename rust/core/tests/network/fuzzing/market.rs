//! What both network targets add to their level: a vendor, a station and a trade.

use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;

/// `player` owns the "furnace" too, and trades with a "partner", who offers a dagger. Each of these
/// deals keeps [`worth`] or lowers it. Gives the partner's dagger, and the hammer in the "shop".
pub fn set_up(game: &Game, client: &Peer, player: &str) -> [ItemId; 2] {
    let server = &game.server;
    let (shelf, oven) = (
        server.add_inventory("shop", list(4)),
        server.add_inventory("furnace", furnace_layout(4)),
    );
    Vendor::new(
        &shelf,
        VendorSettings {
            purse: Some(50),
            ..shop()
        },
        Standalone,
    )
    .unwrap();
    Station::new(&oven, furnace(false), book()).unwrap();
    for (goods, units) in [(&*PENNY, 300), (&OAK, 6), (&ORE, 6)] {
        give(&oven, goods, units);
    }
    let (agent, partner) = (
        server.agent(player),
        server.add_player("partner", list(4), PeerId::SERVER),
    );
    agent.set_own(vec![server.inventory(player), oven]);
    let (dagger, hammer) = (give(&partner, &DAGGER, 1), give(&shelf, &HAMMER, 1));
    [player, "partner"]
        .iter()
        .for_each(|name| server.add_trader(name));
    game.sync();
    client.add_trader(player);
    let requests = [
        (player, server.inviting("partner")),
        ("partner", server.inviting(player)),
        ("partner", server.offering("partner", dagger, None)),
    ];
    for (name, request) in requests {
        let agent = server.agent(name);
        assert_eq!(agent.execute(agent.peer(), &request), Answer::OK);
    }
    game.settle();
    [dagger, hammer]
}

/// The value of all that an agent owns.
pub fn worth(agent: &Agent) -> f64 {
    let value = |item: Item| item.stack.stat("value") * item.quantity().units() as f64;
    agent
        .own()
        .iter()
        .flat_map(|it| snapshot(it).1)
        .map(value)
        .sum()
}
