//! Disks fail and recover, programs share one, and machines crash or quit and start again.

use ns_backpack_core::*;

use super::{Event, bodies, items, levels, links};
use crate::disk::{Disk, Fault};
use crate::simulator::history::Account;
use crate::simulator::ledger::Standing;
use crate::simulator::world::{MACHINES, World};
use crate::stage::{Machine, SERVER};

pub const EVENTS: &[Event] = &[
    ("save_now on the server", 20, save_any_now),
    ("a disk fails", 6, fail),
    ("a file becomes unwritable", 3, protect_file),
    ("the disks recover", 12, heal_all),
    ("a second program starts", 8, visitor_arrives),
    ("a second program changes a chest", 25, visitor_works),
    ("a second program quits", 8, visitor_leaves),
    ("the server's power is cut", 2, |it| {
        restart(it, SERVER, End::PowerCut)
    }),
    ("the server is killed", 1, |it| {
        restart(it, SERVER, End::Killed)
    }),
    ("the server quits", 1, |it| restart(it, SERVER, End::Quit)),
    ("a client's power is cut", 2, |it| {
        restart_client(it, End::PowerCut)
    }),
    ("a client quits", 2, |it| restart_client(it, End::Quit)),
];

#[derive(Clone, Copy, PartialEq)]
enum End {
    PowerCut,
    Killed,
    Quit,
}

pub fn save_now(world: &mut World, account: &Account, saver: &Saver) -> Option<()> {
    world.trace(format_args!("  {account:?}"));
    let saved = saver.save_now();
    world.ledger.check();
    world.hear(SERVER);
    saved.ok()?;
    world.ledger.history.acknowledge_all(account);
    Some(())
}

fn save_any_now(world: &mut World) -> Option<()> {
    let bodies = world.bodies.iter();
    let playing = bodies.filter(|it| world.standing(it) == Some(Standing::Playing));
    let nodes = playing
        .filter_map(|it| Some((world.account_of(it.player), it.copies[SERVER].as_ref()?)))
        .filter(|(account, _)| account.0 == SERVER)
        .chain(
            levels::nodes(world)
                .take(9)
                .map(|it| ((SERVER, it.name().into()), it)),
        );
    let savers = nodes.map(|(account, node)| (account, node.saver.clone()));
    let (account, saver) = world.pick(savers.collect())?;
    save_now(world, &account, &saver)
}

/// Programs cannot keep each other from a key while their folder takes no writes.
fn pick_failing_machine(world: &mut World) -> Option<usize> {
    let machine = world.rng.usize(..2 * MACHINES).saturating_sub(MACHINES);
    world.trace(format_args!("  machine {machine}"));
    world.has_disk_failed |= machine == SERVER;
    world.visitor.is_none().then_some(machine)
}

fn fail(world: &mut World) -> Option<()> {
    let machine = pick_failing_machine(world)?;
    world.stage.machines[machine].disk.set_fault(Some(Fault {
        step: world.rng.usize(..20),
        has_effect: world.rng.bool(),
        is_lasting: world.rng.bool(),
    }));
    Some(())
}

fn protect_file(world: &mut World) -> Option<()> {
    let machine = pick_failing_machine(world)?;
    let (_, key) = world.pick(world.ledger.history.accounts(machine))?;
    world.trace(format_args!("  {key}"));
    (world.stage.machines[machine].disk).set_writable(&Key::new(&key).file_name(), false);
    Some(())
}

fn heal(world: &World, machine: usize) {
    let disk = &world.stage.machines[machine].disk;
    disk.set_fault(None);
    for (_, key) in world.ledger.history.accounts(machine) {
        disk.set_writable(&Key::new(&key).file_name(), true);
    }
}

pub fn heal_all(world: &mut World) -> Option<()> {
    (0..MACHINES).for_each(|machine| heal(world, machine));
    Some(())
}

