//! The loot that a new backpack rolls.

use std::cell::OnceCell;

use godot::prelude::*;
use ns_backpack_core::{Inventory, Loot};

use crate::convert::{ExportedDictionary, to_seed};

use crate::items::{NsLootTable, resource_of};

pub type ContextExport = ExportedDictionary<Variant, Variant>;

pub const RANDOM_SEED: i64 = -1;

#[derive(Clone)]
pub struct StartLoot {
    pub table: Option<Gd<NsLootTable>>,
    pub seed: i64,
    /// Made when a script first asks, since even an empty dictionary is large.
    pub context: OnceCell<ContextExport>,
}

impl Default for StartLoot {
    fn default() -> Self {
        Self {
            table: None,
            seed: RANDOM_SEED,
            context: OnceCell::new(),
        }
    }
}

impl StartLoot {
    /// Says what did not fit.
    pub fn add_to(&self, inventory: &Inventory) -> Vec<String> {
        let context = self.context.get().cloned().unwrap_or_default();
        let checked = (self.table.as_ref()).and_then(|it| NsLootTable::checked(it, &context.0));
        let Some((reading, context)) = checked else {
            return Vec::new();
        };
        let loot = reading.tables.roll(to_seed(self.seed), &context);
        match inventory.stock_loot(&loot) {
            Ok(rest) => Vec::from_iter(describe_rest(&rest)),
            Err(refusal) => vec![refusal.to_string()],
        }
    }

    pub fn problems(&self) -> impl Iterator<Item = String> {
        let problems = self.table.iter().flat_map(NsLootTable::problems);
        problems.map(|problem| format!("loot_table cannot be rolled: {problem}."))
    }
}

/// One line, since a roll may have thousands of parts.
fn describe_rest(rest: &[Loot]) -> Option<String> {
    let first = resource_of(&rest.first()?.preset.definition)?;
    let units: u64 = rest.iter().map(|it| it.preset.quantity).sum();
    let name = first.bind().describe();
    Some(format!(
        "{units} of the items that loot_table rolled did not fit, such as {name}."
    ))
}
