//! Each limit works up to its edge, and past it is refused by name.

use ns_backpack_core::Refusal::*;
use ns_backpack_core::*;

use crate::checks::*;
use crate::common::*;

/// Safes inside each other, the outermost first.
fn nest(inventory: &Inventory, slot: u16, levels: usize) -> Vec<ItemId> {
    let mut place = cell(ROOT, slot, 0);
    let next = |_| {
        let safe = put(inventory, &SAFE, 1, place.clone());
        place = cell(safe, 0, 0);
        safe
    };
    (0..levels).map(next).collect()
}

#[test]
fn items_nest_32_levels_deep() {
    let bag = scripted(list(1));
    let safes = nest(&bag, 0, 32);
    refused(TooDeep, &[&bag], || {
        bag.add_at(stack(&KEY, 1), &cell(safes[31], 0, 0))
    });
    put(&bag, &MAGAZINE, 1, cell(safes[30], 1, 1));
    put(&bag, &ROUND, 1, cell(safes[30], 1, 1));

    let other = scripted(list(1));
    bag.transfer(safes[0], None, &other).unwrap();
    assert_eq!(snapshot(&other).1.len(), 33);
}

#[test]
fn a_move_or_swap_counts_the_levels_inside_what_travels() {
    let (bag, other) = (scripted(list(2)), scripted(list(1)));
    let deep = nest(&bag, 0, 30);
    let key = put(&bag, &KEY, 1, cell(deep[29], 2, 2));
    for (x, source, slot) in [(0, &bag, 1), (1, &other, 0)] {
        let tall = nest(source, slot, 3);
        let (both, place) = ([&bag, &other], cell(deep[29], x, 0));
        refused(TooDeep, &both, || {
            source.move_to(tall[0], None, &bag, &place)
        });
        refused(TooDeep, &both, || source.swap(tall[0], &bag, key));
        source.move_to(tall[1], None, &bag, &place).unwrap();
    }
}

#[test]
fn automatic_placement_stops_at_the_deepest_level() {
    let doll = define("doll", |draft| draft.container = Some(container(&[(1, 1)])));
    let bag = scripted(list(1));
    assert_eq!(add(&bag, &doll, 40), Ok(32));
    refused(TooDeep, &[&bag], || add(&bag, &doll, 1));
}

#[test]
fn an_inventory_holds_100_000_items() {
    let mut layout = grid(256, 256);
    layout.fittings.extra_grids = vec![GridSize::new(256, 256).unwrap()];
    let (hoard, other) = (Inventory::new(layout), Inventory::new(list(1)));
    let coins = put(&hoard, &COIN, 2, cell(ROOT, 0, 0));
    let outsider = put(&other, &KEY, 1, cell(ROOT, 0, 0));
    assert_eq!(add(&hoard, &KEY, u64::MAX), Ok(99_999));

    let free = Location::on_grid(ROOT, 1, (255, 255), Rotation::NONE);
    assert_eq!(add(&hoard, &KEY, 1), Err(TooManyItems));
    assert_eq!(
        hoard.check_move(coins, Some(1), &hoard, &free),
        Err(TooManyItems)
    );
    assert_eq!(
        other.move_to(outsider, None, &hoard, &free),
        Err(TooManyItems)
    );
    assert_eq!(add(&hoard, &COIN, 1), Ok(1));
    hoard.swap(coins, &other, outsider).unwrap();
    assert_eq!((hoard.tree().len(), other.tree().len()), (100_000, 1));
}

#[test]
fn a_change_that_would_be_too_big_to_save_is_refused() {
    let text = (Value::Int(0), Value::String("x".repeat(16_000)));
    let book = Data::new(&Entries(vec![text])).unwrap();
    let library = scripted(list(5000));
    let shelved = library.add(&KEY, &book, 5000).unwrap();
    assert!((4000..=limits::SAVE_BYTES as u64 / 16_000).contains(&shelved));
    refused(TooBig, &[&library], || library.add(&KEY, &book, 1));

    add(&library, &KEY, 500).unwrap();
    let blank = library.tree().slot(shelved as usize).unwrap().id;
    refused(TooBig, &[&library], || library.set_data(blank, book));
}

#[test]
fn a_stack_holds_the_largest_32_bit_integer() {
    let most = u64::from(i32::MAX.unsigned_abs());
    let dust = define("dust", |it| {
        (it.max_stack, it.weight) = (i64::MAX, f64::MAX)
    });
    let bag = scripted(list(3));
    assert_eq!(add(&bag, &dust, u64::MAX), Ok(3 * most));
    assert_eq!(bag.tree().count(&dust), 3 * most);
    let first = bag.tree().slot(0).unwrap().id;
    refused(Invalid, &[&bag], || bag.set_quantity(first, most + 1));
    refused(NoRoom, &[&bag], || shift(&bag, first, cell(ROOT, 1, 0)));
    let error = Quantity::try_from(most + 1).unwrap_err();
    assert!(error.to_string().contains("2,147,483,647"));
    bag.consume(&dust, 3 * most).unwrap();
}

#[test]
fn a_grid_has_65_536_cells_and_its_last_one_works() {
    for layout in [
        list(65_536),
        grid(65_536, 1),
        grid(1, 65_536),
        grid(256, 256),
    ] {
        let chest = scripted(layout);
        chest.place(stack(&KEY, 1), 65_535, Rotation::NONE).unwrap();
        refused(Invalid, &[&chest], || chest.move_slot(65_535, 65_536));
        chest.sort(ROOT, SortMode::Name).unwrap();
        assert_eq!(chest.tree().find_slot(&KEY), Some(0));
    }
    for slots in [
        Slots::list(65_537),
        Slots::grid(257, 256),
        Slots::grid(i64::MAX, i64::MAX),
    ] {
        assert!(slots.unwrap_err().to_string().contains("65,536"));
    }
}

#[test]
fn a_shape_is_64_by_64() {
    let slab = define("slab", |draft| draft.size = Some((64, 64)));
    assert_eq!(add(&scripted(grid(129, 65)), &slab, 3), Ok(2));
    for size in [(65, 1), (1, 65), (i32::MAX, i32::MAX)] {
        assert!(
            Shape::new(size, &[])
                .unwrap_err()
                .to_string()
                .contains("64×64")
        );
    }
}
