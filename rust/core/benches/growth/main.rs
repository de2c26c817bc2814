//! How much longer each operation takes with ten times the items and cells, and what
//! thousands of recipes and stations cost.
//!
//! Prints the `RESULT` lines of `cargo xtask bench`. An argument picks scenes by name.

mod clock;
#[path = "../../tests/common/mod.rs"]
mod common;
mod crafting;
#[path = "../../tests/network/harness/mod.rs"]
mod harness;
mod scenes;
mod spoiling;

use std::hint::black_box;
use std::time::Duration;

use clock::{fastest, fastest_call, time};
use common::*;
use harness::Game;
use ns_backpack_core::*;
use scenes::{SCENES, Scene};

/// Constant time gives 1, n log n gives 13, and n² gives 100. The rest is for the processor's
/// caches, which hold the small inventory and not the large one.
const FLAT: u32 = 2;
const N_LOG_N: u32 = 20;

struct Timing {
    operation: &'static str,
    target: u32,
    time: Duration,
}

fn main() {
    let filter = std::env::args().skip(1).find(|it| !it.starts_with("--"));
    let is_wanted = |name: &str| filter.as_ref().is_none_or(|it| name.contains(it));
    for scene in SCENES.iter().filter(|scene| is_wanted(scene.name)) {
        let [(_, small), (items, large)] = scene.sides.map(|side| measure(scene, side));
        let (name, side) = (scene.name, scene.sides[1]);
        report(
            &format!("{side}×{side} cells of {name}"),
            items,
            [small, large],
        );
    }
    let (name, stacks) = ("perishable stacks", spoiling::STACKS);
    if is_wanted(name) {
        report(name, stacks[1], stacks.map(spoiling::measure));
    }
    if is_wanted("crafting") {
        crafting::report();
    }
}

fn report(title: &str, items: usize, [small, large]: [Vec<Timing>; 2]) {
    println!("RESULT|**{title}**|{items}|items|");
    for (small, large) in small.iter().zip(large) {
        let growth = large.time.div_duration_f64(small.time);
        let (operation, time, target) = (large.operation, large.time, large.target);
        println!("RESULT|{operation} ({time:.1?})|{growth:.1}|×|{target}");
    }
}

/// The number of items, and the time of each operation.
fn measure(scene: &Scene, side: i64) -> (usize, Vec<Timing>) {
    let mut full = Inventory::new(list(0));
    let fill = fastest(|| {
        full = Inventory::new(grid(side, side));
        time(|| (scene.fill)(&full, (side * side) as usize))
    });
    let (save, catalog, items) = (full.serialize().unwrap(), catalog(), full.tree().len());
    let load = |inventory: &Inventory| {
        inventory.deserialize(&save, &catalog).unwrap();
        assert_eq!(inventory.tree().len(), items);
    };
    let time_sort = || {
        load(&full);
        time(|| full.sort(ROOT, SortMode::Name).unwrap())
    };
    let time_load = || {
        let empty = Inventory::new(list(0));
        time(|| load(&empty))
    };
    let game = Game::new();
    let shared = game.server.add_inventory("shared", list(0));
    load(&shared);
    let totals = [
        ("add them one by one", fill),
        ("sort", fastest(time_sort)),
        ("save", fastest(|| time(|| drop(full.serialize())))),
        ("load", fastest(time_load)),
        ("first sync", fastest(|| time_first_sync(&game, items))),
    ];
    let calls = [
        ("seven queries", time_queries(&shared)),
        ("move, with its update", time_move(&game, &shared)),
    ];
    let with_target = |target| {
        move |(operation, time)| Timing {
            operation,
            target,
            time,
        }
    };
    let totals = totals.into_iter().map(with_target(N_LOG_N));
    (items, totals.chain(calls.map(with_target(FLAT))).collect())
}

/// The work of both ends.
fn time_first_sync(game: &Game, items: usize) -> Duration {
    let client = game.connect();
    let elapsed = time(|| game.sync());
    assert_eq!(client.inventory("shared").tree().len(), items);
    game.disconnect(&client);
    elapsed
}

fn time_queries(inventory: &Inventory) -> Duration {
    let last = inventory.tree().children(ROOT).pop().unwrap().clone();
    let slot = inventory.tree().slot_of(&last).unwrap();
    fastest_call(|| {
        let (tree, kind) = (black_box(inventory).tree(), last.definition());
        black_box((tree.cell_owner(slot), tree.item(last.id)));
        black_box((tree.count(kind), tree.count_in_slots(kind)));
        black_box((tree.weight(ROOT), tree.find_slot(kind)));
        black_box(inventory.can_place(kind, slot, Rotation::NONE, None));
    })
}

/// Moves an item to and fro between the first cell and the last, while a client watches.
fn time_move(game: &Game, inventory: &Inventory) -> Duration {
    let last = inventory.tree().slot_count() - 1;
    let mut places = [0, last].map(|slot| {
        let owner = inventory.tree().cell_owner(slot).map(|item| item.id);
        owner
            .into_iter()
            .for_each(|id| inventory.remove(id).unwrap());
        inventory
            .tree()
            .slot_location(slot, Rotation::NONE)
            .unwrap()
    });
    let key = put(inventory, &KEY, 1, places[0].clone());
    let client = game.join();
    let elapsed = fastest_call(|| {
        places.swap(0, 1);
        inventory.move_to(key, None, inventory, &places[0]).unwrap();
        game.settle();
    });
    game.assert_mirrored(&client, "shared");
    elapsed
}
