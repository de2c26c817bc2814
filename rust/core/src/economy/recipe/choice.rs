//! Which units of a pantry meet a recipe's needs.

use super::allocation::Allocation;
use super::pantry::Supply;
use super::tool_search::search_tools;
use super::{Ingredient, Pantry};
use crate::refusal::Refusal;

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
    pub(super) fn units_at_once(&self) -> u64 {
        match self.ingredient.is_consumed() {
            true => self.units.saturating_mul(self.times),
            false => self.units,
        }
    }

    /// The crafts that one unit of a supply serves as a tool.
    pub(super) fn uses_of(&self, supply: &Supply) -> u64 {
        let lasts = self.ingredient.uses_of(&supply.item.stack);
        lasts.map_or(self.times, |uses| uses.min(self.times))
    }
}

impl Pantry {
    /// Units that meet all needs at once, if any do. Each stack must give `least_of_each` or more.
    pub(in crate::economy) fn choose(
        &self,
        needs: &[Need],
        least_of_each: u64,
    ) -> Result<Vec<Pick<'_>>, Refusal> {
        let (fits, shortage) = find_fits(&self.supplies, needs);
        let wears_tools = |need: &Need| need.ingredient.alters_durability() && need.times > 1;
        // What would last longest as a tool may just have been given to another need.
        let search = || {
            let could_help = least_of_each == 0 && needs.iter().any(wears_tools);
            could_help.then(|| search_tools(&self.supplies, &fits, needs))?
        };
        choose_in_order(&self.supplies, &fits, needs, least_of_each)
            .or_else(search)
            .ok_or(shortage)
    }

    /// As many units for `needs` as there are, once the `reserved` ones have been met.
    pub(in crate::economy) fn choose_what_there_is(
        &self,
        reserved: &[Need],
        needs: &[Need],
    ) -> Vec<Pick<'_>> {
        let (supplies, all) = (&self.supplies, [needs, reserved].concat());
        let ((fits, _), mut left) = (find_fits(supplies, &all), quantities(supplies));
        let mut allocation = Allocation::new(&fits, all.len());
        for positions in [needs.len()..all.len(), 0..needs.len()] {
            positions.for_each(|at| allocation.ask(at, all[at].units_at_once()));
            offer_all(&mut allocation, &mut left, Allocation::rearrange_for);
        }
        picks(
            supplies,
            allocation.shares().filter(|(need, ..)| *need < needs.len()),
        )
    }
}

fn choose_in_order<'a>(
    supplies: &'a [Supply],
    fits: &[Vec<usize>],
    needs: &[Need],
    least_of_each: u64,
) -> Option<Vec<Pick<'a>>> {
    let (mut allocation, mut left) = (Allocation::new(fits, needs.len()), quantities(supplies));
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
            if *left < least || allocation.rearrange_for(supply, least) < least {
                return None;
            }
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
        if !allocation.is_met() {
            return None;
        }
        let falls_short = |&(at, need): &(usize, &Need)| {
            let uses =
                |(at, units): (usize, u64)| units.saturating_mul(need.uses_of(&supplies[at]));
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
    Some(picks(supplies, allocation.shares()))
}

/// The needs that each supply can meet, and the reason to give if they are not enough.
fn find_fits(supplies: &[Supply], needs: &[Need]) -> (Vec<Vec<usize>>, Refusal) {
    let mut shortage = Refusal::MissingItems;
    let mut fits = |supply: &Supply, Need { ingredient, .. }: Need| {
        ingredient.filter.matches(&supply.item.stack)
            && supply
                .can_serve(ingredient)
                .inspect_err(|veto| shortage = *veto)
                == Ok(true)
    };
    let of_supply = |supply: &Supply| {
        (0..needs.len())
            .filter(|at| fits(supply, needs[*at]))
            .collect()
    };
    (supplies.iter().map(of_supply).collect(), shortage)
}

pub(super) fn quantities(supplies: &[Supply]) -> Vec<u64> {
    supplies
        .iter()
        .map(|it| it.item.quantity().units())
        .collect()
}

/// From the position of a need and of a supply, with its units.
pub(super) fn picks(
    supplies: &[Supply],
    shares: impl IntoIterator<Item = (usize, usize, u64)>,
) -> Vec<Pick<'_>> {
    let pick = |(need, supply, units): (usize, usize, u64)| Pick {
        supply: &supplies[supply],
        need,
        units,
    };
    shares.into_iter().map(pick).collect()
}

pub(super) fn offer_all<'a>(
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
