//! A table and all that it leads to, as the core rolls them.

use godot::prelude::*;
use ns_backpack_core::{Loot, LootMode, LootProblem, LootTable, LootTables};
use rustc_hash::FxHashMap;

use super::entry::{LootEntryError, LootSource};
use super::{NsLootEntry, NsLootTable};
use crate::items::NsItemPreset;

/// The text continues "A loot table cannot be rolled: …".
#[derive(Debug, thiserror::Error)]
pub enum LootError {
    #[error("entry {1} of {0} {2}")]
    Entry(String, usize, LootEntryError),
    #[error("{0} has the mode {1}, which does not exist")]
    Mode(String, i64),
    #[error(transparent)]
    Rules(#[from] LootProblem),
}

/// Checked tables, with the resources that they were read from.
pub struct LootReading {
    pub tables: LootTables,
    /// By table, and then by entry.
    sources: Vec<Vec<LootSource>>,
}

impl LootReading {
    pub fn of(first: &Gd<NsLootTable>) -> Result<Self, LootError> {
        let mut resources = vec![first.clone()];
        let mut numbers = FxHashMap::from_iter([(first.instance_id(), 0)]);
        let (mut tables, mut sources) = (Vec::new(), Vec::new());
        while let Some(resource) = resources.get(tables.len()).cloned() {
            let mut table = without_entries(&resource, tables.is_empty())?;
            let entries = resource.bind().entries.entries::<Gd<NsLootEntry>>();
            let mut of_entries = Vec::new();
            for (index, entry) in entries.into_iter().enumerate() {
                let number_of = |inner: Gd<NsLootTable>| {
                    *numbers.entry(inner.instance_id()).or_insert_with(|| {
                        resources.push(inner);
                        resources.len() - 1
                    })
                };
                let (entry, source) = (entry.ok_or(LootEntryError::Empty))
                    .and_then(|entry| NsLootEntry::to_core(&entry, number_of))
                    .map_err(|error| LootError::Entry(table.name.clone(), index, error))?;
                table.entries.push(entry);
                of_entries.push(source);
            }
            tables.push(table);
            sources.push(of_entries);
        }
        let tables = LootTables::new(tables)?;
        Ok(Self { tables, sources })
    }

    /// A new preset that makes just what `loot` makes.
    pub fn preset_of(&self, loot: &Loot) -> Option<Gd<NsItemPreset>> {
        let source = self.sources.get(loot.table)?.get(loot.entry)?;
        let has_rolled_id = |it: &&Gd<super::NsRarity>| {
            loot.preset.rarity.as_deref() == Some(&it.bind().get_resolved_id().to_string())
        };
        let mut copy = source.preset.as_ref()?.bind().copy();
        {
            let mut copy = copy.bind_mut();
            if let Some(rarity) = source.rarities.iter().find(has_rolled_id) {
                copy.rarity = Some(rarity.clone());
            }
            copy.quantity = loot.preset.quantity as i64;
            copy.wear = loot.preset.wear;
            copy.level = loot.preset.affixes.level;
            copy.seed = loot.preset.seed.map_or(-1, |seed| seed as i64);
        }
        Some(copy)
    }
}

fn without_entries(resource: &Gd<NsLootTable>, is_first: bool) -> Result<LootTable, LootError> {
    let name = match (resource.get_name(), resource.get_path()) {
        (name, path) if !name.is_empty() && (path.is_empty() || path.contains("::")) => {
            format!("the table \"{name}\"")
        }
        (_, path) if !path.is_empty() => path.to_string(),
        _ if is_first => "the table".to_owned(),
        _ => "an inner table".to_owned(),
    };
    let resource = resource.bind();
    Ok(LootTable {
        mode: match resource.mode {
            NsLootTable::PICK_ONE => LootMode::PickOne,
            NsLootTable::EACH => LootMode::Each,
            other => return Err(LootError::Mode(name, other)),
        },
        name,
        entries: Vec::new(),
        rolls: resource.min_rolls..=resource.max_rolls,
    })
}
