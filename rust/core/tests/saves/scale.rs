//! Saves at the limits. Each would take hours if any part of it were quadratic.

use crate::repairs::nested_safes;
use crate::support::*;

#[test]
fn the_most_items_that_an_inventory_holds_come_back() {
    let mut layout = grid(256, 256);
    layout.fittings.extra_grids = vec![GridSize::new(256, 256).unwrap()];
    let original = Inventory::new(layout.clone());
    give(&original, &KEY, limits::ITEMS as u64);
    let save = original.serialize().unwrap();

    let (copy, loaded) = restore(layout, &save);

    assert_eq!((loaded, copy.tree().len()), (report(0, 0), limits::ITEMS));
    assert!(copy.serialize().unwrap() == save);
}

#[test]
fn an_inventory_that_is_as_big_as_it_can_be_made_still_saves_and_loads() {
    // Every character of the name is escaped, so the reckoning has no slack in it.
    let id = "\u{1f}".repeat(4_000);
    let definition = define(&id, |it| it.max_stack = limits::STACK.into());
    let note = (Value::Null, Value::String("\u{1f}\"\\".repeat(9)));
    let data = Data::new(&Entries(vec![note])).unwrap();
    let original = Inventory::new(list(65_536));
    original.add(&definition, &data, u64::MAX).unwrap();
    assert_eq!(original.add(&definition, &data, 1), Err(Refusal::TooBig));

    let save = original.serialize().unwrap();

    assert!((limits::SAVE_BYTES / 100 * 99..=limits::SAVE_BYTES).contains(&save.len()));
    let (copy, loaded) = restore_with(list(1), &save, &catalog_with(&definition));
    assert_eq!(
        (loaded, copy.tree().len()),
        (report(0, 0), original.tree().len())
    );
}

#[test]
fn a_long_belt_of_alternating_rounds_keeps_its_order() {
    let belt = define("belt", |it| it.magazine = Some(("rifle".into(), 200_000)));
    let rounds = r#"(item: "round"), (item: "tracer"),"#.repeat(100_000);
    let save = save_of(&format!(
        r#"(item: "belt", at: (0, 0), rounds: [{rounds}])"#
    ));

    let (inventory, loaded) = restore_with(list(1), &save, &catalog_with(&belt));

    let runs = first(&inventory, &belt).rounds().clone();
    assert_eq!((loaded, runs.runs().len()), (report(0, 0), 200_000));
    assert_eq!(runs.runs()[..2], [stack(&ROUND, 1), stack(&TRACER, 1)]);
}

#[test]
fn a_chain_of_any_length_neither_overflows_the_stack_nor_loses_an_item() {
    let (inventory, loaded) = restore(list(1), &nested_safes(50_000));
    assert_eq!(
        (loaded, inventory.tree().len()),
        (report(0, 50_000 - 32), 32)
    );
}

#[test]
fn containers_without_end_stop_looking_for_places() {
    let save = save_of(r#"(item: "pack", quantity: 2147483647)"#);
    let (inventory, loaded) = restore(list(4), &save);
    assert_eq!(loaded, report(1, 1));
    assert_eq!(census(&inventory)["pack"], limits::STACK.into());
}

#[test]
fn stacks_that_can_join_none_of_many_stop_looking() {
    let coin = |at| format!("(item: \"coin\", at: ({at}, 0), data: {{Null: Int({at})}}),");
    let save = save_of(&(0..60_000).map(coin).collect::<String>());
    assert_eq!(restore(list(30_000), &save).1, report(0, 30_000));
}
