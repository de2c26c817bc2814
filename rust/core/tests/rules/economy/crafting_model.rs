//! The choice of ingredients, against trying every choice.

use std::slice::from_ref;

use fastrand::Rng;
use ns_backpack_core::*;

use crate::common::*;

pub fn kinds() -> [&'static Definition; 5] {
    [&OAK, &PINE, &INGOT, &HAMMER, &DAGGER]
}

/// Nearly any two of these overlap.
pub fn random_filter(rng: &mut Rng) -> Filter {
    match rng.usize(..9) {
        0 => Filter::default(),
        1..5 => tagged(&[["wood", "metal", "tool"][rng.usize(..3)]]),
        5 => tagged(&["wood", "tool"]),
        _ => only(kinds()[rng.usize(..5)]),
    }
}

fn random_recipe(rng: &mut Rng) -> Recipe {
    let ingredient = |rng: &mut Rng| {
        let usage = match rng.usize(..8) {
            0 => Usage::Tool(0.0),
            1..4 => Usage::Tool(rng.u8(2..6).into()),
            4 => Usage::Repaired(rng.u8(2..6).into()),
            _ => Usage::Consumed(None),
        };
        used_as(
            usage,
            Ingredient::new(random_filter(rng), [1, 1, 1, 2][rng.usize(..4)]),
        )
    };
    let ingredients: Vec<_> = (0..rng.usize(1..4)).map(|_| ingredient(rng)).collect();
    recipe("", &ingredients, &[(&COIN, 1)])
}

fn random_bag(rng: &mut Rng) -> Inventory {
    let bag = Inventory::new(list(8));
    for slot in 0..rng.u16(2..7) {
        let kind = kinds()[[0, 1, 2, 3, 3, 4, 4][rng.usize(..7)]];
        let id = put(
            &bag,
            kind,
            rng.u64(1..4).min(kind.max_stack.units()),
            cell(ROOT, slot, 0),
        );
        if kind.max_stack == Quantity::ONE {
            bag.wear(id, rng.u8(..10).into()).unwrap();
        }
        bag.set_pinned(id, rng.usize(..12) == 0).unwrap();
    }
    bag
}

/// What one unit gives to an ingredient, which needs its quantity × `times` in all.
fn worth(unit: &Stack, ingredient: &Ingredient, times: u64) -> u64 {
    let steps = |span: f64, step: f64| ((span / step).ceil() as u64).min(times);
    match (&ingredient.usage, unit.durability()) {
        _ if !ingredient.filter.matches(unit) => 0,
        (Usage::Tool(0.0), _) | (Usage::Tool(_), None) => times,
        _ if unit.is_pinned() => 0,
        (Usage::Consumed(_), _) => 1,
        (Usage::Tool(wear), Some(left)) => steps(left, *wear),
        (Usage::Repaired(amount), left) => steps(10.0 - left.unwrap_or(10.0), *amount),
    }
}

/// Gives each unit to each ingredient in turn.
fn any_choice_works(units: &[Stack], recipe: &Recipe, times: u64, lacking: &mut [u64]) -> bool {
    let Some((unit, rest)) = units.split_first() else {
        return lacking.iter().all(|it| *it == 0);
    };
    let mut is_of_use = false;
    for (at, ingredient) in recipe.ingredients.iter().enumerate() {
        let given = worth(unit, ingredient, times).min(lacking[at]);
        is_of_use |= given > 0;
        lacking[at] -= given;
        let works = given > 0 && any_choice_works(rest, recipe, times, lacking);
        lacking[at] += given;
        if works {
            return true;
        }
    }
    !is_of_use && any_choice_works(rest, recipe, times, lacking)
}

fn units_of(bag: &Inventory) -> Vec<Stack> {
    let (_, items) = snapshot(bag);
    let units = |it: Item| vec![it.stack.clone(); it.quantity().units() as usize];
    items.into_iter().flat_map(units).collect()
}

#[test]
fn a_recipe_succeeds_exactly_when_some_choice_of_items_would() {
    let mut made = [0; 4];
    for seed in 0..4_000 {
        let mut rng = Rng::with_seed(seed);
        let (bag, recipe) = (random_bag(&mut rng), random_recipe(&mut rng));
        let units = units_of(&bag);
        let is_possible = |times: &u64| {
            let mut lacking: Vec<_> = recipe.units().iter().map(|it| it * times).collect();
            any_choice_works(&units, &recipe, *times, &mut lacking)
        };
        let most = (1..=6).take_while(is_possible).count() as u64;
        assert_eq!(
            recipe.count_possible(from_ref(&bag)).min(6),
            most,
            "seed {seed}"
        );

        let (times, target) = (rng.u64(1..=4), Inventory::new(list(1)));
        let crafted = recipe.craft(from_ref(&bag), &target, times);
        assert_eq!(crafted.is_ok(), times <= most, "seed {seed}");
        if crafted.is_ok() {
            made[times as usize - 1] += 1;
            assert_eq!(total(&target, &COIN), times);
            check_what_was_spent(&units, &units_of(&bag), &recipe, times);
        } else {
            assert_eq!(units_of(&bag), units, "seed {seed}");
        }
    }
    assert!(made.iter().all(|it| *it > 150), "{made:?}");
}

fn check_what_was_spent(before: &[Stack], after: &[Stack], recipe: &Recipe, times: u64) {
    let pinned =
        |units: &[Stack]| Vec::from_iter(units.iter().filter(|it| it.is_pinned()).cloned());
    assert_eq!(pinned(before), pinned(after));
    let consumed = recipe.ingredients.iter().filter(|it| it.is_consumed());
    let consumed: u64 = consumed.map(|it| it.quantity * times).sum();
    let gone = (before.len() - after.len()) as u64;
    let may_break = |it: &Ingredient| matches!(it.usage, Usage::Tool(wear) if wear > 0.0);
    assert!(gone == consumed || (gone > consumed && recipe.ingredients.iter().any(may_break)));
}

#[test]
fn the_list_of_what_can_be_crafted_agrees_with_asking_each_recipe() {
    let mut rng = Rng::with_seed(1);
    let book = RecipeBook::new((0..150).map(|_| random_recipe(&mut rng)).collect());
    let mut listed = 0;
    for seed in 0..100 {
        let bags = [random_bag(&mut Rng::with_seed(seed))];
        let is_possible = |number: &usize| book.recipes()[*number].count_possible(&bags) > 0;
        let possible: Vec<_> = (0..150).filter(is_possible).collect();
        assert_eq!(
            book.craftable(&Pantry::of(&bags), |_| true),
            possible,
            "seed {seed}"
        );
        listed += possible.len();
    }
    assert!((3_000..12_000).contains(&listed), "{listed}");
}
