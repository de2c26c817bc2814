//! The game has changed since the save was made.

use std::collections::HashMap;

use crate::support::*;

/// Restores `items` into the changed game, and checks that every unit is still accounted for.
#[track_caller]
fn restore_changed(
    layout: Layout,
    items: &str,
    catalog: &HashMap<Name, Definition>,
) -> (Inventory, LoadReport) {
    let (original, as_saved) = restore(body(), &save_of(items));
    assert_eq!(as_saved, report(0, 0), "the old game takes the save");
    let (inventory, loaded) = restore_with(layout, &save_of(items), catalog);
    assert_eq!(census(&inventory), census(&original));
    (inventory, loaded)
}

fn without(id: &str) -> HashMap<Name, Definition> {
    let mut catalog = catalog();
    catalog.remove(id);
    catalog
}

const PACKED: &str = r#"
    (id: 1, item: "pack", slot: "pack"),
    (item: "key", parent: 1, at: (3, 3)),
    (id: 2, item: "pouch", parent: 1, at: (2, 0)),
    (item: "gem", quantity: 4, parent: 2, at: (1, 1)),
    (item: "coin", parent: 1, at: (0, 0)),
"#;

const LOADED: &str = r#"
    (id: 1, item: "rifle", slot: "weapon", rounds: [(item: "tracer")]),
    (item: "magazine", parent: 1, slot: "magazine",
        rounds: [(item: "round", quantity: 6), (item: "tracer", quantity: 4)]),
"#;

#[test]
fn a_smaller_container_keeps_what_it_can_and_no_item_takes_anothers_place() {
    let pack = define("pack", |it| {
        it.worn_in = names(&["pack"]);
        it.container = Some(container(&[(2, 1)]));
    });

    let (inventory, loaded) = restore_changed(body(), PACKED, &catalog_with(&pack));

    let pack = first(&inventory, &pack).id;
    assert_eq!(loaded, report(2, 0));
    assert_eq!(first(&inventory, &COIN).location, cell(pack, 0, 0));
    assert_eq!(first(&inventory, &KEY).location, cell(pack, 1, 0));
    let pouch = first(&inventory, &POUCH);
    assert_eq!(pouch.location.parent, ROOT);
    assert_eq!(first(&inventory, &GEM).location, cell(pouch.id, 1, 1));
}

#[test]
fn a_larger_item_finds_a_new_place_in_its_container() {
    let key = define("key", |it| it.size = Some((4, 2)));
    let (inventory, loaded) = restore_changed(body(), PACKED, &catalog_with(&key));
    let pack = first(&inventory, &PACK).id;
    assert_eq!(loaded, report(1, 0));
    assert_eq!(first(&inventory, &key).location, cell(pack, 0, 1));
}

#[test]
fn what_fits_nowhere_waits_until_there_is_room() {
    let key = define("key", |it| it.size = Some((9, 9)));
    let catalog = catalog_with(&key);
    let no_slots = Layout {
        slots: list(0).slots,
        ..body()
    };
    let (inventory, loaded) = restore_changed(no_slots, PACKED, &catalog);
    assert_eq!(loaded, report(0, 1));
    assert_eq!(inventory.reclaim_overflow(&catalog), Ok(1));

    inventory.set_layout(body()).unwrap();

    assert_eq!(inventory.reclaim_overflow(&catalog), Ok(0));
    assert_eq!(total(&inventory, &key), 1);
    assert!(!text(&inventory).contains("overflow"));
}

#[test]
fn a_lower_stack_limit_splits_the_stack_and_each_part_keeps_its_data() {
    let coin = define("coin", |it| it.max_stack = 20);
    let coins = r#"(item: "coin", quantity: 99, at: (1, 0), data: {String("mint"): Int(3)})"#;

    let (inventory, loaded) = restore_changed(list(3), coins, &catalog_with(&coin));

    assert_eq!((loaded, total(&inventory, &coin)), (report(1, 1), 60));
    let tree = inventory.tree();
    assert!(
        tree.stacks(&coin)
            .all(|it| it.stack.state.data == data("mint", 3))
    );
    let (waiting, _) = tree.overflow().iter().next().unwrap();
    assert_eq!(
        (waiting.quantity.get(), waiting.data),
        (39, &data("mint", 3))
    );
}

#[test]
fn a_stack_with_no_place_joins_a_like_one() {
    let coins =
        r#"(item: "coin", quantity: 5, at: (0, 0)), (item: "coin", quantity: 7, at: (1, 0))"#;
    let (inventory, loaded) = restore_changed(list(1), coins, &catalog());
    assert_eq!((loaded, total(&inventory, &COIN)), (report(1, 0), 12));
}

