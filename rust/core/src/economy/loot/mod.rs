//! Loot tables: what they say, and which of them cannot be rolled.

mod condition;
mod expectation;
mod odds;
mod placing;
mod problem;
mod roll;

use std::ops::RangeInclusive;

pub use self::condition::Condition;
pub use self::problem::LootProblem;
pub use self::roll::Loot;
use crate::item::Name;
use crate::rules::Preset;

/// What one roll of a table takes from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LootMode {
    /// One entry, by weight.
    #[default]
    PickOne,
    /// Every entry.
    Each,
}

/// What an entry gives.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Prize {
    /// A blank.
    #[default]
    Nothing,
    /// This preset, with its quantity multiplied by the entry's.
    Items(Box<Preset>),
    /// The table of this number, as many times as the entry's quantity.
    Table(usize),
}

/// A rarity that an entry can roll.
#[derive(Clone, Debug, PartialEq)]
pub struct LootRarity {
    /// The id of the rarity.
    pub rarity: Name,
    /// How many affixes it picks from the preset's pool.
    pub affixes: usize,
    /// Its chance beside the others.
    pub weight: f64,
}

/// One line of a table.
#[derive(Clone, Debug, PartialEq)]
pub struct LootEntry {
    /// What it gives.
    pub prize: Prize,
    /// Its chance to be picked, beside the others.
    pub weight: f64,
    /// The chance that it gives anything once it is picked, from 0 to 1.
    pub chance: f64,
    /// Each number in it is as likely.
    pub quantity: RangeInclusive<i64>,
    /// What it asks of the context.
    pub condition: Condition,
    /// One of these takes the place of the preset's rarity.
    pub rarities: Vec<LootRarity>,
    /// Takes the place of the preset's wear, unless it ends at 0.
    pub wear: RangeInclusive<f64>,
}

impl Default for LootEntry {
    fn default() -> Self {
        Self {
            prize: Prize::Nothing,
            weight: 1.0,
            chance: 1.0,
            quantity: 1..=1,
            condition: Condition::default(),
            rarities: Vec::new(),
            wear: 0.0..=0.0,
        }
    }
}

/// A list of chances.
#[derive(Clone, Debug, PartialEq)]
pub struct LootTable {
    /// For messages.
    pub name: String,
    /// Its lines.
    pub entries: Vec<LootEntry>,
    /// What one roll takes.
    pub mode: LootMode,
    /// How often it is rolled. Each number in it is as likely.
    pub rolls: RangeInclusive<i64>,
}

impl Default for LootTable {
    fn default() -> Self {
        Self {
            name: String::new(),
            entries: Vec::new(),
            mode: LootMode::default(),
            rolls: 1..=1,
        }
    }
}

/// A table and all that it leads to, checked, so that any roll is sure to end soon.
#[derive(Clone, Debug)]
pub struct LootTables(Vec<LootTable>);

impl LootTables {
    /// The first is the one that is rolled. A [`Prize::Table`] is a position in this list.
    pub fn new(tables: Vec<LootTable>) -> Result<Self, LootProblem> {
        problem::check(&tables)?;
        Ok(Self(tables))
    }
}
