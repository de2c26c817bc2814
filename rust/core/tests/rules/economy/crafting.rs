//! Crafting by hand: which items are spent, and what stops it.

use std::slice::from_ref;

use ns_backpack_core::*;

use super::assert_refused;
use crate::common::*;

fn craft(recipe: &Recipe, bag: &Inventory, times: u64) -> Result<(), Refusal> {
    let foretold = recipe.check(from_ref(bag), bag, times);
    let result = recipe.craft(from_ref(bag), bag, times);
    assert_eq!(foretold, result);
    result
}

fn worn_down(bag: &Inventory, tool: &Definition, durability: f64) -> ItemId {
    let id = give(bag, tool, 1);
    bag.wear(id, 10.0 - durability).unwrap();
    id
}

fn durability(bag: &Inventory, id: ItemId) -> Option<f64> {
    bag.tree().item(id)?.stack.durability()
}

#[test]
fn overlapping_filters_are_met_where_a_greedy_choice_fails() {
    let bag = bag_of(4, &[(&OAK, 2), (&PINE, 2)]);
    let table = recipe("", &[any_of("wood", 1), some(&OAK, 1)], &[(&PLANK, 1)]);
    assert_eq!(table.count_possible(from_ref(&bag)), 2);
    assert_refused(&[&bag], Refusal::MissingItems, || craft(&table, &bag, 3));
    assert_eq!(craft(&table, &bag, 2), Ok(()));
    assert_eq!(tell(&bag), "plank 2");
}

#[test]
fn plain_items_are_spent_before_special_ones() {
    let bag = Inventory::new(list(4));
    bag.add(&OAK, &data("carved", 1), 2).unwrap();
    give(&bag, &PINE, 3);
    assert_eq!(craft(&known("plank"), &bag, 2), Ok(()));
    assert_eq!(tell(&bag), "oak 1, plank 2");
}

#[test]
fn an_ingredient_that_holds_items_is_not_spent() {
    let bag = Inventory::new(list(4));
    let satchel = give(&bag, &SATCHEL, 1);
    let gem = put(&bag, &GEM, 1, cell(satchel, 0, 0));
    let scrap = recipe("", &[some(&SATCHEL, 1)], &[(&SCRAP, 1)]);
    assert_refused(&[&bag], Refusal::MissingItems, || craft(&scrap, &bag, 1));

    bag.move_to(gem, None, &bag, &cell(ROOT, 3, 0)).unwrap();
    assert_eq!(craft(&scrap, &bag, 1), Ok(()));
    assert_eq!(tell(&bag), "gem 1, scrap 1");
}

#[test]
fn a_loaded_magazine_a_mounted_part_and_worn_gear_are_not_spent() {
    let bag = Inventory::new(body());
    put(&bag, &HELMET, 1, worn("head"));
    put(&bag, &MAGAZINE, 1, cell(ROOT, 0, 0));
    put(&bag, &ROUND, 2, cell(ROOT, 0, 0));
    let rifle = put(&bag, &RIFLE, 1, cell(ROOT, 1, 0));
    put(&bag, &MAGAZINE, 1, Location::in_slot(rifle, "magazine"));
    let scrap = recipe("", &[Ingredient::new(Filter::default(), 1)], &[(&SCRAP, 1)]);
    assert_refused(&[&bag], Refusal::MissingItems, || craft(&scrap, &bag, 1));
}

#[test]
fn a_pinned_item_is_neither_spent_nor_worn_down() {
    let bag = Inventory::new(list(4));
    for id in [give(&bag, &OAK, 2), give(&bag, &HAMMER, 1)] {
        bag.set_pinned(id, true).unwrap();
    }
    let with_hammer = |wear| {
        recipe(
            "",
            &[used_as(Usage::Tool(wear), some(&HAMMER, 1))],
            &[(&NAIL, 1)],
        )
    };
    for refused in [known("plank"), with_hammer(1.0)] {
        assert_refused(&[&bag], Refusal::MissingItems, || craft(&refused, &bag, 1));
    }
    assert_eq!(craft(&with_hammer(0.0), &bag, 1), Ok(()));
}

#[test]
fn one_item_is_never_both_the_ingredient_and_the_tool() {
    let bag = Inventory::new(list(4));
    let hammer = worn_down(&bag, &HAMMER, 2.0);
    let melt = recipe(
        "",
        &[
            any_of("metal", 1),
            used_as(Usage::Tool(1.0), some(&HAMMER, 1)),
        ],
        &[(&NAIL, 1)],
    );
    assert_refused(&[&bag], Refusal::MissingItems, || craft(&melt, &bag, 1));

    give(&bag, &DAGGER, 1);
    assert_eq!(craft(&melt, &bag, 1), Ok(()));
    assert_eq!(
        (&*tell(&bag), durability(&bag, hammer)),
        ("hammer 1, nail 1", Some(1.0))
    );
}

#[test]
fn a_spare_takes_over_when_a_tool_breaks() {
    let bag = bag_of(4, &[(&ORE, 99)]);
    let [new, old] = [10.0, 3.0].map(|left| worn_down(&bag, &HAMMER, left));
    let forge = recipe(
        "",
        &[some(&ORE, 1), used_as(Usage::Tool(2.0), some(&HAMMER, 1))],
        &[(&NAIL, 1)],
    );
    assert_eq!(forge.count_possible(from_ref(&bag)), 7);
    assert_eq!(craft(&forge, &bag, 3), Ok(()));
    assert_eq!([old, new].map(|id| durability(&bag, id)), [None, Some(8.0)]);
}

