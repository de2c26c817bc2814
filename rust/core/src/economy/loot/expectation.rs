//! What a table gives on average, worked out and not sampled.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::condition::LootContext;
use super::{LootMode, LootTables, Prize};
use crate::item::{Data, Definition};
use crate::rules::Preset;

/// Mean units by definition, in the order in which they first appear.
#[derive(Default)]
struct Means {
    list: Vec<(Definition, f64)>,
    positions: FxHashMap<Definition, usize>,
}

impl Means {
    fn add(&mut self, definition: &Definition, units: f64) {
        let position = *self.positions.entry(definition.clone()).or_insert_with(|| {
            self.list.push((definition.clone(), 0.0));
            self.list.len() - 1
        });
        self.list[position].1 += units;
    }

    fn add_preset(&mut self, preset: &Preset, times: f64) {
        let units = times * preset.quantity as f64;
        self.add(&preset.definition, units);
        for inner in &preset.contents {
            self.add_preset(inner, units);
        }
    }
}

fn mean(range: &RangeInclusive<i64>) -> f64 {
    (*range.start() as f64 + *range.end() as f64) / 2.0
}

impl LootTables {
    /// The mean quantity of each definition that a roll can give, with what is inside its presets.
    pub fn expected(&self, context: &Data) -> Vec<(Definition, f64)> {
        let mut known = FxHashMap::default();
        self.work_out(0, &LootContext::new(context), &mut known);
        known.remove(&0).unwrap_or_default().list
    }

    fn work_out(&self, number: usize, context: &LootContext, known: &mut FxHashMap<usize, Means>) {
        if known.contains_key(&number) {
            return;
        }
        let (table, mut means) = (&self.0[number], Means::default());
        let weights = context.weights(table);
        let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
        for (index, weight) in weights {
            let entry = &table.entries[index];
            let share = match table.mode {
                LootMode::PickOne => weight / total,
                LootMode::Each => 1.0,
            };
            let times = mean(&table.rolls) * share * entry.chance * mean(&entry.quantity);
            match &entry.prize {
                Prize::Items(preset) if times > 0.0 => means.add_preset(preset, times),
                Prize::Table(inner) if times > 0.0 => {
                    self.work_out(*inner, context, known);
                    for (definition, units) in &known[inner].list {
                        means.add(definition, times * units);
                    }
                }
                _ => {}
            }
        }
        known.insert(number, means);
    }
}
