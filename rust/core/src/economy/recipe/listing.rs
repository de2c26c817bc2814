//! Lists what can be crafted, without a full search for each of thousands of recipes.

use smallvec::SmallVec;

use super::allocation::Allocation;
use super::{Ingredient, Pantry, Recipe, RecipeBook};

/// What a pantry has for one filter.
#[derive(Clone, Default)]
struct Stock {
    units: u64,
    /// The positions of the supplies.
    supplies: SmallVec<[usize; 2]>,
}

impl RecipeBook {
    /// The numbers of the recipes that `is_wanted`, and whose ingredients are at hand.
    pub fn craftable(&self, pantry: &Pantry, is_wanted: impl Fn(&Recipe) -> bool) -> Vec<usize> {
        // Of all that is at hand, and of what may be consumed.
        let mut stocks = [(); 2].map(|()| vec![Stock::default(); self.filters.len()]);
        for (position, supply) in pantry.supplies.iter().enumerate() {
            for filter in self.filters.matching(&supply.item.stack) {
                for (stocks, is_consumed) in stocks.iter_mut().zip([false, true]) {
                    if supply.can_serve_unaltered(is_consumed) == Ok(true) {
                        stocks[filter].units += supply.item.quantity().units();
                        stocks[filter].supplies.push(position);
                    }
                }
            }
        }
        let is_at_hand = |number: &usize| {
            let (recipe, demands) = (&self.recipes[*number], &self.demands[*number]);
            if demands
                .iter()
                .any(|(filter, units)| stocks[0][*filter].units < *units)
                || !is_wanted(recipe)
            {
                return false;
            }
            let mut needs = SmallVec::<[_; 4]>::new();
            for (ingredient, (filter, units)) in recipe.ingredients.iter().zip(demands) {
                needs.push((
                    &stocks[usize::from(ingredient.is_consumed())][*filter],
                    *units,
                ));
            }
            match recipe.ingredients.iter().any(Ingredient::alters_durability) {
                true => covers(pantry, &needs, |supply, at| {
                    pantry.supplies[supply].can_serve(&recipe.ingredients[at]) == Ok(true)
                }),
                false => is_plenty(&needs) || covers(pantry, &needs, |_, _| true),
            }
        };
        (0..self.recipes.len()).filter(is_at_hand).collect()
    }
}

/// Whether each need would be met even if all the others took from its stock first.
fn is_plenty(needs: &[(&Stock, u64)]) -> bool {
    let all: u64 = needs.iter().map(|(_, units)| units).sum();
    needs.iter().all(|(stock, _)| stock.units >= all)
}

/// The answer of [`Pantry::choose`] for one craft, from the few supplies that can matter.
fn covers(
    pantry: &Pantry,
    needs: &[(&Stock, u64)],
    can_serve: impl Fn(usize, usize) -> bool,
) -> bool {
    let units_of = |supply: usize| pantry.supplies[supply].item.quantity().units();
    let all: u64 = needs.iter().map(|(_, units)| units).sum();
    let mut links = SmallVec::<[(usize, usize); 16]>::new();
    for (at, (stock, units)) in needs.iter().enumerate() {
        let (start, mut found) = (links.len(), 0);
        for &supply in stock
            .supplies
            .iter()
            .filter(|supply| can_serve(**supply, at))
        {
            links.push((supply, at));
            found += units_of(supply);
            if found >= all {
                // It has enough, whatever the others take.
                links.truncate(start);
                break;
            }
        }
        if found < *units {
            return false;
        }
    }
    links.sort_unstable();
    let by_supply = || links.chunk_by(|a, b| a.0 == b.0);
    if by_supply().all(|links| links.len() == 1) {
        return true;
    }
    let fits: Vec<Vec<_>> = by_supply()
        .map(|it| it.iter().map(|(_, at)| *at).collect())
        .collect();
    let mut allocation = Allocation::new(&fits, needs.len());
    for at in (0..needs.len()).filter(|at| links.iter().any(|link| link.1 == *at)) {
        allocation.ask(at, needs[at].1);
    }
    for (position, links) in by_supply().enumerate() {
        allocation.rearrange_for(position, units_of(links[0].0));
    }
    allocation.is_met()
}
