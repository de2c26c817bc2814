//! Connections break, and are made again.

use super::{Event, bodies, items};
use crate::simulator::ledger::Standing;
use crate::simulator::world::{Body, MACHINES, World};
use crate::stage::SERVER;

pub const EVENTS: &[Event] = &[
    ("a link breaks", 6, break_any),
    ("a client joins anew", 40, join),
    ("a client returns to its body", 80, rejoin),
];

/// The server keeps the client's body if that is in play, and frees its others.
pub fn cut(world: &mut World, client: usize) -> Option<()> {
    world.stage.machines[client].is_connected().then_some(())?;
    world.trace(format_args!("  machine {client}"));
    // Asked now, since a node that is offline loads the file by itself.
    for body in world.bodies.iter_mut().filter(|it| it.player == client) {
        body.was_lent = body.copies[client].iter().any(|it| it.has_loaded());
    }
    world.stage.disconnect(client);
    let account = world.account_of(client);
    if account.0 == client {
        world.ledger.history.set_cut_off(&account, true);
    }
    bodies::free_where(world, SERVER, |world, body| {
        body.player == client && world.standing(body) != Some(Standing::Playing)
    });
    Some(())
}

fn break_any(world: &mut World) -> Option<()> {
    let client = world.rng.usize(1..MACHINES);
    cut(world, client)
}

fn join(world: &mut World) -> Option<()> {
    let client = world.rng.usize(1..MACHINES);
    (!world.stage.machines[client].is_connected()).then_some(())?;
    world.trace(format_args!("  machine {client}"));
    bodies::free_where(world, SERVER, |_, body| body.player == client);
    bodies::free_where(world, client, |_, _| true);
    world.stage.connect(client);
    Some(())
}

/// Only the node that lent a file can prove that the body is its own.
fn rejoin(world: &mut World) -> Option<()> {
    let has_lent = |body: &Body| body.was_lent && body.copies[body.player].is_some();
    let place =
        world.pick_body(|body, it| it == Standing::Playing && body.is_alive() && has_lent(body))?;
    let client = world.bodies[place].player;
    (client != SERVER && !world.stage.machines[client].is_connected()).then_some(())?;
    let name = world.bodies[place].name.clone();
    world.stage.connect(client);
    let body = world.body(place);
    body.agent().set_peer(world.stage.machines[client].id());
    body.set_parent(body.parent().or(Some(0)));
    // The file goes up only once the body is replicated.
    items::remove_unnamed(world);
    bodies::free_where(world, client, |_, body| body.name != name);
    bodies::mirror(world, client);
    world.run(6);
    let account = world.account_of(client);
    world.ledger.history.set_cut_off(&account, false);
    Some(())
}
