//! Levels come and go, each with a ground and some chests. One has a station, and one a vendor.

use std::rc::Rc;

use super::{Event, disks, items};
use crate::common::{furnace, list};
use crate::harness::mirror_service;
use crate::simulator::market::{FURNACE, SHOP, vendor_settings};
use crate::simulator::world::World;
use crate::stage::{Floor, Node, SERVER};

pub const EVENTS: &[Event] = &[
    ("a level is loaded", 50, load),
    ("a level is unloaded", 10, unload),
    ("the grounds are swept", 25, sweep),
    ("a level's chests are stocked", 4, stock),
    ("a crowd of chests is stocked", 6, stock_city),
];

pub const LEVELS: usize = 3;
const CITY: usize = 2;
/// More than the autosave takes for a crowd.
const CITY_CHESTS: usize = 270;

pub fn nodes(world: &World) -> impl Iterator<Item = &Node> {
    world.levels.values().flatten()
}

pub fn pick_floor(world: &mut World) -> Option<Rc<Floor>> {
    world.pick(nodes(world).filter_map(|it| it.floor.clone()).collect())
}

/// Outside a game, a chest that does not autosave is the game's to load and save.
fn is_manual(world: &World, node: &Node) -> bool {
    !world.setup.opens_game && !world.is_autosaved(node.name())
}

fn load(world: &mut World) -> Option<()> {
    let level = world.rng.usize(..LEVELS);
    (!world.levels.contains_key(&level)).then_some(())?;
    world.trace(format_args!("  level{level}"));
    let settings = world.settings(&format!("level{level}/floor"));
    let mut nodes = vec![world.stage.server().add_floor(settings)];
    let is_city = world.has_city && level == CITY;
    for chest in 0..if is_city { CITY_CHESTS } else { 2 } {
        let settings = world.settings(&format!("level{level}/chest{chest}"));
        let node = world.stage.server().add_chest(settings);
        if !is_manual(world, &node) || node.saver.load_now().is_ok() {
            nodes.push(node);
        }
    }
    nodes.extend(add_service(world, level));
    for node in &nodes {
        world.ledger.follow((SERVER, node.name().into()), node);
        world.in_setup.push(node.inventory.clone());
    }
    world.levels.insert(level, nodes);
    Some(())
}

fn add_service(world: &mut World, level: usize) -> Option<Node> {
    let key = *[FURNACE, SHOP].get(level)?;
    let (saving, server) = (world.settings(key), world.stage.server());
    let mut station = furnace(world.has_automatic_station);
    // Only coal, whose ash the ledger can count.
    station.fuels.truncate(1);
    Some(match key {
        FURNACE => server.add_station(saving, station),
        _ => server.add_vendor(saving, vendor_settings()),
    })
}

fn unload(world: &mut World) -> Option<()> {
    let level = world.pick(world.levels.keys().copied().collect())?;
    world.trace(format_args!("  level{level}"));
    let manual = world.levels[&level].iter().find(|it| is_manual(world, it));
    if let Some((key, saver)) = manual.map(|it| (it.name().to_owned(), it.saver.clone())) {
        disks::save_now(world, &(SERVER, key), &saver)?;
    }
    free(world, level);
    Some(())
}

pub fn free(world: &mut World, level: usize) {
    let mut nodes = world.levels.remove(&level).unwrap_or_default();
    world.rng.shuffle(&mut nodes);
    nodes.into_iter().for_each(|it| world.ledger.forget(&it));
}

fn sweep(world: &mut World) -> Option<()> {
    pick_floor(world).map(|floor| floor.sweep())
}

fn stock_level(world: &mut World, level: usize) -> Option<()> {
    let chests = world.levels.get(&level)?.iter().skip(1);
    let ready = chests
        .map(|it| it.inventory.clone())
        .filter(|it| it.is_ready() && it.station().is_none() && it.vendor().is_none());
    for chest in ready.collect::<Vec<_>>() {
        items::stock(world, &chest);
    }
    Some(())
}

fn stock(world: &mut World) -> Option<()> {
    let level = world.rng.usize(..CITY);
    stock_level(world, level)
}

fn stock_city(world: &mut World) -> Option<()> {
    world.has_city.then(|| stock_level(world, CITY))?
}

/// Gives a client the server's drops and a few chests of each level, and frees those that are gone.
pub fn mirror(world: &World, client: usize) {
    let (server, peer) = (
        &world.stage.server().peer,
        &world.stage.machines[client].peer,
    );
    let is_scenery = |name: &str| !name.starts_with("body");
    for name in peer.names() {
        if is_scenery(&name) && server.find(&name).is_none() {
            peer.free(&name);
        }
    }
    let drops = nodes(world)
        .flat_map(|it| &it.floor)
        .flat_map(|it| it.drops());
    for original in world
        .backpacks()
        .map(|it| it.inventory.clone())
        .chain(drops)
        .chain(
            [FURNACE, SHOP]
                .into_iter()
                .filter_map(|name| server.find(name)),
        )
    {
        let name = &crate::harness::node(&original).name;
        if is_scenery(name) && peer.find(name).is_none() {
            let replica = peer.add_inventory(name, list(0));
            replica.set_world_item(original.is_world_item());
            mirror_service(&original, &replica);
        }
    }
}
