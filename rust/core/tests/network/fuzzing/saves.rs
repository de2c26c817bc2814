//! The text of a save, restored over an inventory that has items, and onto the ground.

use std::rc::Rc;

use ns_backpack_core::*;

use super::equip;
use crate::common::*;

/// The units of every definition, whether they have a place or wait for one.
fn units(inventory: &Inventory) -> u64 {
    let tree = inventory.tree();
    let waiting = tree.overflow().iter();
    let waiting = waiting.flat_map(|(item, rounds)| rounds.into_iter().chain([item]));
    let placed = catalog().into_values().map(|it| total(inventory, &it));
    placed.chain(waiting.map(|it| it.quantity.units())).sum()
}

fn kinds_and_places(inventory: &Inventory) -> Vec<(Stack, Place)> {
    let items = snapshot(inventory).1.into_iter();
    items.map(|it| (it.stack, it.location.place)).collect()
}

/// The ground has as many units as an inventory that loads the same text, and keeps them when saved.
fn lay_down(text: &str, expected: u64) {
    let (store, key) = (MemoryStore::default(), Key::new("ground"));
    assert!(store.load(&key).is_ready());
    let (revision, text) = (Revision::default(), Some(text.into()));
    store.commit(CommitId(0), vec![KeyWrite::new(key, revision, text)]);
    assert_eq!(store.poll(), [(CommitId(0), Ok(()))]);
    let saves = Saves::new(store, Rc::new(catalog()));
    for _ in 0..2 {
        let field = Field::new(8);
        let saver = field.keep(&saves, "ground");
        let inventories = field.inventories();
        (inventories.iter()).for_each(|it| it.tree().check_invariants().unwrap());
        let entries = field.roster.tree().len() as u64;
        assert_eq!(
            inventories.iter().map(units).sum::<u64>() - entries,
            expected
        );
        saver.save_now().unwrap();
    }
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
    lay_down(&text, units(&inventory));

    // Anything after the end keeps a text from the reader of lines, and gives it to RON.
    let by_ron = Inventory::new(body());
    by_ron.deserialize(&format!("{text}\n"), &catalog).unwrap();
    assert_eq!(kinds_and_places(&by_ron), kinds_and_places(&inventory));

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
    let ground = r#"(version: 1, items: [
        (id: 1, item: "pouch", at: (0, 0), pose: Transform2D((1, 0), (0, 1), (NaN, 4))),
        (item: "nail", quantity: 8, parent: 1, at: (1, 1)),
        (item: "gem", quantity: 99, pose: Transform3D((1, 0, 0), (0, 1, 0), (0, 0, 1), (2, 3, 4))),
    ], overflow: [(item: "lost", pose: Transform2D((1, 0), (0, 1), (0, 0)))])"#;
    let plain = Inventory::new(grid(4, 2));
    put(&plain, &KEY, 1, cell(ROOT, 0, 0));
    put(&plain, &HOOK, 2, cell(ROOT, 1, 0).turned(Rotation::new(1)));
    let plain = plain.serialize().unwrap();
    let states = include_str!("../../saves/fixtures/version_2.ron");
    let own_data = r#"(version: 2, key: "a", data: {String("x"): Int(1)}, items: [])"#;
    let texts = saves
        .into_iter()
        .chain([edited, values, ground, own_data, states, &plain].map(String::from));
    texts.map(String::into_bytes).collect()
}