#[test]
fn the_tool_that_lasts_goes_to_the_ingredient_that_wears_it() {
    let bag = Inventory::new(list(4));
    let [old, new] = [1.0, 10.0].map(|left| worn_down(&bag, &HAMMER, left));
    let tools = [1.0, 0.0].map(|wear| used_as(Usage::Tool(wear), some(&HAMMER, 1)));
    assert_eq!(craft(&recipe("", &tools, &[(&NAIL, 1)]), &bag, 5), Ok(()));
    assert_eq!(
        [old, new].map(|id| durability(&bag, id)),
        [Some(1.0), Some(5.0)]
    );
}

#[test]
fn a_repair_needs_a_damaged_item_and_may_be_far_more_than_it_lacks() {
    for amount in [4.0, 1e15] {
        let bag = bag_of(4, &[(&INGOT, 2), (&DAGGER, 1)]);
        let mend = recipe(
            "",
            &[
                some(&INGOT, 1),
                used_as(Usage::Repaired(amount), any_of("tool", 1)),
            ],
            &[],
        );
        let hammer = worn_down(&bag, &HAMMER, 7.0);
        assert_eq!(craft(&mend, &bag, 1), Ok(()));
        assert_eq!(durability(&bag, hammer), Some(10.0));
        assert_refused(&[&bag], Refusal::MissingItems, || craft(&mend, &bag, 1));
    }
}

#[test]
fn results_or_leftovers_without_room_change_nothing() {
    let milk = used_as(
        Usage::Consumed(Some(Box::new(Preset::new(&BUCKET, 1)))),
        some(&MILK, 1),
    );
    let churn = recipe("", &[milk], &[(&COIN, 1)]);
    for slots in [1, 2] {
        let bag = bag_of(slots, &[(&MILK, 2)]);
        assert_refused(&[&bag], Refusal::NoRoom, || craft(&churn, &bag, 1));
    }
    let bag = bag_of(3, &[(&MILK, 2)]);
    assert_eq!(craft(&churn, &bag, 2), Ok(()));
    assert_eq!(tell(&bag), "bucket 2, coin 2");
}

#[test]
fn a_million_crafts_are_one_step_and_senseless_counts_are_invalid() {
    let [sand, glass] = ["sand", "glass"].map(|id| define(id, |it| it.max_stack = i32::MAX.into()));
    let bag = bag_of(3, &[(&sand, 2_000_001)]);
    let melt = |result: &Definition, units| recipe("", &[some(&sand, 2)], &[(result, units)]);
    assert_eq!(melt(&glass, 1).count_possible(from_ref(&bag)), 1_000_000);
    for times in [0, limits::CRAFTS + 1, -1_i64 as u64] {
        assert_refused(&[&bag], Refusal::Invalid, || {
            craft(&melt(&glass, 1), &bag, times)
        });
    }
    for too_much in [melt(&KEY, 1), melt(&glass, u64::MAX)] {
        assert_refused(&[&bag], Refusal::NoRoom, || {
            craft(&too_much, &bag, 1_000_000)
        });
    }
    assert_eq!(craft(&melt(&glass, 1), &bag, 1_000_000), Ok(()));
    assert_eq!(tell(&bag), "glass 1000000, sand 1");
}

#[test]
fn a_source_that_is_named_twice_counts_once() {
    let bag = bag_of(2, &[(&OAK, 1)]);
    assert_refused(&[&bag], Refusal::MissingItems, || {
        known("plank").craft(&[bag.clone(), bag.clone()], &bag, 1)
    });
}

#[test]
fn an_item_that_may_not_leave_is_passed_over_and_its_veto_is_the_reason() {
    let bag = scripted(list(4));
    script(&bag).on_leave(|item| *item.definition() != *OAK);
    give(&bag, &OAK, 2);
    assert_refused(&[&bag], Refusal::NotAllowed, || {
        craft(&known("plank"), &bag, 1)
    });
    give(&bag, &PINE, 2);
    assert_eq!(craft(&known("plank"), &bag, 1), Ok(()));
    assert_eq!(tell(&bag), "oak 2, plank 1");
}

#[test]
fn an_authors_mistakes_are_named() {
    let oak = |symbol| marked(symbol, some(&OAK, 1));
    let cases = [
        (vec![some(&OAK, 0)], "", RecipeProblem::Quantity(0)),
        (
            vec![used_as(Usage::Tool(f64::NAN), oak('a'))],
            "",
            RecipeProblem::Wear(0),
        ),
        (vec![oak('a'); 65], "", RecipeProblem::TooMany),
        (vec![oak('a')], "ab", RecipeProblem::UnknownSymbol('b')),
        (
            vec![oak('a'), oak('a')],
            "a",
            RecipeProblem::RepeatedSymbol('a'),
        ),
        (
            vec![oak('a'), oak('b')],
            "a",
            RecipeProblem::NotInPattern(1),
        ),
    ];
    for (ingredients, row, problem) in cases {
        let draft = RecipeDraft {
            pattern: vec![row.into()],
            ..draft("", &ingredients, &[])
        };
        assert_eq!(draft.compile(), Err(problem));
    }
}
