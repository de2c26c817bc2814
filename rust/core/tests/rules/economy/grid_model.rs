//! Finding the recipe that lies on a grid, against laying every recipe over it in every way.

use std::cmp::Reverse;

use fastrand::Rng;
use ns_backpack_core::*;

use super::assert_refused;
use super::crafting_model::{kinds, random_filter};
use crate::common::*;

const SIDE: i32 = 3;

type Cells = Vec<((i32, i32), Stack)>;

fn random_recipe(rng: &mut Rng) -> Option<Recipe> {
    let ingredient = |symbol| {
        marked(
            symbol,
            Ingredient::new(random_filter(rng), [1, 1, 2][rng.usize(..3)]),
        )
    };
    let mut ingredients = ['a', 'b'].map(ingredient).to_vec();
    ingredients.truncate(rng.usize(1..3));
    let (width, height) = (rng.usize(1..4), rng.usize(..3));
    let row = |_| {
        (0..width)
            .map(|_| ['a', 'b', ' '][rng.usize(..3)])
            .collect()
    };
    let pattern = (0..height).map(row).collect();
    RecipeDraft {
        pattern,
        ..draft("", &ingredients, &[])
    }
    .compile()
    .ok()
}

fn symbols(recipe: &Recipe) -> Vec<((i32, i32), &Ingredient)> {
    let rows = (0..).zip(&recipe.pattern);
    let cells = rows.flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, it)| ((x, y), it)));
    let ingredient = |symbol| {
        recipe
            .ingredients
            .iter()
            .find(|it| it.symbol == Some(symbol))
    };
    cells
        .filter_map(|(at, symbol)| Some((at, ingredient(symbol)?)))
        .collect()
}

/// Each stack must give a unit or more, so its first unit is always used.
fn shares_out(
    cells: &[((i32, i32), Stack)],
    used: u64,
    recipe: &Recipe,
    lacking: &mut [u64],
) -> bool {
    let Some(((_, stack), rest)) = cells.split_first() else {
        return lacking.iter().all(|it| *it == 0);
    };
    (used > 0 && shares_out(rest, 0, recipe, lacking))
        || (0..lacking.len()).any(|at| {
            if used == stack.quantity.units()
                || lacking[at] == 0
                || !recipe.ingredients[at].filter.matches(stack)
            {
                return false;
            }
            lacking[at] -= 1;
            let works = shares_out(cells, used + 1, recipe, lacking);
            lacking[at] += 1;
            works
        })
}

fn lies_there(recipe: &Recipe, cells: &Cells) -> bool {
    let symbols = symbols(recipe);
    if symbols.is_empty() {
        return !cells.is_empty() && shares_out(cells, 0, recipe, &mut recipe.units().to_vec());
    }
    let offsets = (-SIDE..2 * SIDE).flat_map(|x| (-SIDE..SIDE).map(move |y| (x, y)));
    let mut ways = offsets.flat_map(|offset| [(offset, 1), (offset, -1)]);
    symbols.len() == cells.len()
        && ways.any(|((left, top), direction)| {
            symbols.iter().all(|((x, y), ingredient)| {
                cells.iter().any(|(at, stack)| {
                    *at == (left + x * direction, top + y)
                        && ingredient.filter.matches(stack)
                        && stack.quantity.units() >= ingredient.quantity
                })
            })
        })
}

#[test]
fn the_recipe_that_is_found_is_the_one_that_trying_all_of_them_finds() {
    let (mut rng, mut found) = (Rng::with_seed(1), [0; 3]);
    let recipes = std::iter::repeat_with(|| random_recipe(&mut rng)).flatten();
    let book = RecipeBook::new(recipes.take(120).collect());
    for seed in 0..1_500 {
        let (mut rng, bench, mut cells) = (
            Rng::with_seed(seed),
            Inventory::new(grid(3, 3)),
            Cells::new(),
        );
        for _ in 0..rng.usize(..6) {
            let (kind, (x, y)) = (kinds()[rng.usize(..5)], (rng.u16(..3), rng.u16(..3)));
            let (stack, at) = (
                stack(kind, rng.u64(1..3).min(kind.max_stack.units())),
                cell(ROOT, x, y),
            );
            if bench.tree().item_at(&at).is_none() {
                bench.add_at(stack.clone(), &at).unwrap();
                cells.push(((x.into(), y.into()), stack));
            }
        }
        let is_loose = |number: usize| symbols(&book.recipes()[number]).is_empty();
        let rank = |number: &usize| {
            (
                is_loose(*number),
                Reverse(book.recipes()[*number].units().iter().sum::<u64>()),
            )
        };
        let lying = (0..book.recipes().len()).filter(|it| lies_there(&book.recipes()[*it], &cells));
        let best = lying.min_by_key(rank);
        assert_eq!(book.match_grid(&bench, ROOT), best, "seed {seed}");
        found[best.map_or(2, |it| is_loose(it).into())] += 1;
    }
    assert!(found.iter().all(|it| *it > 200), "{found:?}");
}

#[test]
fn each_cell_of_a_pattern_gives_its_share_and_a_stray_item_spoils_it() {
    let (bench, bag) = (Inventory::new(grid(3, 3)), Inventory::new(list(4)));
    let planks = [(1, 5), (2, 2)].map(|(x, units)| put(&bench, &PLANK, units, cell(ROOT, x, 2)));
    let (bucket, stray) = (known("bucket"), put(&bench, &PLANK, 9, cell(ROOT, 0, 0)));
    assert_refused(&[&bench, &bag], Refusal::MissingItems, || {
        bucket.craft_on_grid(&bench, ROOT, &bag, 1)
    });

    bench.remove(stray).unwrap();
    assert_eq!(bucket.count_on_grid(&bench, ROOT), 2);
    assert_refused(&[&bench, &bag], Refusal::MissingItems, || {
        bucket.craft_on_grid(&bench, ROOT, &bag, 3)
    });
    assert_eq!(bucket.craft_on_grid(&bench, ROOT, &bag, 2), Ok(()));
    assert_eq!(item(&bench, planks[0]).quantity().units(), 3);
    assert_eq!([tell(&bench), tell(&bag)], ["plank 3", "bucket 2"]);
}
