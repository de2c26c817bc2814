//! The text of a save, restored over an inventory that has items.

use ns_backpack_core::*;

use super::equip;
use crate::common::*;

/// The units of every definition, whether they have a place or wait for one.
fn units(inventory: &Inventory) -> u64 {
    let tree = inventory.tree();
    let waiting = tree.overflow().iter();
    let waiting = waiting.flat_map(|(item, rounds)| rounds.into_iter().chain([item]));
    let placed = definitions().into_iter().map(|it| total(inventory, &it));
    placed.chain(waiting.map(|it| it.quantity.units())).sum()
}

pub fn run(input: &[u8]) {
    let (text, catalog) = (String::from_utf8_lossy(input), catalog());
    let inventory = Inventory::new(body());
    equip(&inventory);
    let before = snapshot(&inventory);
    if inventory.deserialize(&text, &catalog).is_err() {
        return assert_eq!(snapshot(&inventory), before);
    }
    inventory.tree().check_invariants().unwrap();

    let copy = Inventory::new(body());
    (copy.deserialize(&inventory.serialize().unwrap(), &catalog)).unwrap();
    copy.tree().check_invariants().unwrap();
    assert_eq!(units(&copy), units(&inventory));
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut layout = body();
    let list = Inventory::new(layout.clone());
    layout.slots = Slots::grid(3, 3).unwrap();
    let saves = [list, Inventory::new(layout)].map(|inventory| {
        equip(&inventory);
        inventory.serialize().unwrap()
    });
    let edited = r#"(version: 1, slots: 2, items: [
        (id: 1, item: "pouch", parent: 2, grid: 1, at: (0, 0)),
        (id: 2, item: "rig", parent: 1, slot: "rig", rotation: -1),
        (item: "nail", quantity: 25, overfilled: true),
    ], overflow: [(item: "lost", rounds: [(item: "round", quantity: 2)])])"#;
    let values = r#"(version: 1, items: [(item: "key", data: {
        Bool(true): Color(1.0, 0.5, NaN, -0.0),
        StringName("a"): Array([NodePath("a/b"), PackedByteArray([0, 255])]),
        Float(1e300): TypedDictionary(Int, None, {Int(-1): PackedStringArray(["\u{1f392}"])}),
        Null: Aabb((0.0, 1.0, 2.0), (3.0, 4.0, 5.0)),
    })])"#;
    let texts = saves.into_iter().chain([edited.into(), values.into()]);
    texts.map(String::into_bytes).collect()
}
