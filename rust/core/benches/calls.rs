//! Single calls on the stash of `tests/bench/stash.gd`, without the engine's share.

#[path = "../tests/common/mod.rs"]
mod common;

use std::collections::HashMap;
use std::hint::black_box;

use common::*;
use divan::Bencher;
use ns_backpack_core::*;

const ITEMS: usize = 160;
/// The start of a row that the items do not reach.
const OPEN_SLOT: usize = 620;

fn main() {
    divan::main();
}

struct Stash {
    inventory: Inventory,
    kinds: HashMap<Name, Definition>,
}

impl Stash {
    fn new() -> Self {
        let crowbar: &[_] = &[(0, 0), (0, 1), (0, 2), (1, 2)];
        let kinds = [
            ("coin", (1, 1), 100, &[][..]),
            ("key", (1, 1), 1, &[]),
            ("bandage", (1, 1), 5, &[]),
            ("bottle", (1, 2), 1, &[]),
            ("pistol", (2, 1), 1, &[]),
            ("helmet", (2, 2), 1, &[]),
            ("rifle", (4, 2), 1, &[]),
            ("crowbar", (2, 3), 1, crowbar),
        ];
        let kinds = kinds.map(|(id, size, max_stack, cells)| {
            define(id, |it| {
                (it.size, it.cells) = (Some(size), cells.to_vec());
                (it.max_stack, it.weight) = (max_stack, 0.25);
            })
        });
        let inventory = Inventory::new(grid(10, 64));
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..ITEMS {
            let kind = &kinds[random.usize(..kinds.len())];
            inventory
                .add_to_slots(kind, kind.max_stack.units())
                .unwrap();
        }
        let kinds = kinds.map(|kind| (kind.id.clone(), kind)).into();
        Self { inventory, kinds }
    }

    fn with_pistol() -> Inventory {
        let Self { inventory, kinds } = Self::new();
        let pistol = stack(&kinds["pistol"], 1);
        inventory.place(pistol, OPEN_SLOT, Rotation::NONE).unwrap();
        inventory
    }
}

#[divan::bench]
fn count(bencher: Bencher) {
    let Stash { inventory, kinds } = Stash::new();
    let coin = &kinds["coin"];
    bencher.bench_local(|| inventory.tree().count(black_box(coin)));
}

/// A body with a silenced carbine and a shield.
fn armed_body() -> Inventory {
    let body = Inventory::new(geared_body());
    let barrel = part(&BARREL, vec![part(&SUPPRESSOR, vec![])]);
    body.add_preset(&holding(&CARBINE, vec![barrel]), 0)
        .unwrap();
    put(&body, &SHIELD, 1, worn("shield"));
    body
}

#[divan::bench]
fn get_stat(bencher: Bencher) {
    let (body, damage) = (armed_body(), Name::from("damage"));
    assert_eq!(body.tree().worn_stat(&damage), 13.5);
    bencher.bench_local(|| body.tree().worn_stat(black_box(&damage)));
}

#[divan::bench]
fn get_stat_of_a_gun_with_parts(bencher: Bencher) {
    let body = armed_body();
    let gun = body.tree().item_at(&worn("weapon")).unwrap().clone();
    bencher.bench_local(|| body.tree().stat(&gun, black_box("damage")));
}

#[divan::bench]
fn can_place(bencher: Bencher) {
    let Stash { inventory, kinds } = Stash::new();
    let helmet = &kinds["helmet"];
    let fits = || inventory.can_place(helmet, black_box(OPEN_SLOT), Rotation::NONE, None);
    bencher.bench_local(|| assert!(fits()));
}

#[divan::bench]
fn move_item(bencher: Bencher) {
    let inventory = Stash::with_pistol();
    let (mut from, mut to) = (OPEN_SLOT, OPEN_SLOT + 4);
    bencher.bench_local(|| {
        inventory.move_on_grid(from, to, Rotation::NONE).unwrap();
        (from, to) = (to, from);
    });
}

#[divan::bench]
fn rotate(bencher: Bencher) {
    let inventory = Stash::with_pistol();
    bencher.bench_local(|| inventory.rotate(OPEN_SLOT).unwrap());
}

#[divan::bench]
fn add_and_remove(bencher: Bencher) {
    let Stash { inventory, kinds } = Stash::new();
    let helmet = &kinds["helmet"];
    let (slot, _) = inventory.find_placement(helmet).unwrap();
    bencher.bench_local(|| {
        inventory.add_to_slots(helmet, 1).unwrap();
        inventory.remove_from_slot(slot, 1).unwrap();
    });
}

#[divan::bench]
fn refused_add(bencher: Bencher) {
    let Stash { inventory, kinds } = Stash::new();
    let helmet = &kinds["helmet"];
    inventory.add_to_slots(helmet, u64::MAX).unwrap();
    bencher.bench_local(|| inventory.add_to_slots(helmet, 1).unwrap_err());
}

/// Takes turns between two orders, so that nearly every item moves each time.
#[divan::bench]
fn sort(bencher: Bencher) {
    let inventory = Stash::new().inventory;
    let mut modes = [SortMode::Name, SortMode::Size].into_iter().cycle();
    bencher.bench_local(|| inventory.sort(ROOT, modes.next().unwrap()).unwrap());
}

#[divan::bench]
fn serialize(bencher: Bencher) {
    let inventory = Stash::new().inventory;
    bencher.bench_local(|| inventory.serialize().unwrap());
}

#[divan::bench]
fn deserialize(bencher: Bencher) {
    let Stash { inventory, kinds } = Stash::new();
    let save = inventory.serialize().unwrap();
    bencher.bench_local(|| inventory.deserialize(&save, &kinds).unwrap());
}
