//! Files that read well, but describe no possible inventory.

use std::fmt::Write;

use proptest::prelude::*;

use crate::round_trip::config;
use crate::support::*;

#[test]
fn of_two_items_with_one_id_the_first_has_the_contents() {
    let (inventory, loaded) = restore(
        list(2),
        &save_of(
            r#"
        (item: "gem", parent: 1, at: (1, 1)),
        (id: 1, item: "pouch", at: (0, 0)),
        (id: 1, item: "safe", at: (1, 0))"#,
        ),
    );
    let pouch = first(&inventory, &POUCH).id;
    assert_eq!((loaded, inventory.tree().len()), (report(0, 0), 3));
    assert_eq!(first(&inventory, &GEM).location, cell(pouch, 1, 1));
}

#[test]
fn an_item_whose_parent_is_missing_or_itself_or_no_container_goes_where_it_fits() {
    let (inventory, loaded) = restore(
        list(4),
        &save_of(
            r#"
        (item: "gem", parent: 9, at: (0, 0)),
        (id: 1, item: "safe", parent: 1, at: (0, 0)),
        (id: 2, item: "key", at: (0, 0)),
        (item: "coin", parent: 2, at: (0, 0))"#,
        ),
    );
    assert_eq!(loaded, report(3, 0));
    assert_eq!(inventory.tree().children(ROOT).len(), 4);
}

#[test]
fn a_cycle_is_cut_once() {
    let (inventory, loaded) = restore(
        list(1),
        &save_of(
            r#"
        (item: "gem", parent: 2, at: (1, 1)),
        (id: 1, item: "safe", parent: 3, at: (0, 0)),
        (id: 2, item: "safe", parent: 1, at: (0, 0)),
        (id: 3, item: "safe", parent: 2, at: (0, 0))"#,
        ),
    );
    assert_eq!((loaded, inventory.tree().len()), (report(1, 0), 4));
}

/// `count` safes, each inside the one before.
pub fn nested_safes(count: usize) -> String {
    let safe = |at| {
        format!(
            "(id: {}, item: \"safe\", parent: {at}, at: (0, 0)),",
            at + 1
        )
    };
    save_of(&(0..count).map(safe).collect::<String>())
}

#[test]
fn what_is_nested_too_deep_starts_again_at_the_root() {
    let (inventory, loaded) = restore(list(2), &nested_safes(limits::NESTING + 8));
    assert_eq!((loaded, inventory.tree().len()), (report(1, 0), 40));
}

#[test]
fn an_impossible_size_leaves_the_root_as_it_is() {
    for size in ["slots: -1", "slots: 65537", "slots: 4, width: 9999999999"] {
        let (inventory, _) = restore(grid(2, 3), &format!("(version: 1, {size}, items: [])"));
        assert_eq!(*inventory.tree().layout(), grid(2, 3));
    }
}

#[test]
fn a_size_that_a_save_leaves_out_is_the_roots_own() {
    for (size, expected) in [("width: 3", grid(3, 2)), ("slots: 8", grid(2, 4))] {
        let (inventory, _) = restore(grid(2, 3), &format!("(version: 1, {size}, items: [])"));
        assert_eq!(*inventory.tree().layout(), expected);
    }
}

/// The text of any entry, and the units that it names.
pub fn any_entry() -> impl Strategy<Value = (String, Vec<(Name, u64)>)> {
    let mut ids: Vec<_> = definitions().iter().map(|it| it.id.clone()).collect();
    ids.push("unknown".into());
    let ammo = names(&["round", "tracer", "pistol_round", "pouch", "unknown"]);
    let stack = |ids| {
        (
            prop::sample::select(ids),
            prop_oneof![Just(1_u64), 1..120_u64],
        )
    };
    let number = || prop_oneof![8 => 0..3_i64, 1 => any::<i64>()];
    let slot = prop::sample::select(&["head", "pack", "weapon", "magazine", "rounds", ""][..]);
    let place = prop_oneof![
        slot.prop_map(|slot| format!("slot: {slot:?}")),
        [number(), number(), number(), number()].prop_map(|[grid, x, y, turns]| format!(
            "grid: {grid}, at: ({x}, {y}), rotation: {turns}"
        )),
    ];
    let rounds = prop::collection::vec(stack(ammo), 0..3);
    let parts = (0..6, 0..6, stack(ids), any::<bool>(), place, rounds);
    parts.prop_map(|(id, parent, (item, units), overfilled, place, mut rounds)| {
        let mut text = format!(
            "(id: {id}, parent: {parent}, item: {item:?}, quantity: {units}, overfilled: {overfilled}, {place}, rounds: ["
        );
        for (item, units) in &rounds {
            write!(text, "(item: {item:?}, quantity: {units}),").unwrap();
        }
        rounds.push((item, units));
        (text + "]),", rounds)
    })
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn any_list_of_entries_gives_a_sound_inventory_and_loses_nothing(
        entries in prop::collection::vec(any_entry(), 0..12),
    ) {
        let (items, units): (String, Vec<_>) = entries.into_iter().unzip();
        let mut expected = std::collections::HashMap::new();
        for (id, units) in units.into_iter().flatten() {
            *expected.entry(id).or_default() += units;
        }
        let layout = Layout { slots: grid(3, 3).slots, ..body() };

        let (inventory, _) = restore(layout.clone(), &save_of(&items));
        prop_assert_eq!(&census(&inventory), &expected);

        prop_assert_eq!(&census(&restore(layout, &text(&inventory)).0), &expected);
        inventory.reclaim_overflow(&catalog()).unwrap();
        snapshot(&inventory);
        prop_assert_eq!(&census(&inventory), &expected);
    }
}
