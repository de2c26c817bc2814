//! Players craft, work a station, deal with a vendor and trade, going by what their machines show.

use ns_backpack_core::*;

use super::items::pick_stack;
use super::requests::Player;
use super::{Event, bodies};
use crate::common::*;
use crate::harness::node;
use crate::simulator::contents::units_of;
use crate::simulator::ledger::Standing;
use crate::simulator::market::{FURNACE, OFFERS, SHOP};
use crate::simulator::world::World;
use crate::stage::SERVER;

pub const EVENTS: &[Event] = &[
    ("a player crafts", 25, craft),
    ("a player crafts on a chest's grid", 10, craft_on_grid),
    ("a player works a station", 35, work_station),
    ("a player deals with a vendor", 45, deal),
    ("a player takes a step in a trade", 20, step_in_trade),
    ("two players haggle", 19, haggle),
    ("game time passes", 25, pass_time),
];

/// Game code gives some goods to one of the server's inventories.
fn grant(world: &mut World, name: &str, goods: &Definition, most: u64) -> Option<()> {
    let node = world.backpacks().find(|it| it.name() == name)?;
    let is_loaded = world.ledger.standing(node) != Some(Standing::Waiting);
    let inventory = is_loaded.then(|| node.inventory.clone())?;
    let added = inventory
        .add(goods, &Data::default(), world.rng.u64(1..=most))
        .ok()?;
    let (lot, units) = units_of(&goods.id, &Data::default(), Quantity::new(added)?)?;
    world.ledger.declare(lot, units);
    world.ledger.check();
    Some(())
}

impl Player {
    fn grant(&self, world: &mut World, goods: &Definition, most: u64) {
        grant(world, &node(&self.own).name, goods, most);
    }

    fn name(&self) -> &str {
        &node(&self.own).name
    }

    /// Asks to open it.
    fn visit(&self, world: &mut World, name: &str) -> Option<Inventory> {
        if self.machine != SERVER {
            bodies::mirror(world, self.machine);
        }
        let target = self.peer(world).find(name)?;
        self.ask(
            world,
            request::Open {
                target: target.clone(),
            },
        )
        .and(Some(target))
    }
}

fn pick_goods(world: &mut World, inventory: &Inventory, kinds: &[&Definition]) -> Option<Item> {
    let tree = inventory.tree();
    world.pick(
        kinds
            .iter()
            .flat_map(|kind| tree.stacks(kind))
            .cloned()
            .collect(),
    )
}

fn craft(world: &mut World) -> Option<()> {
    let player = Player::pick(world)?;
    let chests = Vec::from_iter(world.rng.bool().then(|| player.open(world)).flatten());
    grant(
        world,
        &node(chests.first().unwrap_or(&player.own)).name,
        &OAK,
        5,
    );
    let (recipe, times) = ("plank".into(), world.rng.u64(1..3));
    player.ask(
        world,
        request::Craft {
            recipe,
            times,
            chests,
        },
    )
}

/// Game code clears a chest, and lays the pattern out in it.
fn craft_on_grid(world: &mut World) -> Option<()> {
    let player = Player::pick(world)?;
    let name = node(&player.open(world)?).name.clone();
    // A client that has yet to follow the server's tree may have freed it since.
    player.peer(world).find(&name)?;
    let chest = world
        .stage
        .server()
        .peer
        .find(&name)
        .filter(|it| it.is_ready() && it.owners().is_empty())?;
    let left = world.rng.u16(..5);
    for item in snapshot(&chest).1 {
        chest.remove(item.id).unwrap();
        if let Some((lot, units)) = units_of(&item.definition().id, item.data(), item.quantity()) {
            world.ledger.declare(lot, -units);
        }
    }
    for x in [left, left + 1] {
        let planks = item(&chest, put(&chest, &PLANK, 2, cell(ROOT, x, 0)));
        let (lot, units) = units_of(&PLANK.id, planks.data(), planks.quantity())?;
        world.ledger.declare(lot, units);
    }
    let times = world.rng.u64(1..3);
    player.ask(
        world,
        player.peer(world).crafting_on(&name, "bucket", times),
    )
}