#[test]
fn a_lower_capacity_unloads_the_rounds_on_top() {
    let magazine = define("magazine", |it| it.magazine = Some(("rifle".into(), 7)));
    let (inventory, loaded) = restore_changed(body(), LOADED, &catalog_with(&magazine));
    let runs = [stack(&ROUND, 6), stack(&TRACER, 1)];
    assert_eq!(first(&inventory, &magazine).rounds().runs(), runs);
    assert_eq!((loaded, inventory.tree().count(&TRACER)), (report(1, 0), 3));
}

#[test]
fn a_magazine_of_another_caliber_leaves_its_gun_and_is_unloaded() {
    let magazine = define("magazine", |it| it.magazine = Some(("pistol".into(), 10)));
    let (inventory, loaded) = restore_changed(body(), LOADED, &catalog_with(&magazine));
    let rifle = first(&inventory, &RIFLE);
    assert_eq!(loaded, report(3, 0));
    assert!(first(&inventory, &magazine).rounds().is_empty());
    assert_eq!(inventory.tree().magazine_of(&rifle), None);
    assert_eq!(rifle.rounds().runs(), [stack(&TRACER, 1)]);
}

#[test]
fn rounds_of_another_caliber_leave_the_magazine_and_the_chamber() {
    let tracer = define("tracer", |it| {
        (it.max_stack, it.ammo_caliber) = (30, Some("pistol".into()))
    });
    let (inventory, _) = restore_changed(body(), LOADED, &catalog_with(&tracer));
    let rifle = first(&inventory, &RIFLE).id;
    assert!(inventory.tree().rounds(rifle).eq([&stack(&ROUND, 6)]));
    assert_eq!(inventory.tree().count(&tracer), 5);
}

#[test]
fn an_item_from_a_removed_slot_takes_its_contents_along() {
    let (inventory, loaded) = restore_changed(list(1), PACKED, &catalog());
    let pack = first(&inventory, &PACK);
    assert_eq!((loaded, pack.location), (report(1, 0), cell(ROOT, 0, 0)));
    assert_eq!(first(&inventory, &KEY).location, cell(pack.id, 3, 3));
}

#[test]
fn a_container_with_a_new_filter_or_weight_limit_gives_up_what_it_refuses() {
    let stricter = [
        ContainerDraft {
            allowed_tags: names(&["ammo"]),
            ..container(&[(2, 2)])
        },
        ContainerDraft {
            max_weight: 0.25,
            ..container(&[(2, 2)])
        },
    ];
    for rules in stricter {
        let pouch = define("pouch", |it| it.container = Some(rules));
        let (inventory, loaded) = restore_changed(body(), PACKED, &catalog_with(&pouch));
        assert_eq!(loaded, report(1, 0));
        assert!(!inventory.tree().has_contents(&first(&inventory, &pouch)));
    }
}

#[test]
fn a_lower_limit_on_the_whole_weight_takes_nothing_away() {
    assert_eq!(
        restore_changed(limited(body(), 0.1), PACKED, &catalog()).1,
        report(0, 0)
    );
}

#[test]
fn the_contents_of_a_removed_container_go_where_they_fit_with_their_own() {
    let (inventory, loaded) = restore_changed(body(), PACKED, &without("pack"));
    let pouch = first(&inventory, &POUCH).id;
    assert_eq!(loaded, report(3, 1));
    assert_eq!(first(&inventory, &GEM).location, cell(pouch, 1, 1));
}

#[test]
fn a_removed_definition_outlasts_later_saves_and_comes_back_as_it_was() {
    let (original, _) = restore(
        body(),
        &save_of(
            r#"(item: "drum", at: (2, 0),
        data: {String("wear"): Int(3)}, rounds: [(item: "round", quantity: 40)])"#,
        ),
    );
    let mut save = text(&original);
    for _ in 0..3 {
        let (inventory, loaded) = restore_with(body(), &save, &without("drum"));
        assert_eq!(loaded, report(0, 1));
        save = text(&inventory);
    }

    assert_eq!(text(&restore(body(), &save).0), text(&original));
}

#[test]
fn a_save_of_a_list_loads_into_a_grid_and_back() {
    let row = Inventory::new(list(4));
    give(&row, &KEY, 4);
    let (square, loaded) = restore(grid(2, 2), &text(&row));
    assert_eq!((loaded, total(&square, &KEY)), (report(2, 0), 4));
    assert_eq!(text(&restore(list(1), &text(&square)).0), text(&row));
}
