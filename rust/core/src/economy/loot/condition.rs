//! How an entry depends on the game's context, such as a level or luck.

use super::{LootEntry, LootMode, LootTable};
use crate::item::{Data, Entries, Name, Real, Value};

/// What an entry asks of the context. A number that the context lacks counts as 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Condition {
    /// The context has these values.
    pub equal: Data,
    /// Its numbers are these or more.
    pub at_least: Vec<(Name, f64)>,
    /// Its numbers are these or less.
    pub at_most: Vec<(Name, f64)>,
    /// Each unit of one of its numbers adds this much to the entry's weight.
    pub weight_per: Vec<(Name, f64)>,
}

pub(super) struct LootContext<'a> {
    data: &'a Data,
    entries: Entries,
}

impl<'a> LootContext<'a> {
    pub fn new(data: &'a Data) -> Self {
        let entries = data.entries();
        Self { data, entries }
    }

    /// The position and weight of each entry that takes part.
    pub fn weights(&self, table: &LootTable) -> Vec<(usize, f64)> {
        let entries = table.entries.iter().enumerate();
        let allowed = entries.filter(|(_, entry)| self.meets(&entry.condition));
        allowed
            .map(|(index, entry)| (index, self.weight(entry)))
            .filter(|(_, weight)| table.mode == LootMode::Each || *weight > 0.0)
            .collect()
    }

    fn meets(&self, condition: &Condition) -> bool {
        (condition.equal.is_empty() || self.data.includes(&condition.equal))
            && (condition.at_least.iter()).all(|(key, least)| self.number(key) >= *least)
            && (condition.at_most.iter()).all(|(key, most)| self.number(key) <= *most)
    }

    fn weight(&self, entry: &LootEntry) -> f64 {
        let bonuses = entry.condition.weight_per.iter();
        let bonus: f64 = bonuses.map(|(key, per)| self.number(key) * per).sum();
        Real::from(entry.weight + bonus).get()
    }

    pub fn number(&self, name: &str) -> f64 {
        let found = self.entries.0.iter().find(
            |(key, _)| matches!(key, Value::String(key) | Value::StringName(key) if key == name),
        );
        match found {
            Some((_, Value::Int(whole))) => *whole as f64,
            Some((_, Value::Float(number))) => Real::from(*number).get(),
            _ => 0.0,
        }
    }
}
