//! Finds an author's mistakes before anything is rolled.

use std::ops::RangeInclusive;

use super::{LootEntry, LootMode, LootTable, Prize};
use crate::limits;
use crate::rules::Preset;

/// Why a table cannot be rolled. Each names the table, and some the position of an entry.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text documents it")]
pub enum LootProblem {
    #[error("a table that it names does not exist")]
    NoTable,
    #[error("{0} includes itself")]
    IncludesItself(String),
    #[error("{0} is more than {max} tables deep", max = limits::NESTING)]
    TooDeep(String),
    #[error("{0} picks one entry, but none has a weight above 0")]
    NoWeight(String),
    #[error("the rolls of {0} must be 0 or more, and the least not above the most")]
    Rolls(String),
    #[error("{0} could make more than {max} draws or stacks in one roll", max = limits::LOOT_DRAWS)]
    TooMuch(String),
    #[error("entry {1} of {0} has a weight that is under 0, too large, or not a number")]
    Weight(String, usize),
    #[error("entry {1} of {0} has a chance that is not from 0 to 1")]
    Chance(String, usize),
    #[error(
        "the quantity of entry {1} of {0} must be from 0 to 2,147,483,647, and the least not above the most"
    )]
    Quantity(String, usize),
    #[error(
        "the wear of entry {1} of {0} must be 0 or more and under 1, and the least not above the most"
    )]
    Wear(String, usize),
    #[error("no rarity of entry {1} of {0} has a weight above 0")]
    Rarities(String, usize),
}

/// The worst that rolling a table can come to.
#[derive(Clone, Copy)]
struct LootCost {
    draws: u64,
    depth: usize,
}

struct LootCheck<'a> {
    tables: &'a [LootTable],
    /// A few tables that each name the next one twice have billions of paths.
    known: Vec<Option<LootCost>>,
    ancestors: Vec<usize>,
}

pub(super) fn check(tables: &[LootTable]) -> Result<(), LootProblem> {
    let mut check = LootCheck {
        tables,
        known: vec![None; tables.len()],
        ancestors: Vec::new(),
    };
    check.cost_of(0).map(drop)
}

fn is_weight(weight: f64) -> bool {
    weight.is_finite() && weight >= 0.0
}

/// The upper end, if the range has only counts.
fn most_of(range: &RangeInclusive<i64>) -> Option<u64> {
    (*range.start() >= 0 && !range.is_empty()).then(|| *range.end() as u64)
}

/// The stacks that so many of a preset come to, with all that is in them.
fn stacks_of(preset: &Preset, times: u64) -> u64 {
    let units = preset.quantity.saturating_mul(times);
    let inside = preset
        .contents
        .iter()
        .map(|inner| stacks_of(inner, 1).saturating_mul(units));
    inside.fold(
        units.div_ceil(preset.definition.max_stack.units()),
        u64::saturating_add,
    )
}

impl LootCheck<'_> {
    fn cost_of(&mut self, number: usize) -> Result<LootCost, LootProblem> {
        let table = self.tables.get(number).ok_or(LootProblem::NoTable)?;
        let name = || table.name.clone();
        if self.ancestors.contains(&number) {
            return Err(LootProblem::IncludesItself(name()));
        }
        let depth = self.known[number].map_or(1, |cost| cost.depth);
        if self.ancestors.len() + depth > limits::NESTING {
            return Err(LootProblem::TooDeep(name()));
        }
        if let Some(cost) = self.known[number] {
            return Ok(cost);
        }
        let rolls = most_of(&table.rolls).ok_or_else(|| LootProblem::Rolls(name()))?;
        let mut cost = LootCost { draws: 1, depth: 1 };
        let mut of_one_roll = 0_u64;
        self.ancestors.push(number);
        for (index, entry) in table.entries.iter().enumerate() {
            let quantity = check_entry(entry).map_err(|problem| problem(name(), index))?;
            let draws = match &entry.prize {
                Prize::Nothing => 1,
                Prize::Items(preset) => stacks_of(preset, quantity),
                Prize::Table(inner) => {
                    let inner = self.cost_of(*inner)?;
                    cost.depth = cost.depth.max(1 + inner.depth);
                    inner.draws.saturating_mul(quantity)
                }
            };
            of_one_roll = match table.mode {
                LootMode::PickOne => of_one_roll.max(draws),
                LootMode::Each => of_one_roll.saturating_add(draws.max(1)),
            };
        }
        self.ancestors.pop();
        let can_be_picked = |it: &LootEntry| it.weight > 0.0 || !it.condition.weight_per.is_empty();
        if table.mode == LootMode::PickOne && !table.entries.iter().any(can_be_picked) {
            return Err(LootProblem::NoWeight(name()));
        }
        cost.draws = of_one_roll.max(1).saturating_mul(rolls.max(1));
        if cost.draws > limits::LOOT_DRAWS {
            return Err(LootProblem::TooMuch(name()));
        }
        self.known[number] = Some(cost);
        Ok(cost)
    }
}

/// Gives its largest quantity.
fn check_entry(entry: &LootEntry) -> Result<u64, fn(String, usize) -> LootProblem> {
    let rarity_weights = || entry.rarities.iter().map(|it| it.weight);
    let each = match &entry.prize {
        Prize::Items(preset) => preset.quantity,
        Prize::Nothing | Prize::Table(_) => 1,
    };
    let is_in_bounds = |most: &u64| most.saturating_mul(each) <= limits::STACK.into();
    let is_wear = |wear| (0.0..1.0).contains(wear);
    if !is_weight(entry.weight) || !rarity_weights().all(is_weight) {
        Err(LootProblem::Weight)
    } else if !(0.0..=1.0).contains(&entry.chance) {
        Err(LootProblem::Chance)
    } else if entry.wear.is_empty() || !is_wear(entry.wear.start()) || !is_wear(entry.wear.end()) {
        Err(LootProblem::Wear)
    } else if !entry.rarities.is_empty() && rarity_weights().all(|weight| weight == 0.0) {
        Err(LootProblem::Rarities)
    } else {
        let most = most_of(&entry.quantity).filter(is_in_bounds);
        most.ok_or(LootProblem::Quantity)
    }
}
