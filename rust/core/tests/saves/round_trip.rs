//! What is saved comes back exactly.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::support::*;

pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn any_value() -> impl Strategy<Value = Value> {
    use prop::num::{f32, f64};
    let single = || f32::ANY.prop_filter("a NaN's bits are not kept", |it| !it.is_nan());
    let double = || f64::ANY.prop_filter("a NaN's bits are not kept", |it| !it.is_nan());
    let text = || vec(any::<char>(), 0..6).prop_map(|it| String::from_iter(it).replace('\0', ""));
    let leaf = prop_oneof![
        Just(Value::Null),
        Just(Value::Float(std::primitive::f64::NAN)),
        any::<i64>().prop_map(Value::Int),
        double().prop_map(Value::Float),
        text().prop_map(Value::String),
        text().prop_map(Value::StringName),
        (single(), single()).prop_map(|(x, y)| Value::Vector2(x, y)),
        any::<(i32, i32)>().prop_map(|(x, y)| Value::Vector2i(x, y)),
        vec(any::<u8>(), 0..4).prop_map(Value::PackedByteArray),
        vec(double(), 0..4).prop_map(Value::PackedFloat64Array),
        vec([single(), single(), single(), single()], 0..2).prop_map(Value::PackedColorArray),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(|it| Value::Array(Elements(it))),
            (inner.clone(), inner).prop_map(|it| Value::Dictionary(Entries(vec![it]))),
        ]
    })
}

/// Tries to add a stack at a place on the root or on some item, where rounds are loaded too.
fn try_adding(
    inventory: &Inventory,
    [kind, parent, place]: [Index; 3],
    [x, y, turns, units]: [u16; 4],
) {
    let (_, items) = snapshot(inventory);
    let holders = items.iter().filter(|it| it.definition().can_hold());
    let holders: Vec<_> = holders.map(Some).chain([None]).collect();
    let holder = *parent.get(&holders);
    let parent = holder.map_or(ROOT, |it| it.id);
    let tree = inventory.tree();
    let on_grid =
        |grid| Location::on_grid(parent, grid as u16, (x, y), Rotation::new(turns.into()));
    let slots = tree
        .slot_names(parent)
        .map(|it| Location::in_slot(parent, it.clone()));
    let grids = (0..tree.grid_sizes(parent).len()).map(on_grid);
    let places: Vec<_> = slots
        .chain(grids)
        .chain(holder.map(|it| it.location.clone()))
        .collect();
    drop(tree);
    let definitions = definitions();
    // The first definition, from a random one on, that the place takes.
    let mut kinds = definitions
        .iter()
        .cycle()
        .skip(kind.index(definitions.len()))
        .take(8);
    kinds.any(|definition| {
        let units = definition.max_stack.units().min(u64::from(units) + 1);
        let data = if turns == 3 {
            data("wear", x.into())
        } else {
            Data::default()
        };
        let stack = stack(definition, units).with_data(data);
        inventory.add_at(stack, place.get(&places)).is_ok()
    });
}

/// Every item, with its parent's place in the list where it had ids.
fn without_ids(inventory: &Inventory) -> Vec<(Option<usize>, Place, Stack, Rounds)> {
    let (_, items) = snapshot(inventory);
    let describe = |item: &Item| {
        let parent = items.iter().position(|it| it.id == item.location.parent);
        (
            parent,
            item.location.place.clone(),
            item.stack.clone(),
            item.rounds().clone(),
        )
    };
    items.iter().map(describe).collect()
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn any_inventory_comes_back_as_it_was(
        is_grid: bool,
        steps in vec((any::<[Index; 3]>(), [0..3_u16, 0..3_u16, 0..4_u16, 0..4_u16]), 0..60),
    ) {
        let slots = |side| if is_grid { grid(side, side).slots } else { list(side).slots };
        let original = Inventory::new(Layout { slots: slots(5), ..body() });
        for (choices, numbers) in steps {
            try_adding(&original, choices, numbers);
        }

        let (copy, loaded) = restore(Layout { slots: slots(1), ..body() }, &text(&original));

        prop_assert_eq!(loaded, report(0, 0));
        prop_assert_eq!(without_ids(&copy), without_ids(&original));
        prop_assert_eq!(text(&copy), text(&original));
    }

    #[test]
    fn any_data_comes_back_bit_for_bit(key in any_value(), value in any_value()) {
        let data = Data::new(&Entries(vec![(key, value)])).unwrap();
        let original = Inventory::new(list(1));
        original.add(&KEY, &data, 1).unwrap();
        prop_assert_eq!(first(&restore(list(1), &text(&original)).0, &KEY).stack.state.data, data);
    }
}

