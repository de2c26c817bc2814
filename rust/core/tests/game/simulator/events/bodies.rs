//! The life cycle of players' bodies, on the server and on each client.

use ns_backpack_core::{Data, Refusal};

use super::{Event, items, levels};
use crate::common::{SECURE_CASE, cell};
use crate::simulator::contents::{Contents, goods};
use crate::simulator::ledger::Standing;
use crate::simulator::world::{Body, MACHINES, World};
use crate::stage::{Node, SERVER};

pub const EVENTS: &[Event] = &[
    ("a body is spawned", 60, spawn),
    ("a second login", 15, log_in_again),
    ("a body is freed", 8, free_any),
    ("a body is freed as it changes", 4, change_and_free),
    ("a body puts a stack in a secure case", 25, secure_a_stack),
    ("a body dies", 12, die),
    ("a body lives again", 14, live_again),
    ("a body is reparented", 8, reparent),
    ("a body leaves the tree", 3, leave_tree),
    ("a body is handed to another peer", 5, hand_over),
    ("a client follows the server's tree", 120, follow_tree),
    ("a client frees its body first", 15, free_on_client),
];

fn add_copy(world: &mut World, name: &str, player: usize, machine: usize) -> Node {
    let (keeper, key) = world.account_of(player);
    let mut settings = world.settings(if machine == keeper { &key } else { "" });
    settings.file_owner = world.file_owners[player];
    let peer = (machine == SERVER).then(|| world.stage.machines[player].id());
    world.stage.machines[machine].add_body(name, settings, peer)
}

fn spawn_beside(world: &mut World, living: usize) -> Option<()> {
    let player = world.rng.usize(..MACHINES);
    let is_living = |it: &&Body| {
        it.player == player
            && matches!(
                world.standing(it),
                Some(Standing::Waiting | Standing::Playing)
            )
    };
    let is_here = player == SERVER || world.stage.machines[player].is_connected();
    (is_here && world.bodies.iter().filter(is_living).count() == living).then_some(())?;
    let name = format!("body{} of player{player}", world.next_number());
    world.trace(format_args!("  {name}"));
    let node = add_copy(world, &name, player, SERVER);
    world.ledger.follow(world.account_of(player), &node);
    world.in_setup.push(node.inventory.clone());
    for other in world.bodies.iter_mut().filter(|it| it.player == player) {
        other.is_superseded = true;
    }
    let mut copies = [const { None }; MACHINES];
    copies[SERVER] = Some(node);
    world.bodies.push(Body {
        player,
        name,
        copies,
        is_superseded: living > 0,
        was_lent: false,
    });
    Some(())
}

fn spawn(world: &mut World) -> Option<()> {
    spawn_beside(world, 0)
}

fn log_in_again(world: &mut World) -> Option<()> {
    spawn_beside(world, 1)
}

/// Frees one machine's copy, whose saver is its first child or its last.
pub fn free(world: &mut World, place: usize, machine: usize) -> Option<()> {
    let node = world.bodies[place].copies[machine].take()?;
    world.ledger.forget(&node);
    if world.rng.bool() {
        node.saver.close();
    }
    Some(())
}

pub fn free_where(world: &mut World, machine: usize, is_wanted: impl Fn(&World, &Body) -> bool) {
    for place in 0..world.bodies.len() {
        if is_wanted(world, &world.bodies[place]) {
            free(world, place, machine);
        }
    }
}

fn free_any(world: &mut World) -> Option<()> {
    let place = world.pick_body(|_, _| true)?;
    free(world, place, SERVER)
}

fn change_and_free(world: &mut World) -> Option<()> {
    let place = world.pick_body(|_, standing| standing == Standing::Playing)?;
    items::stock(world, &world.body(place).inventory.clone());
    world.ledger.check();
    if world.rng.bool() {
        set_alive(world, place, false);
    }
    free(world, place, SERVER)
}

fn set_alive(world: &mut World, place: usize, is_alive: bool) {
    let node = world.bodies[place].copies[SERVER].as_ref().unwrap();
    let kept = Contents::kept_of(&node.inventory);
    node.agent().set_alive(is_alive);
    if world.erases_on_death {
        world.ledger.note_life(node, is_alive, kept);
    }
    // What a corpse that never loaded is given, its load would replace.
    let is_stillborn = world.ledger.standing(node) == Some(Standing::Stillborn);
    node.inventory.set_lootable(!is_stillborn);
}

