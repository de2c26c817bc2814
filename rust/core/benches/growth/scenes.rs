//! Ways to fill an inventory, one call per item.

use ns_backpack_core::*;

use crate::common::*;

pub struct Scene {
    pub name: &'static str,
    /// The side of the root grid in the small run and in the large one, for ten times the cells.
    pub sides: [i64; 2],
    /// Fills a root grid of that many cells.
    pub fill: fn(&Inventory, usize),
}

const LARGEST: [i64; 2] = [81, 256];
const MODEST: [i64; 2] = [18, 57];

pub const SCENES: [Scene; 4] = [
    Scene {
        name: "1×1 items",
        sides: LARGEST,
        fill: fill_with_small_items,
    },
    Scene {
        name: "shapes that leave gaps",
        sides: LARGEST,
        fill: fill_with_shapes,
    },
    Scene {
        name: "full pouches",
        sides: MODEST,
        fill: fill_with_pouches,
    },
    Scene {
        name: "stacks with distinct data",
        sides: MODEST,
        fill: fill_with_distinct_stacks,
    },
];

fn add_stack(inventory: &Inventory, kind: &Definition) {
    let units = kind.max_stack.units();
    assert_eq!(inventory.add(kind, &Data::default(), units), Ok(units));
}

fn fill_with_small_items(inventory: &Inventory, cells: usize) {
    let kinds = [&KEY, &COIN, &GEM].into_iter().cycle();
    kinds.take(cells).for_each(|it| add_stack(inventory, it));
}

/// No shape is small enough to plug a gap. They cover 70% of the grid, so that any order fits.
fn fill_with_shapes(inventory: &Inventory, cells: usize) {
    let kinds = [&BRICK, &POLE, &HOOK, &CLAMP];
    let mut random = fastrand::Rng::with_seed(1);
    while inventory.tree().filled_cells() < cells * 7 / 10 {
        add_stack(inventory, kinds[random.usize(..kinds.len())]);
    }
}

/// Each key has to find the one pouch that has room.
fn fill_with_pouches(inventory: &Inventory, cells: usize) {
    for slot in 0..cells {
        let pouch = stack(&POUCH, 1);
        inventory.place(pouch, slot, Rotation::NONE).unwrap();
        (0..4).for_each(|_| add_stack(inventory, &KEY));
    }
}

/// Every stack has room, and none can be joined.
fn fill_with_distinct_stacks(inventory: &Inventory, cells: usize) {
    for serial in (0..cells as i64).rev() {
        let kind = [&COIN, &GEM][serial as usize % 2];
        assert_eq!(inventory.add(kind, &data("serial", serial), 1), Ok(1));
    }
}