/// Item data of the most levels that there can be.
pub fn deepest_data() -> Data {
    let wrap = |inner| Entries(vec![(Value::Null, inner)]);
    let mut value = Value::PackedColorArray(vec![[1.0; 4]]);
    for _ in 1..limits::DATA_LEVELS {
        value = Value::TypedDictionary(None, value.kind(), wrap(value));
    }
    Data::new(&wrap(value)).unwrap()
}

#[test]
fn a_restore_replaces_the_contents_with_fresh_ids_and_leaves_no_ghost_cells() {
    let inventory = scripted(grid(2, 2));
    let old_id = put(&inventory, &KEY, 1, cell(ROOT, 1, 1));
    let save = text(&inventory);
    inventory.remove(old_id).unwrap();
    give(&inventory, &BRICK, 1);
    script(&inventory).heard();

    inventory.deserialize(&save, &catalog()).unwrap();

    assert_eq!(
        script(&inventory).heard(),
        ["removed brick", "added key", "changed"]
    );
    assert_ne!(first(&inventory, &KEY).id, old_id);
    give(&inventory, &KEY, 3);
    snapshot(&inventory);
}

#[test]
fn no_hook_is_asked() {
    let inventory = scripted(list(1));
    give(&inventory, &COIN, 1);
    script(&inventory).on_enter(|_, _| false);
    script(&inventory).on_accept(|_, _| false);
    script(&inventory).on_leave(|_| false);
    let loaded = inventory.deserialize(&save_of(r#"(item: "gem", at: (0, 0))"#), &catalog());
    assert_eq!((loaded, total(&inventory, &COIN)), (Ok(report(0, 0)), 0));
}

#[test]
fn a_failed_transaction_undoes_a_restore_with_its_size_and_overflow() {
    let inventory = Inventory::new(list(1));
    give(&inventory, &COIN, 1);
    let before = (snapshot(&inventory), text(&inventory));
    let undone = transaction(|| {
        inventory.deserialize(
            r#"(version: 1, slots: 9, items: [(item: "?")])"#,
            &catalog(),
        )?;
        Err::<(), _>(SaveError::Rejected)
    });
    assert_eq!(undone, Err(SaveError::Rejected));
    assert_eq!((snapshot(&inventory), text(&inventory)), before);
}

#[test]
fn a_definition_without_an_id_cannot_be_saved() {
    let inventory = Inventory::new(list(1));
    give(&inventory, &define("", |_| {}), 1);
    assert_eq!(inventory.serialize(), Err(SaveError::UnnamedDefinition));
}

/// A save of plain items takes a shorter way, which one waiting item rules out.
#[test]
fn plain_items_load_alike_with_and_without_an_item_that_must_wait() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let mut entry = || {
            let (kind, quantity) =
                [("key", 1), ("key", 2), ("coin", 7), ("magazine", 1)][random.usize(..4)];
            let [x, y, turns, uid] = [5, 2, 2, 9].map(|end| random.u8(..end));
            format!(
                "(item: {kind:?}, quantity: {quantity}, at: ({x}, {y}), rotation: {turns}, uid: {}),",
                uid + 1
            )
        };
        let items = [entry(), entry()].concat();
        for layout in [list(4), grid(4, 2)] {
            let load = |overflow: &str| {
                let inventory = Inventory::new(layout.clone());
                let text = format!("(version: 2, items: [{items}], overflow: [{overflow}])");
                let moved = inventory.deserialize(&text, &catalog()).unwrap().moved;
                let tree = inventory.tree();
                let state = |it: &&Item| {
                    let saved_uid = it.uid.map(|uid| Some(uid.get()).filter(|it| *it < 10));
                    (it.stack.clone(), it.location.clone(), saved_uid)
                };
                (moved, tree.items().iter().map(state).collect::<Vec<_>>())
            };
            assert_eq!(load(""), load(r#"(item: "unknown")"#), "{items}");
        }
    }
}
