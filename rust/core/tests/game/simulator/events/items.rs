//! What game code on the server does to items.

use ns_backpack_core::*;

use super::{Event, levels};
use crate::common::{define, item, list, pose};
use crate::simulator::contents::{goods, lot_of};
use crate::simulator::ledger::Standing;
use crate::simulator::world::World;
use crate::stage::{self, Node, SERVER};

pub const EVENTS: &[Event] = &[
    ("units are made", 110, make),
    ("a stack is destroyed", 20, destroy),
    ("a transfer", 110, transfer),
    ("a trade", 25, trade),
    ("a trade is undone", 10, undo_trade),
    ("a stack is removed here and added there", 30, hand_over),
    ("game code drops a stack", 25, drop_stack),
    ("game code takes a drop and frees it", 25, take_drop),
    ("a bag grows", 5, grow),
    ("an item has no id", 5, add_unnamed),
    ("items without an id are removed", 12, remove_unnamed),
];

fn pick_among(world: &mut World, is_wanted: impl Fn(&World, &Node) -> bool) -> Option<Inventory> {
    let wanted = world.backpacks().filter(|it| is_wanted(world, it));
    let inventory = world.pick(wanted.map(|it| it.inventory.clone()).collect())?;
    world.trace(format_args!("  {}", crate::harness::node(&inventory).name));
    Some(inventory)
}

fn pick_any(world: &mut World) -> Option<Inventory> {
    pick_among(world, |_, _| true)
}

fn takes_no_start_items(world: &World, node: &Node) -> bool {
    node.inventory.is_ready() || !world.in_setup.contains(&node.inventory)
}

/// Only these can be told to belong together by what they lose and gain in one frame.
fn is_kept_by_server(world: &World, node: &Node) -> bool {
    let mut bodies = world.bodies.iter();
    let body = bodies.find(|it| it.name == node.name());
    takes_no_start_items(world, node)
        && world.ledger.standing(node) != Some(Standing::Corpse)
        && body.is_none_or(|it| world.account_of(it.player).0 == SERVER)
}

pub fn pick_stack(world: &mut World, inventory: &Inventory) -> Option<Item> {
    let tree = inventory.tree();
    let stacks = tree.items().into_iter().filter(|it| lot_of(it).is_some());
    world.pick(stacks.cloned().collect())
}

fn succeeds<T>(world: &mut World, result: Result<T, Refusal>) -> Option<()> {
    if matches!(result, Err(Refusal::NotReady)) {
        world.count("an unready inventory refuses");
    }
    result.ok().map(drop)
}

/// Makes a new lot.
pub fn stock(world: &mut World, inventory: &Inventory) -> Option<()> {
    let lot = world.next_number();
    let (definition, data) = goods(lot);
    let added = inventory.add(definition, &data, world.rng.u64(1..=5));
    world.trace(format_args!("  lot {lot}: {added:?}"));
    world.ledger.declare(lot, added.unwrap_or(0) as i64);
    succeeds(world, added)
}

fn make(world: &mut World) -> Option<()> {
    let inventory = pick_among(world, takes_no_start_items)?;
    stock(world, &inventory)
}

fn destroy(world: &mut World) -> Option<()> {
    let inventory = pick_any(world)?;
    let stack = pick_stack(world, &inventory)?;
    inventory.remove(stack.id).unwrap();
    let (lot, units) = lot_of(&stack)?;
    world.ledger.declare(lot, -units);
    Some(())
}

fn transfer(world: &mut World) -> Option<()> {
    let (source, target) = (pick_any(world)?, pick_any(world)?);
    let stack = pick_stack(world, &source)?;
    let units = world.rng.u64(1..=stack.quantity().units());
    succeeds(world, source.transfer(stack.id, Some(units), &target))
}

fn trade_and(world: &mut World, end: Result<(), Refusal>) -> Option<Result<(), Refusal>> {
    let (first, second) = (pick_any(world)?, pick_any(world)?);
    let (given, taken) = (pick_stack(world, &first)?, pick_stack(world, &second)?);
    Some(transaction(|| {
        first.transfer(given.id, None, &second)?;
        second.transfer(taken.id, None, &first)?;
        end
    }))
}

fn trade(world: &mut World) -> Option<()> {
    trade_and(world, Ok(()))?.ok()
}

fn undo_trade(world: &mut World) -> Option<()> {
    trade_and(world, Err(Refusal::NotAllowed))?.err().map(drop)
}

fn hand_over(world: &mut World) -> Option<()> {
    let source = pick_among(world, is_kept_by_server)?;
    let target = pick_among(world, is_kept_by_server)?;
    let stack = pick_stack(world, &source)?;
    succeeds(world, stage::hand_over(&source, stack.id, &target))
}

fn drop_stack(world: &mut World) -> Option<()> {
    let (source, floor) = (pick_any(world)?, levels::pick_floor(world)?);
    let id = pick_stack(world, &source)?.id;
    let laid = floor.lay(pose(0.0), &|drop| source.drop_into(id, None, drop));
    succeeds(world, laid)
}

fn take_drop(world: &mut World) -> Option<()> {
    let floor = levels::pick_floor(world)?;
    let drop = world.pick(floor.drops())?;
    let id = pick_stack(world, &drop)?.id;
    let (target, stack) = (pick_among(world, is_kept_by_server)?, item(&drop, id).stack);
    let place = target.find_free_location(&stack.definition)?;
    succeeds(world, target.add_at(stack, &place))?;
    floor.free_drop(&drop);
    Some(())
}

/// The size of a bag whose file a client keeps is the server's to say. One that is set in setup is
/// that of a new bag.
fn grow(world: &mut World) -> Option<()> {
    let inventory =
        pick_among(world, is_kept_by_server).filter(|it| !world.in_setup.contains(it))?;
    let count = inventory.tree().layout().slots.count() as i64;
    succeeds(world, inventory.set_layout(list(count + 2)))
}

fn add_unnamed(world: &mut World) -> Option<()> {
    let inventory = pick_among(world, takes_no_start_items)?;
    let added = inventory.add(&define("", |_| {}), &Data::default(), 1);
    succeeds(world, added)
}

pub fn remove_unnamed(world: &mut World) -> Option<()> {
    let mut removed = None;
    for inventory in world.backpacks().map(|it| &it.inventory) {
        let items: Vec<_> = inventory.tree().items().into_iter().cloned().collect();
        for unnamed in items.iter().filter(|it| it.definition().id.is_empty()) {
            inventory.remove(unnamed.id).unwrap();
            removed = Some(());
        }
    }
    removed
}
