//! Which units of a pantry meet a recipe's needs.

use super::allocation::Allocation;
use super::pantry::Supply;
use super::{Ingredient, Pantry};
use crate::refusal::{Refusal, require};

/// An ingredient, with its units for one craft and the number of crafts.
#[derive(Clone, Copy)]
pub(in crate::economy) struct Need<'a> {
    pub ingredient: &'a Ingredient,
    pub units: u64,
    pub times: u64,
}

/// Units of a stack that have been chosen for the need at this position.
#[derive(Clone, Copy)]
pub(in crate::economy) struct Pick<'a> {
    pub supply: &'a Supply,
    pub need: usize,
    pub units: u64,
}

impl Need<'_> {
    /// A tool serves every craft.
    fn units_at_once(&self) -> u64 {
        match self.ingredient.is_consumed() {
            true => self.units.saturating_mul(self.times),
            false => self.units,
        }
    }
}

impl Pantry {
    /// Units that meet all needs at once, if any do. Each stack must give `least_of_each` or more.
    pub(in crate::economy) fn choose(
        &self,
        needs: &[Need],
        least_of_each: u64,
    ) -> Result<Vec<Pick<'_>>, Refusal> {
        let mut supplies: Vec<_> = self.supplies.iter().collect();
        let first = choose_in_order(&supplies, needs, least_of_each);
        let wears_tools = |need: &Need| !need.ingredient.is_consumed() && need.times > 1;
        if first.is_ok() || !needs.iter().any(wears_tools) {
            return first;
        }
        // What would last longest as a tool may just have been spent as an ingredient.
        let durability = |it: &Supply| it.item.stack.durability().unwrap_or(f64::INFINITY);
        supplies.sort_by(|a, b| durability(a).total_cmp(&durability(b)));
        choose_in_order(&supplies, needs, least_of_each).or(first)
    }

    /// As many units for `needs` as there are, once the `reserved` ones have been met.
    pub(in crate::economy) fn choose_what_there_is(
        &self,
        reserved: &[Need],
        needs: &[Need],
    ) -> Vec<Pick<'_>> {
        let (supplies, all): (Vec<_>, _) =
            (self.supplies.iter().collect(), [needs, reserved].concat());
        let ((fits, _), mut left) = (find_fits(&supplies, &all), quantities(&supplies));
        let mut allocation = Allocation::new(&fits, all.len());
        for positions in [needs.len()..all.len(), 0..needs.len()] {
            positions.for_each(|at| allocation.ask(at, all[at].units_at_once()));
            offer_all(&mut allocation, &mut left, Allocation::rearrange_for);
        }
        picks(&supplies, &allocation, needs.len())
    }
}

fn choose_in_order<'a>(
    supplies: &[&'a Supply],
    needs: &[Need],
    least_of_each: u64,
) -> Result<Vec<Pick<'a>>, Refusal> {
    let ((fits, shortage), mut left) = (find_fits(supplies, needs), quantities(supplies));
    let mut allocation = Allocation::new(&fits, needs.len());
    let ask_for = |allocation: &mut Allocation, is_consumed| {
        for (at, need) in needs.iter().enumerate() {
            if need.ingredient.is_consumed() == is_consumed {
                allocation.ask(at, need.units_at_once());
            }
        }
    };

    ask_for(&mut allocation, true);
    if least_of_each > 0 {
        ask_for(&mut allocation, false);
        for (supply, left) in left.iter_mut().enumerate() {
            let is_tool = fits[supply]
                .iter()
                .any(|at| !needs[*at].ingredient.is_consumed());
            let least = if is_tool { 1 } else { least_of_each };
            require(
                *left >= least && allocation.rearrange_for(supply, least) == least,
                shortage,
            )?;
            *left -= least;
        }
    }
    offer_all(&mut allocation, &mut left, Allocation::rearrange_for);
    if least_of_each == 0 {
        // Tools come last, so that the plain sword is melted down and the fine one swung.
        ask_for(&mut allocation, false);
    }
    loop {
        offer_all(&mut allocation, &mut left, Allocation::give);
        offer_all(&mut allocation, &mut left, Allocation::rearrange_for);
        require(allocation.is_met(), shortage)?;
        let falls_short = |&(at, need): &(usize, &Need)| {
            let uses = |(supply, units): (usize, u64)| {
                let lasts = need.ingredient.uses_of(&supplies[supply].item.stack);
                units.saturating_mul(lasts.map_or(need.times, |uses| uses.min(need.times)))
            };
            let uses = allocation
                .held_by(at)
                .map(uses)
                .fold(0, u64::saturating_add);
            !need.ingredient.is_consumed() && uses < need.units.saturating_mul(need.times)
        };
        match needs.iter().enumerate().find(falls_short) {
            // A spare takes over when a tool breaks.
            Some((at, _)) => allocation.ask(at, 1),
            None => break,
        }
    }
    Ok(picks(supplies, &allocation, needs.len()))
}

/// The needs that each supply can meet, and the reason to give if they are not enough.
fn find_fits(supplies: &[&Supply], needs: &[Need]) -> (Vec<Vec<usize>>, Refusal) {
    let mut shortage = Refusal::MissingItems;
    let mut fits = |supply: &Supply, Need { ingredient, .. }: Need| {
        ingredient.filter.matches(&supply.item.stack)
            && supply
                .can_serve(ingredient)
                .inspect_err(|veto| shortage = *veto)
                == Ok(true)
    };
    let of_supply = |supply: &&Supply| {
        (0..needs.len())
            .filter(|at| fits(supply, needs[*at]))
            .collect()
    };
    (supplies.iter().map(of_supply).collect(), shortage)
}

fn quantities(supplies: &[&Supply]) -> Vec<u64> {
    supplies
        .iter()
        .map(|it| it.item.quantity().units())
        .collect()
}

/// Those of the first `needs`.
fn picks<'a>(supplies: &[&'a Supply], allocation: &Allocation, needs: usize) -> Vec<Pick<'a>> {
    let picks_of = |need| {
        let held = allocation.held_by(need);
        held.map(move |(supply, units)| Pick {
            supply: supplies[supply],
            need,
            units,
        })
    };
    (0..needs).flat_map(picks_of).collect()
}

fn offer_all<'a>(
    allocation: &mut Allocation<'a>,
    left: &mut [u64],
    offer: fn(&mut Allocation<'a>, usize, u64) -> u64,
) {
    for (supply, left) in left.iter_mut().enumerate().filter(|(_, left)| **left > 0) {
        if allocation.is_met() {
            return;
        }
        *left -= offer(allocation, supply, *left);
    }
}
