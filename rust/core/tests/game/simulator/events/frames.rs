//! Time passes, for one machine or for all.

use std::time::Duration;

use super::{Event, bodies, disks, items, levels};
use crate::simulator::ledger::Standing;
use crate::simulator::world::{MACHINES, World};
use crate::stage::SERVER;

pub const EVENTS: &[Event] = &[
    ("a frame on the server", 300, server_frame),
    ("a frame on a client", 450, client_frame),
    ("frames without lag", 30, smooth_frames),
    ("all goes quiet", 6, go_quiet),
];

fn lag(world: &mut World) -> usize {
    [0, 1, usize::MAX, usize::MAX][world.rng.usize(..4)]
}

fn server_frame(world: &mut World) -> Option<()> {
    world.stage.now += Duration::from_millis(world.rng.u64(10..120));
    let most = lag(world);
    world.frame(SERVER, most);
    Some(())
}

fn client_frame(world: &mut World) -> Option<()> {
    let (client, most) = (world.rng.usize(1..MACHINES), lag(world));
    world.trace(format_args!("  machine {client}, {most} messages"));
    world.frame(client, most);
    Some(())
}

fn smooth_frames(world: &mut World) -> Option<()> {
    let frames = world.rng.usize(1..5);
    world.run(frames);
    Some(())
}

/// With nothing in the way, every node loads and every change reaches its disk unasked.
fn go_quiet(world: &mut World) -> Option<()> {
    disks::heal_all(world);
    disks::visitor_leaves(world);
    items::remove_unnamed(world);
    levels::nodes(world)
        .flat_map(|it| &it.floor)
        .for_each(|it| it.sweep());
    (1..MACHINES).for_each(|client| bodies::mirror(world, client));
    let mut unsettled = None;
    for _ in 0..40 {
        world.run(12);
        unsettled = find_unsettled(world);
        if unsettled.is_none() {
            break;
        }
    }
    assert_eq!(unsettled, None);
    (0..MACHINES).for_each(|machine| disks::acknowledge_autosaves(world, machine));
    Some(())
}

fn find_unsettled(world: &World) -> Option<String> {
    let playing = world.ledger.playing();
    for body in &world.bodies {
        let account = world.account_of(body.player);
        let can_load = world.standing(body) == Some(Standing::Waiting)
            && !playing.contains(&account)
            && (account.0 == SERVER || bodies::can_send(world, body.player));
        if can_load {
            return Some(format!("{} never loads", body.name));
        }
    }
    if let Some(node) = levels::nodes(world).find(|it| !it.inventory.is_ready()) {
        return Some(format!("{} never loads", node.name()));
    }
    let history = &world.ledger.history;
    for (number, machine) in world.stage.machines.iter().enumerate() {
        let disk = machine.disk.after_seeded_power_cut(world.rng.get_seed());
        for (account, found) in world.read_disk(number, &disk) {
            let newest = history.newest(&account);
            if found != *newest && world.is_autosaved(&account.1) && !history.is_cut_off(&account) {
                return Some(format!("{account:?} stays {found:?}, not {newest:?}"));
            }
        }
    }
    None
}
