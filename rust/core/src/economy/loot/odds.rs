//! How likely a table is to give each thing at all, worked out and not sampled.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::condition::LootContext;
use super::{LootMode, LootTables, Prize};
use crate::item::{Data, Definition};
use crate::rules::Preset;

type Chances = FxHashMap<Definition, f64>;

/// The chance of at least one success, in a number of tries that is any of `tries`.
fn within(tries: &RangeInclusive<i64>, chance: f64) -> f64 {
    let (least, count) = (
        *tries.start() as f64,
        (tries.end() - tries.start()) as f64 + 1.0,
    );
    let miss = 1.0 - chance;
    match miss < 1.0 {
        // The mean of a geometric series.
        true => 1.0 - miss.powf(least) * (1.0 - miss.powf(count)) / ((1.0 - miss) * count),
        false => 0.0,
    }
    .clamp(0.0, 1.0)
}

fn make_certain(preset: &Preset, chances: &mut Chances) {
    chances.insert(preset.definition.clone(), 1.0);
    (preset.contents.iter()).for_each(|inner| make_certain(inner, chances));
}

impl LootTables {
    /// For each definition that a roll can give, the chance that it gives at least one.
    pub fn odds(&self, context: &Data) -> impl Iterator<Item = (Definition, f64)> + use<> {
        let mut known = FxHashMap::default();
        self.work_out_odds(0, &LootContext::new(context), &mut known);
        let chances = known.remove(&0).unwrap_or_default();
        chances.into_iter().filter(|(_, chance)| *chance > 0.0)
    }

    fn work_out_odds(
        &self,
        number: usize,
        context: &LootContext,
        known: &mut FxHashMap<usize, Chances>,
    ) {
        if known.contains_key(&number) {
            return;
        }
        let (table, mut chances) = (&self.0[number], Chances::default());
        let weights = context.weights(table);
        let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
        for (index, weight) in weights {
            let (entry, mut of_preset) = (&table.entries[index], Chances::default());
            let of_prize = match &entry.prize {
                Prize::Nothing => continue,
                Prize::Items(preset) => {
                    make_certain(preset, &mut of_preset);
                    &of_preset
                }
                Prize::Table(inner) => {
                    self.work_out_odds(*inner, context, known);
                    &known[inner]
                }
            };
            for (definition, once) in of_prize {
                let given = entry.chance * within(&entry.quantity, *once);
                let sum = chances.entry(definition.clone()).or_default();
                *sum += match table.mode {
                    LootMode::PickOne => given * weight / total,
                    LootMode::Each => given * (1.0 - *sum),
                };
            }
        }
        (chances.values_mut()).for_each(|it| *it = within(&table.rolls, it.min(1.0)));
        known.insert(number, chances);
    }
}