fn visitor_arrives(world: &mut World) -> Option<()> {
    (world.visitor.is_none() && !world.has_disk_failed).then_some(())?;
    let disk = world.stage.server().disk.for_another_program();
    let key = format!("level{}/chest1", world.rng.usize(..levels::LEVELS));
    world.trace(format_args!("  {key}"));
    let machine = Machine::new(disk, world.setup);
    let chest = machine.add_chest(world.settings(&key));
    world.ledger.follow((SERVER, key), &chest);
    machine.saves.tick(world.stage.now);
    world.visitor = Some((chest, machine));
    Some(())
}

fn visitor_works(world: &mut World) -> Option<()> {
    let (chest, machine) = world.visitor.as_ref()?;
    assert_eq!(machine.saves.tick(world.stage.now), []);
    let chest = chest.inventory.clone();
    world.ledger.check();
    items::stock(world, &chest)
}

pub fn visitor_leaves(world: &mut World) -> Option<()> {
    let (chest, machine) = world.visitor.take()?;
    world.ledger.forget(&chest);
    drop(chest);
    machine.saves.flush().unwrap();
    Some(())
}

pub fn acknowledge_autosaves(world: &mut World, machine: usize) {
    for account in world.ledger.history.accounts(machine) {
        if world.is_autosaved(&account.1) {
            world.ledger.history.acknowledge_all(&account);
        }
    }
}

fn restart_client(world: &mut World, end: End) -> Option<()> {
    let client = world.rng.usize(1..MACHINES);
    restart(world, client, end)
}

/// The system outlives a program that is killed, and writes what that has not synced.
fn written_back(disk: Disk) -> Disk {
    (disk.list().unwrap().iter()).for_each(|name| disk.sync_file(name).unwrap());
    disk.sync_names().unwrap();
    // A commit whose sync has failed can be read, but lasts only once a program opens the folder.
    if disk.has_spoiled_file() {
        let store = FolderStore::new(disk.clone()).without_thread(1);
        assert!(store.load(&Key::new("unused")).is_ready());
    }
    disk
}

fn restart(world: &mut World, machine: usize, end: End) -> Option<()> {
    world.trace(format_args!("  machine {machine}"));
    heal(world, machine);
    let disk = world.stage.machines[machine].disk.clone();
    let wreck = match end {
        End::PowerCut => Some(disk.after_seeded_power_cut(world.rng.u64(..))),
        End::Killed => Some(written_back(disk.fork())),
        End::Quit => None,
    };
    if machine == SERVER && end != End::Quit {
        world.note_crash();
    }
    // A crash loses some of the game's time, so that saves are from its future.
    let time = world.stage.server().peer.clock().time() - if end == End::Quit { 0.0 } else { 5.0 };
    shut_down(world, machine);
    if end == End::Quit {
        acknowledge_autosaves(world, machine);
    }
    let disk = wreck.unwrap_or_else(|| disk.after_seeded_power_cut(world.rng.u64(..)));
    let found = world.read_disk(machine, &disk);
    if world.ledger.history.audit(found) && end != End::Quit {
        world.count("a crash loses a change");
    }
    world.stage.machines[machine] = Machine::new(disk, world.setup);
    match machine {
        SERVER => {
            world.has_disk_failed = false;
            world.start_clock(time.max(0.0));
        }
        client => world.stage.machines[client].restart_network(Role::Dropped),
    }
    Some(())
}

/// Frees all that the machine has, and all that it had a hand in.
fn shut_down(world: &mut World, machine: usize) {
    let is_concerned = |player| machine == SERVER || machine == player;
    // A level's last frame may have left an item in the way, so this one may fail.
    let _ = world.stage.machines[machine].saves.flush();
    for client in (1..MACHINES).filter(|it| is_concerned(*it)) {
        links::cut(world, client);
    }
    bodies::free_where(world, SERVER, |_, body| is_concerned(body.player));
    bodies::free_where(world, machine, |_, _| true);
    if machine == SERVER {
        visitor_leaves(world);
        (0..levels::LEVELS).for_each(|level| levels::free(world, level));
    }
    world.stage.machines[machine].saves.flush().unwrap();
}

pub fn quit_everywhere(world: &mut World) {
    for machine in 0..MACHINES {
        restart(world, machine, End::Quit);
    }
}
