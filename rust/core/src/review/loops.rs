//! Recipes that give back all that they take, and more.
//!
//! A search begins with one craft, and pays each debt with a recipe that makes what is owed. If no
//! debt is left and something is over, that is a loop. So whatever it finds is real, but it gives up
//! on a loop that is very long, or that needs two recipes for one debt.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::item_index::KindIndex;
use super::{Finding, Flaw};
use crate::economy::{Recipe, Usage};
use crate::item::Name;
use crate::rules::Preset;

const MAX_STEPS: usize = 24;
/// The balances that one search may try.
const MAX_TRIES: usize = 256;
const ROUNDING: f64 = 1e-9;

/// Units gained or owed, by good. A good is a kind of item, or a choice among several.
#[derive(Clone, Default)]
struct Balance(SmallVec<[(usize, f64); 8]>);

impl Balance {
    fn of(&self, good: usize) -> f64 {
        let entry = self.0.iter().find(|(it, _)| *it == good);
        entry.map_or(0.0, |(_, units)| *units)
    }

    fn add(&mut self, good: usize, units: f64) {
        let sum = self.of(good) + units;
        self.0.retain(|(it, _)| *it != good);
        if sum.abs() > units.abs() * ROUNDING {
            self.0.push((good, sum));
        }
    }

    fn debts(&self) -> impl Iterator<Item = (usize, f64)> {
        self.0.iter().copied().filter(|(_, units)| *units < 0.0)
    }

    fn gains(&self) -> impl Iterator<Item = (usize, f64)> {
        self.0.iter().copied().filter(|(_, units)| *units > 0.0)
    }
}

/// A craft, or the use of an item as a choice that has it.
struct Exchange {
    recipe: Option<usize>,
    balance: Balance,
}

struct Exchanges<'a> {
    items: &'a KindIndex,
    list: Vec<Exchange>,
    choices: FxHashMap<Vec<usize>, usize>,
    /// For each good, the exchanges that make it.
    makers: Vec<Vec<usize>>,
}

pub(super) fn find(recipes: &[&(Name, Recipe)], items: &KindIndex) -> Vec<Finding> {
    let exchanges = Exchanges::of(recipes, items);
    let (mut findings, mut is_found) = (Vec::new(), vec![false; recipes.len()]);
    for (start, exchange) in exchanges.list.iter().enumerate() {
        let Some(first) = exchange.recipe.filter(|it| !is_found[*it]) else {
            continue;
        };
        let Some((steps, gain)) = exchanges.search(start) else {
            continue;
        };
        // The search went from each product back to its ingredients.
        let crafts = steps
            .iter()
            .rev()
            .filter_map(|it| exchanges.list[*it].recipe);
        let mut ids = Vec::new();
        for number in std::iter::once(first).chain(crafts) {
            is_found[number] = true;
            let id = &recipes[number].1.id;
            ids.extend((!ids.contains(id)).then(|| id.clone()));
        }
        findings.push(Finding {
            subject: recipes[first].0.clone(),
            flaw: Flaw::Loop {
                recipes: ids,
                gain: items.id(gain).clone(),
            },
        });
    }
    findings
}

impl<'a> Exchanges<'a> {
    fn of(recipes: &[&(Name, Recipe)], items: &'a KindIndex) -> Self {
        let mut exchanges = Self {
            items,
            list: Vec::new(),
            choices: FxHashMap::default(),
            makers: Vec::new(),
        };
        // One that takes nothing is told so by itself, and would make a loop of all that follows it.
        for (number, (_, recipe)) in recipes.iter().enumerate().filter(|it| !it.1.1.is_free()) {
            if let Some(balance) = exchanges.balance_of(recipe) {
                let recipe = Some(number);
                exchanges.list.push(Exchange { recipe, balance });
            }
        }
        exchanges.keep_possible();
        exchanges
    }

    /// `None` if it takes something that no recipe can be counted on to give back.
    fn balance_of(&mut self, recipe: &Recipe) -> Option<Balance> {
        let mut balance = Balance::default();
        for (ingredient, units) in recipe.ingredients.iter().zip(recipe.units()) {
            match &ingredient.usage {
                Usage::Tool(0.0) => {}
                Usage::Consumed(leftover) if ingredient.filter.data.is_empty() => {
                    let good = self.good_of(self.items.matching(&ingredient.filter));
                    balance.add(good, -(*units as f64));
                    (leftover.iter()).for_each(|it| self.gain(&mut balance, it, *units as f64));
                }
                _ => return None,
            }
        }
        (recipe.results.iter()).for_each(|it| self.gain(&mut balance, it, 1.0));
        Some(balance)
    }

    fn gain(&self, balance: &mut Balance, preset: &Preset, times: f64) {
        let units = times * preset.quantity as f64;
        if let Some(good) = self.items.number_of(&preset.definition.id) {
            balance.add(good, units);
        }
        (preset.contents.iter()).for_each(|inner| self.gain(balance, inner, units));
    }

    fn good_of(&mut self, kinds: Vec<usize>) -> usize {
        if let [only] = kinds[..] {
            return only;
        }
        let new = self.items.len() + self.choices.len();
        *self.choices.entry(kinds).or_insert_with_key(|kinds| {
            self.list.extend(kinds.iter().map(|kind| Exchange {
                recipe: None,
                balance: Balance([(*kind, -1.0), (new, 1.0)].into_iter().collect()),
            }));
            new
        })
    }

    /// Drops what needs a good that nothing makes. That leaves nothing of a plain crafting tree.
    fn keep_possible(&mut self) {
        loop {
            self.makers = vec![Vec::new(); self.items.len() + self.choices.len()];
            for (number, exchange) in self.list.iter().enumerate() {
                (exchange.balance.gains()).for_each(|(good, _)| self.makers[good].push(number));
            }
            let (before, makers) = (self.list.len(), &self.makers);
            (self.list).retain(|it| it.balance.debts().all(|(good, _)| !makers[good].is_empty()));
            if self.list.len() == before {
                return;
            }
        }
    }

    /// The exchanges that pay for `start`, and the item that is over.
    fn search(&self, start: usize) -> Option<(SmallVec<[usize; 8]>, usize)> {
        let first = &self.list[start].balance;
        let mut waiting = VecDeque::from([(first.clone(), SmallVec::<[usize; 8]>::new())]);
        let mut tries = MAX_TRIES;
        while let Some((balance, steps)) = waiting.pop_front() {
            let rarest = (balance.debts()).min_by_key(|(good, _)| self.makers[*good].len());
            let Some((good, owed)) = rarest else {
                // A recipe that only lives off a loop is no part of it.
                let feeds_back = first.gains().any(|(good, units)| balance.of(good) < units);
                match balance.gains().find(|(good, _)| *good < self.items.len()) {
                    Some((gain, _)) if feeds_back || steps.is_empty() => {
                        return Some((steps, gain));
                    }
                    _ => continue,
                }
            };
            let allowed = if steps.len() < MAX_STEPS { tries } else { 0 };
            for &maker in self.makers[good].iter().take(allowed) {
                let (made, mut next) = (&self.list[maker].balance, balance.clone());
                let times = -owed / made.of(good);
                (made.0.iter()).for_each(|(good, units)| next.add(*good, units * times));
                waiting.push_back((next, steps.iter().copied().chain([maker]).collect()));
                tries -= 1;
            }
        }
        None
    }
}
