//! Calls that handle many items at once, and the pins that they heed.

use ns_backpack_core::*;

use crate::common::*;

/// Each slot as its id and quantity.
fn slots(inventory: &Inventory) -> Vec<String> {
    let tree = inventory.tree();
    let describe = |it: &Item| format!("{} {}", it.definition().id, it.quantity().get());
    (0..tree.slot_count())
        .map(|slot| tree.slot(slot).map(describe).unwrap_or_default())
        .collect()
}

fn row(stacks: &[Stack]) -> (Inventory, Vec<ItemId>) {
    let inventory = scripted(list(stacks.len() as i64));
    let add =
        |(stack, x): (&Stack, u16)| inventory.add_at(stack.clone(), &cell(ROOT, x, 0)).unwrap();
    let ids = stacks.iter().zip(0..).map(add).collect();
    (inventory, ids)
}

fn berries(mark: i64, units: u64) -> Stack {
    stack(&BERRY, units).with_data(data("mark", mark))
}

fn merging() -> SortOptions {
    SortOptions {
        merges: true,
        ..SortOptions::default()
    }
}

#[test]
fn take_all_leaves_what_is_pinned_and_the_container_around_it() {
    let (bag, ids) = row(&[stack(&COIN, 5), stack(&GEM, 2), stack(&POUCH, 1)]);
    let key = put(&bag, &KEY, 1, cell(ids[2], 0, 0));
    put(&bag, &NAIL, 3, cell(ids[2], 1, 0));
    [ids[1], key]
        .into_iter()
        .for_each(|id| bag.set_pinned(id, true).unwrap());
    let chest = Inventory::new(list(3));

    assert_eq!(bag.transfer_all(&chest, false), Ok(8));

    assert_eq!(slots(&chest), ["coin 5", "nail 3", ""]);
    assert_eq!(bag.transfer_all(&chest, false), Ok(0));
}

#[test]
fn a_quick_stack_moves_only_the_kinds_that_the_target_has() {
    let (bag, _) = row(&[stack(&COIN, 50), stack(&GEM, 2)]);
    let (chest, _) = row(&[stack(&COIN, 90)]);

    assert_eq!(bag.transfer_all(&chest, true), Ok(9));

    assert_eq!(slots(&bag), ["coin 41", "gem 2"]);
    assert_eq!(bag.transfer_all(&chest, true), Err(Refusal::NoRoom));
}

#[test]
fn pins_come_off_in_another_inventory_even_inside_a_container() {
    let (bag, ids) = row(&[stack(&POUCH, 1)]);
    let key = put(&bag, &KEY, 1, cell(ids[0], 0, 0));
    [ids[0], key]
        .into_iter()
        .for_each(|id| bag.set_pinned(id, true).unwrap());
    let chest = Inventory::new(list(1));

    bag.transfer(ids[0], None, &chest).unwrap();

    assert_eq!(
        [ids[0], key].map(|id| item(&chest, id).stack.is_pinned()),
        [false; 2]
    );
}

#[test]
fn a_merging_sort_fills_stacks_and_goes_around_a_pinned_one() {
    let (bag, ids) = row(&[
        stack(&NAIL, 7),
        stack(&NAIL, 1),
        stack(&NAIL, 6),
        stack(&COIN, 1),
        stack(&NAIL, 2),
    ]);
    bag.set_pinned(ids[1], true).unwrap();

    bag.sort_with(ROOT, SortMode::Name, &merging()).unwrap();

    assert_eq!(slots(&bag), ["coin 1", "nail 1", "nail 10", "nail 5", ""]);
}

#[test]
fn a_merging_sort_looks_past_a_stack_that_the_merge_hook_keeps_apart() {
    let (bag, _) = row(&[berries(0, 1), berries(2, 2), berries(2, 3)]);

    bag.sort_with(ROOT, SortMode::Name, &merging()).unwrap();

    assert_eq!(slots(&bag), ["berry 1", "berry 5", ""]);
}

#[test]
fn a_sort_of_a_range_leaves_the_other_slots_alone() {
    let (bag, _) = row(&[
        stack(&NAIL, 1),
        stack(&NAIL, 2),
        stack(&KEY, 1),
        stack(&NAIL, 3),
        stack(&COIN, 1),
    ]);

    bag.sort_with(
        ROOT,
        SortMode::Name,
        &SortOptions {
            slots: Some(1..4),
            ..merging()
        },
    )
    .unwrap();

    assert_eq!(slots(&bag), ["nail 1", "key 1", "nail 5", "", "coin 1"]);
}

#[test]
fn a_sort_by_name_follows_the_order_that_the_player_reads() {
    let (bag, ids) = row(&[
        stack(&COIN, 1),
        stack(&KEY, 1),
        stack(&NAIL, 1),
        stack(&KEY, 1),
    ]);
    let named: Vec<_> = bag
        .tree()
        .differently_named(ROOT)
        .iter()
        .map(|it| it.id)
        .collect();
    assert_eq!(named, ids[..3]);
    let options = SortOptions {
        name_order: vec![ids[2], ids[1]],
        ..SortOptions::default()
    };

    bag.sort_with(ROOT, SortMode::Name, &options).unwrap();

    assert_eq!(slots(&bag), ["nail 1", "key 1", "key 1", "coin 1"]);
}

#[test]
fn spending_by_a_filter_takes_plain_items_first_and_all_or_nothing() {
    let (bag, _) = row(&[berries(2, 4), berries(0, 3), stack(&COIN, 9)]);
    let food = tagged(&["food"]);
    assert_eq!(bag.consume_where(&food, 8), Err(Refusal::NotFound));
    assert_eq!(bag.tree().count_where(&food), 7);

    bag.consume_where(&food, 4).unwrap();

    assert_eq!(slots(&bag), ["berry 3", "", "coin 9"]);
}

#[test]
fn a_merge_hook_decides_the_data_of_a_join_or_refuses_it() {
    let (bag, ids) = row(&[berries(2, 1)]);
    assert_eq!(
        bag.add_at(berries(0, 1), &cell(ROOT, 0, 0)),
        Err(TOO_DIFFERENT)
    );
    assert_eq!(bag.add_to_slots(&BERRY, 1), Err(TOO_DIFFERENT));

    bag.add(&BERRY, &data("mark", 1), 2).unwrap();

    assert_eq!(item(&bag, ids[0]).stack, berries(1, 3));
}

#[test]
fn affixes_follow_their_seed_group_level_and_ranges() {
    let (bag, ids) = row(&[stack(&GREATSWORD, 1)]);
    let roll = |level, seed| {
        bag.roll_affixes(ids[0], None, &affixes(Some(3), level), seed)
            .unwrap();
        item(&bag, ids[0]).stack
    };
    let mut damages = std::collections::BTreeSet::new();
    for seed in 0..200 {
        assert_eq!(roll(5, seed), roll(5, seed));
        assert_eq!(
            [4, 5].map(|level| roll(level, seed).affixes().len()),
            [1, 2]
        );
        damages.insert(roll(4, seed).stat("damage") as i64);
    }
    assert_eq!(Vec::from_iter(damages), [17, 18, 19, 22, 23, 24, 25, 26]);
}
