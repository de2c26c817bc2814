//! Rolls a table. No step depends on the platform.

use fastrand::Rng;

use super::condition::LootContext;
use super::{LootEntry, LootMode, LootTables, Prize};
use crate::item::{Data, Quantity, pick_by_weight};
use crate::rules::Preset;

/// One thing that a roll has given.
#[derive(Clone, Debug, PartialEq)]
pub struct Loot {
    /// The position of the table that gave it.
    pub table: usize,
    /// The position of the entry in that table.
    pub entry: usize,
    /// What to make. If it has affixes, it has a seed for them.
    pub preset: Preset,
}

struct Roller<'a> {
    tables: &'a LootTables,
    /// For each table, the entries that take part.
    weights: &'a [Vec<(usize, f64)>],
    /// For the affixes of a preset that names none.
    level: i64,
    random: Rng,
    loot: Vec<Loot>,
}

impl LootTables {
    /// The same seed and context give the same loot, and seeds that are close give unrelated loot.
    pub fn roll(&self, seed: u64, context: &Data) -> Vec<Loot> {
        let context = LootContext::new(context);
        let weights: Vec<_> = self.0.iter().map(|table| context.weights(table)).collect();
        let mut roller = Roller {
            tables: self,
            weights: &weights,
            level: context.number("level") as i64,
            random: Rng::with_seed(xxhash_rust::xxh3::xxh3_64(&seed.to_le_bytes())),
            loot: Vec::new(),
        };
        roller.roll_table(0);
        roller.loot
    }
}

impl LootEntry {
    /// The number of presets that a quantity comes to, and the units of each. What does not stack
    /// rolls its rarity and wear for itself.
    fn batches(&self, preset: &Preset, quantity: u64) -> (u64, u64) {
        let units = quantity.saturating_mul(preset.quantity);
        let varies = !self.rarities.is_empty() || *self.wear.end() > 0.0;
        match varies && preset.definition.max_stack == Quantity::ONE {
            true => (units, 1),
            false => (units.min(1), units),
        }
    }
}

impl Roller<'_> {
    fn roll_table(&mut self, number: usize) {
        let (table, weights) = (&self.tables.0[number], &self.weights[number]);
        for _ in 0..self.random.i64(table.rolls.clone()) {
            let taken = match table.mode {
                LootMode::Each => weights,
                LootMode::PickOne => {
                    let picked = pick_by_weight(weights, |(_, weight)| *weight, &mut self.random);
                    picked.map_or(&[][..], std::slice::from_ref)
                }
            };
            for (entry, _) in taken {
                self.roll_entry(number, *entry);
            }
        }
    }

    fn roll_entry(&mut self, table: usize, index: usize) {
        let entry = &self.tables.0[table].entries[index];
        if self.random.f64() >= entry.chance {
            return;
        }
        let quantity = self.random.i64(entry.quantity.clone()) as u64;
        match &entry.prize {
            Prize::Nothing => {}
            Prize::Table(inner) => (0..quantity).for_each(|_| self.roll_table(*inner)),
            Prize::Items(preset) => {
                let (batches, quantity) = entry.batches(preset, quantity);
                for _ in 0..batches {
                    let preset = self.roll_state(entry, preset.with_quantity(quantity));
                    let entry = index;
                    self.loot.push(Loot {
                        table,
                        entry,
                        preset,
                    });
                }
            }
        }
    }

    fn roll_state(&mut self, entry: &LootEntry, mut preset: Preset) -> Preset {
        if let Some(rolled) = pick_by_weight(&entry.rarities, |it| it.weight, &mut self.random) {
            preset.rarity = Some(rolled.rarity.clone());
            preset.affixes.count = Some(rolled.affixes);
        }
        if preset.affixes.level == 0 {
            preset.affixes.level = self.level.max(0);
        }
        let (least, most) = (*entry.wear.start(), *entry.wear.end());
        if most > 0.0 {
            preset.wear = (least + (most - least) * self.random.f64()).min(most);
        }
        // Scripts keep it in a signed number.
        let seed = self.random.u64(..) >> 1;
        preset.seed = preset.seed.or(preset.rolls_affixes().then_some(seed));
        preset
    }
}
