//! An item's own state in a save that is loaded later, or by a game that has changed.

use std::rc::Rc;

use ns_backpack_core::*;

use crate::common::*;

/// Loads a save of `original` in a game that has `changed` in place of the definition of that id.
#[track_caller]
fn reload(
    original: &Inventory,
    clock: &Rc<Clock>,
    changed: &Definition,
) -> (Inventory, LoadReport) {
    let mut catalog = catalog();
    catalog.insert(changed.id.clone(), changed.clone());
    let copy = timed(original.tree().layout().clone(), clock);
    let report = copy
        .deserialize(&original.serialize().unwrap(), &catalog)
        .unwrap();
    let (layout, items) = snapshot(&copy);
    Audit::new(&layout, &items).check(clock.time());
    (copy, report)
}

fn first(inventory: &Inventory) -> Item {
    snapshot(inventory).1.remove(0)
}

fn half_fresh_fish() -> (Inventory, Rc<Clock>) {
    let clock = Rc::<Clock>::default();
    let bag = timed(list(1), &clock);
    put(&bag, &FISH, 2, cell(ROOT, 0, 0));
    clock.advance(50.0);
    (bag, clock)
}

fn silenced_carbine_beside_a_key(layout: Layout) -> Inventory {
    let bag = Inventory::new(layout);
    bag.add_preset(&holding(&CARBINE, vec![part(&SUPPRESSOR, vec![])]), 0)
        .unwrap();
    put(&bag, &KEY, 1, cell(ROOT, 3, 0));
    bag
}

#[test]
fn time_passes_for_a_level_that_is_not_loaded_at_the_rate_of_each_place() {
    let clock = Rc::<Clock>::default();
    let chest = timed(list(2), &clock);
    put(&chest, &FISH, 1, cell(ROOT, 0, 0));
    put(
        &chest,
        &FISH,
        2,
        cell(put(&chest, &ICE_BOX, 1, cell(ROOT, 1, 0)), 0, 0),
    );
    let save = chest.serialize().unwrap();
    drop(chest);
    clock.advance(200.0);

    let chest = timed(list(2), &clock);
    chest.deserialize(&save, &catalog()).unwrap();

    let describe = |it: &Item| (it.definition().id.to_string(), it.stack.freshness(200.0));
    let found: Vec<_> = snapshot(&chest).1.iter().map(describe).collect();
    assert_eq!(
        found,
        [
            ("rot".into(), 0.75),
            ("ice_box".into(), 1.0),
            ("fish".into(), 0.5)
        ]
    );
}

#[test]
fn no_time_passes_between_two_games() {
    let (bag, _clock) = half_fresh_fish();
    let other = Rc::<Clock>::default();
    other.advance(9000.0);

    let (copy, _) = reload(&bag, &other, &FISH);

    assert_near(first(&copy).stack.freshness(9000.0), 0.5);
}

#[test]
fn a_stack_that_joins_another_as_it_loads_brings_its_age_along() {
    let clock = Rc::<Clock>::default();
    let bag = timed(list(2), &clock);
    (0..2).for_each(|x| _ = put(&bag, &FISH, 1, cell(ROOT, x, 0)));
    let save = bag.serialize().unwrap().replace("slots: 2", "slots: 1");
    clock.advance(50.0);

    bag.deserialize(&save, &catalog()).unwrap();

    assert_eq!(
        (
            first(&bag).quantity().get(),
            first(&bag).stack.freshness(50.0)
        ),
        (2, 0.5)
    );
}

#[test]
fn a_changed_lifetime_applies_to_the_freshness_that_saved_food_has_left() {
    let (bag, clock) = half_fresh_fish();
    let loaded = |lifetime: Option<f64>| {
        let fish = define("fish", |it| {
            it.max_stack = 10;
            it.abilities.perishable = lifetime.and_then(|it| lasting(it, Some(&ROT)));
        });
        let stack = first(&reload(&bag, &clock, &fish).0).stack;
        [50.0, 60.0].map(|time| stack.freshness(time))
    };

    assert_eq!(loaded(Some(200.0)), [0.5, 0.45]);
    assert_eq!(loaded(Some(40.0)), [0.5, 0.25]);
    assert_eq!(loaded(None), [1.0, 1.0]);
}

#[test]
fn an_item_that_has_become_perishable_starts_fresh() {
    let (bag, clock) = (Inventory::new(list(1)), Rc::<Clock>::default());
    put(&bag, &KEY, 1, cell(ROOT, 0, 0));
    clock.advance(500.0);

    let (copy, _) = reload(
        &bag,
        &clock,
        &define("key", |it| it.abilities.perishable = lasting(10.0, None)),
    );

    assert_near(first(&copy).stack.freshness(505.0), 0.5);
}

