//! What players ask for, going by what their own machine shows.

use std::rc::Rc;

use ns_backpack_core::*;

use super::Event;
use super::items::pick_stack;
use crate::harness::{Peer, node};
use crate::simulator::ledger::Standing;
use crate::simulator::world::World;

pub const EVENTS: &[Event] = &[
    ("a player stores a stack", 40, store),
    ("a player loots a stack", 40, loot),
    ("a player buys a stack", 25, buy),
    ("a player drops a stack", 20, drop_stack),
    ("a player picks up a drop", 25, pick_up),
];

pub struct Player {
    pub machine: usize,
    pub agent: Agent,
    pub own: Inventory,
}

impl Player {
    /// The server loads a client's file in the tick of the next request, where the ledger could
    /// not tell the two apart. Any other body asks while it waits, too.
    pub fn pick(world: &mut World) -> Option<Self> {
        let owners = world.file_owners;
        let place = world.pick_body(|body, standing| {
            standing == Standing::Playing || owners[body.player] == FileOwner::Server
        })?;
        let body = &world.bodies[place];
        let copy = body.copies[body.player].as_ref()?;
        Some(Self {
            machine: body.player,
            agent: copy.agent().clone(),
            own: copy.inventory.clone(),
        })
    }

    pub fn peer(&self, world: &World) -> Rc<Peer> {
        world.stage.machines[self.machine].peer.clone()
    }

    pub fn ask(&self, world: &World, request: impl Into<Request<Inventory>>) -> Option<()> {
        let network = &world.stage.machines[self.machine].peer.network;
        network.request(&self.agent, Ok(request.into()));
        Some(())
    }

    /// Asks to open a chest or a corpse, unless it keeps to the one that it has open.
    pub fn open(&self, world: &mut World) -> Option<Inventory> {
        if let Some(open) = self.agent.loot().filter(|_| world.rng.bool()) {
            return Some(open);
        }
        let peer = &world.stage.machines[self.machine].peer;
        let others = world.backpacks().filter_map(|it| peer.find(it.name()));
        let lootable = others.filter(|it| !it.owners().iter().any(Agent::is_alive));
        let target = world.pick(lootable.collect())?;
        world.trace(format_args!("  {}", node(&target).name));
        let open = request::Open {
            target: target.clone(),
        };
        self.ask(world, open).and(Some(target))
    }

    fn transfer(&self, world: &mut World, source: Inventory, target: Inventory) -> Option<()> {
        let (id, units) = (pick_stack(world, &source)?.id, None);
        let transfer = request::Transfer {
            source,
            id,
            units,
            target,
        };
        self.ask(world, transfer)
    }
}

fn store(world: &mut World) -> Option<()> {
    let player = Player::pick(world)?;
    let target = player.open(world)?;
    player.transfer(world, player.own.clone(), target)
}

fn loot(world: &mut World) -> Option<()> {
    let player = Player::pick(world)?;
    let source = player.open(world)?;
    player.transfer(world, source, player.own.clone())
}

fn buy(world: &mut World) -> Option<()> {
    let player = Player::pick(world)?;
    let shop = player.open(world)?;
    let action = request::Action {
        action: "buy".into(),
        id: pick_stack(world, &shop)?.id,
        source: Some(shop),
        args: Data::default(),
    };
    player.ask(world, action)
}

fn drop_stack(world: &mut World) -> Option<()> {
    let player = Player::pick(world)?;
    let (id, units) = (pick_stack(world, &player.own)?.id, None);
    let source = player.own.clone();
    player.ask(world, request::Drop { source, id, units })
}

fn pick_up(world: &mut World) -> Option<()> {
    let player = Player::pick(world)?;
    let nodes = world.stage.machines[player.machine]
        .peer
        .inventories
        .borrow()
        .clone();
    let source = world.pick(
        nodes
            .into_values()
            .filter(Inventory::is_world_item)
            .collect(),
    )?;
    player.ask(world, request::PickUp { source })
}