fn work_station(world: &mut World) -> Option<()> {
    let player = Player::pick(world)?;
    let (furnace, peer) = (player.visit(world, FURNACE)?, player.peer(world));
    let request = match world.rng.usize(..8) {
        0 => peer.cancelling(FURNACE, world.pick(furnace.station()?.orders())?.id),
        1 => peer.transferring(FURNACE, pick_stack(world, &furnace)?.id, player.name()),
        2 => peer.transferring(
            FURNACE,
            pick_goods(world, &furnace, &[&INGOT])?.id,
            player.name(),
        ),
        _ => {
            player.grant(world, &ORE, 8);
            player.grant(world, &COAL, 2);
            world.run(2);
            let fed: &[&Definition] = if furnace.station()?.settings().is_automatic {
                &[&COAL, &ORE]
            } else {
                &[&COAL]
            };
            for kind in fed {
                let id = pick_goods(world, &player.own, &[kind])?.id;
                player.ask(world, peer.transferring(player.name(), id, FURNACE));
            }
            peer.ordering(FURNACE, "ingot", world.rng.u64(1..4))
        }
    };
    player.ask(world, request)
}

fn deal(world: &mut World) -> Option<()> {
    let player = Player::pick(world)?;
    let (shelf, peer) = (player.visit(world, SHOP)?, player.peer(world));
    let goods = [&*PENNY, &CROWN, &CROWN, &PLANK][world.rng.usize(..4)];
    player.grant(world, goods, 9);
    let units = world.rng.bool().then_some(1);
    let request = match world.rng.usize(..5) {
        0 | 1 => peer.buying(
            SHOP,
            &OFFERS[world.rng.usize(..OFFERS.len())].0.id,
            world.rng.u64(1..3),
        ),
        2 => peer.buying_item(SHOP, pick_stack(world, &shelf)?.id, units),
        _ => {
            let item = pick_goods(world, &player.own, &[&OAK, &PLANK, &ORE, &INGOT])?;
            peer.selling(SHOP, player.name(), item.id, units)
        }
    };
    player.ask(world, request)
}

/// Whatever comes next in its trade, or else an invitation.
fn negotiate(world: &mut World, player: &Player, partner: Option<&str>) -> Option<()> {
    let (trader, peer) = (player.agent.trader()?, player.peer(world));
    let view = trader.view();
    let offered = pick_stack(world, &trader.displays()[0]);
    let request = match (view.trade, offered, world.rng.usize(..20)) {
        (None, ..) => {
            let inviter = || view.inviters.first()?.own().pop();
            let partner = partner.map_or_else(inviter, |name| peer.find(name))?;
            request::Invite { partner }.into()
        }
        (_, _, 0) => request::CancelTrade.into(),
        (_, Some(item), 1) => request::WithdrawItem { id: item.id }.into(),
        (_, None, 2..16) | (_, _, 2..4) => {
            let item = pick_stack(world, &player.own)?;
            peer.offering(
                player.name(),
                item.id,
                Some(world.rng.u64(1..=item.quantity().units())),
            )
        }
        (Some(trade), ..) => request::AcceptTrade {
            revision: trade.revision,
        }
        .into(),
    };
    player.ask(world, request)
}

fn step_in_trade(world: &mut World) -> Option<()> {
    let player = Player::pick(world)?;
    negotiate(world, &player, None)
}

/// They may stop at any step, and leave the trade open to whatever happens next.
fn haggle(world: &mut World) -> Option<()> {
    for machine in 1..world.stage.machines.len() {
        bodies::mirror(world, machine);
    }
    let mut picked = (0..6)
        .filter_map(|_| Player::pick(world))
        .filter(|it| it.agent.is_alive());
    let first = picked.next()?;
    let second = picked.find(|it| it.name() != first.name())?;
    for _ in 0..world.rng.usize(1..5) {
        negotiate(world, &first, Some(second.name()));
        negotiate(world, &second, Some(first.name()));
        world.run(2);
    }
    Some(())
}

fn pass_time(world: &mut World) -> Option<()> {
    let seconds = [0.5, 3.0, 8.0, 30.0][world.rng.usize(..4)];
    world.stage.server().peer.clock().advance(seconds);
    world.note_deals();
    Some(())
}