#[test]
fn a_sword_keeps_its_uid_and_rolled_values_although_no_affix_is_known() {
    let bag = Inventory::new(list(1));
    bag.add_preset(kits().last().unwrap(), 7).unwrap();
    bag.set_pinned(first(&bag).id, true).unwrap();

    let (old, new) = (
        first(&bag),
        first(&reload(&bag, &Rc::default(), &GREATSWORD).0),
    );

    assert_eq!(
        (old.stack.affixes().len(), old.stack.durability()),
        (2, Some(10.0))
    );
    assert_eq!((new.uid, new.stack), (old.uid, old.stack));
}

#[test]
fn saved_durability_is_cut_to_a_lower_maximum_or_forgotten() {
    let bag = Inventory::new(list(1));
    bag.wear(put(&bag, &GREATSWORD, 1, cell(ROOT, 0, 0)), 5.0)
        .unwrap();
    let loaded = |most: Option<f64>| {
        let sword = define("greatsword", |it| {
            it.abilities.durability = most.and_then(|it| lasting(it, None))
        });
        first(&reload(&bag, &Rc::default(), &sword).0)
            .stack
            .durability()
    };

    assert_eq!(
        [Some(50.0), Some(8.0), None].map(loaded),
        [Some(15.0), Some(8.0), None]
    );
}

#[test]
fn a_gun_whose_part_has_grown_finds_room_and_loses_nothing() {
    let bag = silenced_carbine_beside_a_key(grid(4, 2));
    let longer = define("suppressor", |it| attach(it, "muzzle", [0, 0, 2, 0], true));

    let (copy, report) = reload(&bag, &Rc::default(), &longer);

    assert_eq!(
        (report.moved, report.overflow, copy.tree().filled_cells()),
        (1, 0, 5)
    );
    assert_eq!(copy.tree().parts(first(&copy).id).len(), 1);
}

#[test]
fn a_gun_whose_part_has_grown_past_the_bag_comes_back_without_it() {
    let huge = define("suppressor", |it| attach(it, "muzzle", [0, 0, 9, 0], true));
    let bag = silenced_carbine_beside_a_key(grid(4, 1));

    let (copy, report) = reload(&bag, &Rc::default(), &huge);

    assert_eq!(report.overflow, 0);
    assert_eq!(
        [&CARBINE, &huge, &KEY].map(|it| copy.tree().count(it)),
        [1; 3]
    );
    assert_eq!(first(&copy).location, first(&bag).location);
}

#[test]
fn a_gun_is_short_again_if_its_part_no_longer_grows_it_or_fits_it_or_exists() {
    let bag = silenced_carbine_beside_a_key(grid(5, 1));
    let flat = define("suppressor", |it| it.worn_in = names(&["muzzle"]));
    let foreign = define("suppressor", |it| attach(it, "optic", [0, 0, 1, 0], true));
    for (part, moved) in [(flat, 0), (foreign, 1)] {
        let (copy, report) = reload(&bag, &Rc::default(), &part);
        assert_eq!(
            (first(&copy).shape(), report.moved, total(&copy, &part)),
            (&CARBINE.shape, moved, 1)
        );
    }

    let mut catalog = catalog();
    catalog.remove("suppressor");
    let report = bag
        .deserialize(&bag.serialize().unwrap(), &catalog)
        .unwrap();

    assert_eq!((first(&bag).shape(), report.overflow), (&CARBINE.shape, 1));
}

#[test]
fn a_folded_gun_comes_back_in_a_place_that_only_fits_it_folded() {
    let (bench, bag) = (Inventory::new(list(1)), Inventory::new(grid(2, 1)));
    bench
        .add_preset(&holding(&CARBINE, vec![part(&STOCK, vec![])]), 0)
        .unwrap();
    bench.set_folded(first(&bench).id, true).unwrap();
    bench.transfer_all(&bag, false).unwrap();

    let (copy, report) = reload(&bag, &Rc::default(), &STOCK);

    assert_eq!(
        (report, first(&copy).stack),
        (LoadReport::default(), first(&bag).stack)
    );
}

#[test]
fn a_copied_line_of_a_save_gets_a_uid_of_its_own() {
    let bag = Inventory::new(list(2));
    let save = r#"(version: 2, items: [(item: "key", at: (0, 0), uid: 7), (item: "key", at: (1, 0), uid: 7)])"#;

    bag.deserialize(save, &catalog()).unwrap();

    let uids = [0, 1].map(|slot| bag.tree().slot(slot).unwrap().uid.unwrap().get());
    assert!(uids[0] == 7 && uids[1] != 7, "{uids:?}");
}

#[test]
fn of_several_guns_in_one_entry_only_the_first_needs_room_for_the_parts() {
    let bag = Inventory::new(grid(5, 1));
    let save = r#"(version: 1, items: [
        (item: "carbine", id: 1, quantity: 2),
        (item: "suppressor", parent: 1, slot: "muzzle"),
    ])"#;

    let report = bag.deserialize(save, &catalog()).unwrap();

    assert_eq!(report.overflow, 0);
    assert_eq!((total(&bag, &CARBINE), total(&bag, &SUPPRESSOR)), (2, 1));
}