fn secure_a_stack(world: &mut World) -> Option<()> {
    let place = world.pick_body(|_, standing| standing == Standing::Playing)?;
    let inventory = world.body(place).inventory.clone();
    if inventory.tree().count(&SECURE_CASE) == 0 {
        inventory.add(&SECURE_CASE, &Data::default(), 1).ok()?;
    }
    let case = inventory.tree().stacks(&SECURE_CASE).next()?.id;
    let (stack, inside) = (
        items::pick_stack(world, &inventory)?,
        cell(case, world.rng.u16(..3), 0),
    );
    inventory.move_to(stack.id, None, &inventory, &inside).ok()
}

fn die(world: &mut World) -> Option<()> {
    let erases = world.erases_on_death;
    let place =
        world.pick_body(|body, it| body.is_alive() && (erases || it == Standing::Playing))?;
    set_alive(world, place, false);
    Some(())
}

fn live_again(world: &mut World) -> Option<()> {
    let place = world.pick_body(|body, it| {
        !body.is_alive() && (!body.is_superseded || it == Standing::Playing)
    })?;
    set_alive(world, place, true);
    Some(())
}

fn reparent(world: &mut World) -> Option<()> {
    let (place, parent) = (world.pick_body(|_, _| true)?, world.rng.u32(..3));
    world.body(place).set_parent(Some(parent));
    Some(())
}

fn leave_tree(world: &mut World) -> Option<()> {
    let place = world.pick_body(|_, standing| standing != Standing::Waiting)?;
    world.body(place).set_parent(None);
    Some(())
}

/// Its first player's file stays as it is then, so what becomes of the body is in no save.
fn hand_over(world: &mut World) -> Option<()> {
    let place = world.pick_body(|_, standing| standing == Standing::Playing)?;
    let (player, heir) = (world.bodies[place].player, world.rng.usize(..MACHINES));
    (world.account_of(player).0 != SERVER && heir != player).then_some(())?;
    let node = world.bodies[place].copies[SERVER].as_ref()?;
    node.agent().set_peer(world.stage.machines[heir].id());
    let inventory = node.inventory.clone();
    // The last update is sent at the end of this frame, after its requests.
    world.frame(SERVER, usize::MAX);
    world.ledger.stop_saving(&inventory);
    world.run(2);
    let (definition, data) = goods(0);
    let added = inventory.add(definition, &data, 1);
    assert_ne!(added, Err(Refusal::NotReady));
    world.ledger.declare(0, added.unwrap_or(0) as i64);
    world.run(2);
    free(world, place, SERVER)
}

fn follow_tree(world: &mut World) -> Option<()> {
    let client = world.rng.usize(1..MACHINES);
    mirror(world, client);
    Some(())
}

/// Spawns, moves and frees a client's nodes until they are as the server's.
pub fn mirror(world: &mut World, client: usize) {
    if !world.stage.machines[client].is_connected() {
        return;
    }
    world.trace(format_args!("  machine {client}"));
    levels::mirror(world, client);
    for place in 0..world.bodies.len() {
        let body = &world.bodies[place];
        let Some(parent) = body.copies[SERVER].as_ref().map(Node::parent) else {
            free(world, place, client);
            continue;
        };
        if body.copies[client].is_none() {
            let (name, player) = (body.name.clone(), body.player);
            world.bodies[place].copies[client] = Some(add_copy(world, &name, player, client));
        }
        let copy = world.bodies[place].copies[client].iter();
        (copy.filter(|it| it.parent() != parent)).for_each(|it| it.set_parent(parent));
    }
    (world.bodies).retain(|body| body.copies.iter().any(Option::is_some));
}

fn free_on_client(world: &mut World) -> Option<()> {
    let place = world.pick_body(|body, _| body.player != SERVER)?;
    free(world, place, world.bodies[place].player)
}

/// Whether nothing keeps a client from sending its file.
pub fn can_send(world: &World, player: usize) -> bool {
    let is_own = |it: &&Body| it.player == player && world.standing(it) == Some(Standing::Waiting);
    let mut waiting = world
        .bodies
        .iter()
        .filter(is_own)
        .flat_map(|it| &it.copies[SERVER]);
    let is_replicated = |it: &Node| it.parent().is_some();
    world.stage.machines[player].is_connected() && waiting.all(is_replicated)
}
