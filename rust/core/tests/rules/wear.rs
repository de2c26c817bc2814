//! Items wear out and break, and nothing that is in them is lost.

use ns_backpack_core::*;

use crate::ageing::waiting;
use crate::common::*;

#[test]
fn wear_adds_up_repair_stops_at_new_and_a_broken_item_leaves_its_successor() {
    let bag = Inventory::new(body());
    let sword = put(&bag, &GREATSWORD, 1, worn("weapon"));
    bag.wear(sword, 5.0).unwrap();
    assert_eq!(item(&bag, sword).stack.durability(), Some(15.0));
    bag.repair(sword, f64::INFINITY).unwrap();
    assert_eq!(item(&bag, sword).stack, stack(&GREATSWORD, 1));
    for amount in [-1.0, f64::NAN] {
        assert_eq!(
            [bag.wear(sword, amount), bag.repair(sword, amount)],
            [Err(Refusal::Invalid); 2]
        );
    }

    (0..200).for_each(|_| bag.wear(sword, 0.1).unwrap());

    assert_eq!((bag.tree().len(), bag.tree().count(&SCRAP)), (1, 1));
}

#[test]
fn a_gun_that_breaks_spills_its_parts_and_rounds_past_any_veto() {
    let bag = scripted(grid(6, 6));
    bag.add_preset(&scoped_carbine(), 0).unwrap();
    let gun = snapshot(&bag).1[0].id;
    script(&bag).on_enter(|_, _| false);
    script(&bag).on_leave(|_| false);

    bag.wear(gun, 100.0).unwrap();

    let left =
        [&CARBINE, &SCRAP, &RAIL, &SCOPE, &STOCK, &MAGAZINE, &ROUND].map(|it| total(&bag, it));
    assert_eq!((left, waiting(&bag)), ([0, 1, 1, 1, 1, 1, 11], vec![]));
}

#[test]
fn a_part_that_breaks_shortens_its_gun() {
    let bag = Inventory::new(grid(3, 1));
    let gun = put(&bag, &CARBINE, 1, cell(ROOT, 0, 0));
    let suppressor = put(&bag, &SUPPRESSOR, 1, Location::in_slot(gun, "muzzle"));

    bag.wear(suppressor, 10.0).unwrap();

    assert_eq!(bag.find_free_location(&KEY), Some(cell(ROOT, 2, 0)));
}

#[test]
fn a_full_container_that_breaks_fills_its_successor_and_the_rest_waits() {
    let bag = Inventory::new(list(2));
    bag.add_preset(&holding(&BASKET, vec![Preset::new(&KEY, 6)]), 0)
        .unwrap();

    bag.wear(snapshot(&bag).1[0].id, 5.0).unwrap();

    assert_eq!((total(&bag, &POUCH), total(&bag, &KEY)), (1, 5));
    assert_eq!(waiting(&bag), [("key".into(), 1)]);
}

#[test]
fn what_spills_keeps_to_the_entry_hooks_of_the_items_around() {
    let bag = scripted(list(2));
    let shrine = put(&bag, &SHRINE, 1, cell(ROOT, 0, 0));
    let purse = holding(&SAFE, vec![Preset::new(&COIN, 2)]);
    let sack = define("sack", |it| {
        it.container = Some(container(&[(4, 4)]));
        it.abilities.durability = lasting(1.0, Some(&TWIGS));
    });
    let contents = vec![Preset::new(&COIN, 1), purse, Preset::new(&KEY, 1)];
    let bench = Inventory::new(list(1));
    bench.add_preset(&holding(&sack, contents), 0).unwrap();
    let sack = snapshot(&bench).1[0].id;
    bench.move_to(sack, None, &bag, &cell(ROOT, 1, 0)).unwrap();

    bag.wear(sack, 1.0).unwrap();

    let inside = Vec::from_iter(
        bag.tree()
            .contents(shrine)
            .iter()
            .map(|it| it.stack.clone()),
    );
    assert_eq!((inside, waiting(&bag).len()), (vec![stack(&KEY, 1)], 3));
}
