//! The server saves a slot, and goes back to it.

use super::{Event, bodies};
use crate::simulator::ledger::Standing;
use crate::simulator::world::{Snapshot, World};
use crate::stage::SERVER;

pub const EVENTS: &[Event] = &[
    ("a game saves a slot", 6, save_game),
    ("a game loads a slot", 6, load_game),
    ("the loaded nodes save a slot", 6, save_nodes),
    ("the loaded nodes load a slot", 6, load_nodes),
];

fn remember(world: &mut World, is_wanted: impl Fn(&(usize, String)) -> bool) {
    let history = &world.ledger.history;
    let accounts = history.accounts(SERVER).into_iter().filter(is_wanted);
    let states = accounts.map(|it| (it.clone(), history.newest(&it).clone()));
    world.slot.1 = Some(states.collect());
}

/// What the slot must bring back. It would bring dead bodies back too, so those are freed.
fn prepare_load(world: &mut World) -> Option<Snapshot> {
    let snapshot = world.slot.1.clone().filter(|_| world.visitor.is_none())?;
    bodies::free_where(world, SERVER, |world, body| {
        world.account_of(body.player).0 == SERVER && world.standing(body) != Some(Standing::Playing)
    });
    Some(snapshot)
}

fn save_game(world: &mut World) -> Option<()> {
    (world.setup.opens_game && world.visitor.is_none()).then_some(())?;
    let saved = world.stage.server().saves.save_slot(&world.slot.0);
    saved.map_err(|error| world.count_failure(&error)).ok()?;
    remember(world, |_| true);
    Some(())
}

fn load_game(world: &mut World) -> Option<()> {
    let mut snapshot = world.setup.opens_game.then(|| prepare_load(world))??;
    let loaded = world.stage.server().saves.load_slot(&world.slot.0);
    loaded.map_err(|error| world.count_failure(&error)).ok()?;
    for account in world.ledger.history.accounts(SERVER) {
        snapshot.entry(account).or_default();
    }
    world.ledger.rewind(snapshot);
    Some(())
}

/// Outside a game, a slot leaves the file of a chest that does not autosave alone.
fn has_node_slots(world: &World) -> bool {
    let is_ready = super::levels::nodes(world).all(|it| it.inventory.is_ready());
    !world.setup.opens_game && !world.has_manual_chests && world.visitor.is_none() && is_ready
}

fn save_nodes(world: &mut World) -> Option<()> {
    has_node_slots(world).then_some(())?;
    let saved = world.slot.0.save(&world.stage.server().saves.savers());
    saved.ok()?;
    world.ledger.check();
    let playing = world.ledger.playing();
    remember(world, |account| playing.contains(account));
    Some(())
}

fn load_nodes(world: &mut World) -> Option<()> {
    let mut snapshot = has_node_slots(world).then(|| prepare_load(world))??;
    (world.slot.0.load(&world.stage.server().saves.savers())).unwrap();
    let playing = world.ledger.playing();
    snapshot.retain(|account, _| playing.contains(account));
    world.ledger.rewind(snapshot);
    Some(())
}
