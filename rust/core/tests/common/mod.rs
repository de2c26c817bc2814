//! Definitions and helpers that the test binaries share. Include it with
//! `#[path = "../common/mod.rs"] mod common;`.

#![allow(dead_code, unused_imports, reason = "each test binary uses a part")]

mod audit;
mod catalog;
pub mod corpus;
mod episodes;
mod field;
mod gear;
mod handling;
mod host;
mod workshop;

pub use audit::*;
pub use catalog::*;
pub use episodes::*;
pub use field::*;
pub use gear::*;
pub use handling::*;
pub use host::*;
use ns_backpack_core::*;
pub use workshop::*;

pub const ROOT: ItemId = ItemId::ROOT;

pub fn list(count: i64) -> Layout {
    Slots::list(count).unwrap().into()
}

pub fn grid(width: i64, height: i64) -> Layout {
    Slots::grid(width, height).unwrap().into()
}

/// Four numbered slots in a list, the slots head, feet, rig, pack and weapon, and a 2×2 pocket.
pub fn body() -> Layout {
    let mut layout = list(4);
    layout.fittings.equipment_slots = names(&["head", "feet", "rig", "pack", "weapon"]);
    layout.fittings.extra_grids = vec![GridSize::new(2, 2).unwrap()];
    layout
}

pub fn limited(mut layout: Layout, max_weight: f64) -> Layout {
    layout.fittings.max_weight = Weight::limit(max_weight);
    layout
}

pub fn stack(definition: &Definition, units: u64) -> Stack {
    Stack::new(definition, Quantity::new(units).unwrap())
}

/// Unrotated, on the parent's first grid.
pub fn cell(parent: ItemId, x: u16, y: u16) -> Location {
    Location::on_grid(parent, 0, (x, y), Rotation::NONE)
}

pub fn worn(slot: &str) -> Location {
    Location::in_slot(ROOT, slot)
}

/// Item data with one entry.
pub fn data(key: &str, value: i64) -> Data {
    let entry = (Value::String(key.into()), Value::Int(value));
    Data::new(&Entries(vec![entry])).unwrap()
}

/// Makes a stack where it must fit, and gives its id.
#[track_caller]
pub fn put(inventory: &Inventory, definition: &Definition, units: u64, at: Location) -> ItemId {
    inventory.add_at(stack(definition, units), &at).unwrap()
}

/// A copy of an item that must exist.
#[track_caller]
pub fn item(inventory: &Inventory, id: ItemId) -> Item {
    inventory.tree().item(id).unwrap().clone()
}

/// Everything that an inventory holds, ids included, after checking its invariants.
#[track_caller]
pub fn snapshot(inventory: &Inventory) -> (Layout, Vec<Item>) {
    let tree = inventory.tree();
    tree.check_invariants().unwrap();
    let items = tree.items().into_iter().cloned().collect();
    (tree.layout().clone(), items)
}

/// Every unit of a definition: loose, worn, mounted or loaded.
pub fn total(inventory: &Inventory, definition: &Definition) -> u64 {
    let tree = inventory.tree();
    let items = tree.items().into_iter();
    let stacks = items.flat_map(|item| item.rounds().runs().iter().chain([&item.stack]));
    let wanted = stacks.filter(|stack| stack.definition == *definition);
    wanted.map(|stack| stack.quantity.units()).sum()
}
