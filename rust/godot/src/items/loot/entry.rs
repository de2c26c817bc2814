//! One line of a loot table.

use godot::prelude::*;
use ns_backpack_core::{Condition, DataError, LootEntry, LootRarity, Prize};

use super::NsLootTable;
use crate::convert::{ExportedDictionary, data_from_godot};
use crate::items::filter::named_values;
use crate::items::preset::PresetError;
use crate::items::{NsAffix, NsItemPreset, NsRarity, affix_roll, resource};

/// The text continues "entry 2 of the table …".
#[derive(Debug, thiserror::Error)]
pub enum LootEntryError {
    #[error("is empty")]
    Empty,
    #[error("has both a preset and a table")]
    TwoPrizes,
    #[error("has a preset that cannot be used: {0}")]
    Preset(#[from] PresetError),
    #[error("has values in equals that cannot be used: {0}")]
    Equals(#[from] DataError),
    #[error("has a rarity that is empty or has no id")]
    Rarity,
    #[error("has rarities or wear, but no preset to give them to")]
    NoPreset,
}

resource! {
    /// One line of an `NsLootTable`: a preset, another table, or with neither a chance of nothing.
    ///
    /// An entry that fails one of its conditions leaves the table before the weights are compared.
    NsLootEntry {
        /// What it gives.
        #[export]
        preset: Option<Gd<NsItemPreset>> => get_preset, set_preset,
        /// The table that it rolls, in place of a preset.
        #[export]
        table: Option<Gd<NsLootTable>> => get_table, set_table,
        /// Its chance to be picked, beside the other entries. A table in mode `EACH` ignores it.
        #[export(range = (0.0, 100.0, 0.001, or_greater))]
        #[init(val = 1.0)]
        weight: f64 => get_weight, set_weight,
        /// The chance that it gives anything once it is picked, from 0 to 1.
        #[export(range = (0.0, 1.0, 0.0001))]
        #[init(val = 1.0)]
        chance: f64 => get_chance, set_chance,
        /// It gives its preset, or rolls its table, at least this many times.
        #[export(range = (0.0, 999.0, 1.0, or_greater))]
        #[init(val = 1)]
        min_quantity: i64 => get_min_quantity, set_min_quantity,
        /// And at most this many. Each number from the one to the other is as likely.
        #[export(range = (0.0, 999.0, 1.0, or_greater))]
        #[init(val = 1)]
        max_quantity: i64 => get_max_quantity, set_max_quantity,
        /// The context's numbers must be these or more, such as `{"level": 5}`. A number that the
        /// context lacks counts as 0.
        #[export_group(name = "Conditions")]
        #[export]
        at_least: ExportedDictionary<StringName, f64> => get_at_least, set_at_least,
        /// The context's numbers must be these or less.
        #[export]
        at_most: ExportedDictionary<StringName, f64> => get_at_most, set_at_most,
        /// The context must have these values, such as `{"biome": "desert"}`.
        #[export]
        equals: ExportedDictionary<Variant, Variant> => get_equals, set_equals,
        /// What each point of one of the context's numbers adds to `weight`, such as `{"luck": 0.5}`.
        #[export]
        weight_per: ExportedDictionary<StringName, f64> => get_weight_per, set_weight_per,
        /// One of these is picked by its weight, in place of the preset's rarity. It picks from the
        /// preset's `affixes`, or from all known affixes if that has none, up to the preset's
        /// `level`.
        #[export_group(name = "Rarity and wear")]
        #[export]
        rarities: ExportedDictionary<Option<Gd<NsRarity>>, f64> => get_rarities, set_rarities,
        /// The least share of its durability that is gone.
        #[export(range = (0.0, 0.999, 0.001))]
        min_wear: f64 => get_min_wear, set_min_wear,
        /// The largest share that is gone, under 1. At 0 the item has the preset's `wear`.
        #[export(range = (0.0, 0.999, 0.001))]
        max_wear: f64 => get_max_wear, set_max_wear,
    }
}

/// The resources that an entry's loot is made from.
pub(super) struct LootSource {
    pub preset: Option<Gd<NsItemPreset>>,
    pub rarities: Vec<Gd<NsRarity>>,
}

impl NsLootEntry {
    /// `number_of` gives the position of the table that it names.
    pub(super) fn to_core(
        this: &Gd<Self>,
        number_of: impl FnOnce(Gd<NsLootTable>) -> usize,
    ) -> Result<(LootEntry, LootSource), LootEntryError> {
        let (preset, table) = (this.bind().preset.clone(), this.bind().table.clone());
        let weighted = this.bind().weighted_rarities()?;
        let rarities: Vec<_> = weighted.iter().map(|(it, _)| it.clone()).collect();
        // Reading a preset may run a fragment's script, so the entry is not bound yet.
        let prize = match (&preset, table) {
            (Some(_), Some(_)) => return Err(LootEntryError::TwoPrizes),
            (Some(preset), None) => prize_of(preset, &rarities)?,
            _ if !rarities.is_empty() || this.bind().max_wear != 0.0 => {
                return Err(LootEntryError::NoPreset);
            }
            (None, Some(table)) => Prize::Table(number_of(table)),
            (None, None) => Prize::Nothing,
        };
        let to_core = |(rarity, weight): &(Gd<NsRarity>, f64)| {
            Ok::<_, LootEntryError>(LootRarity {
                rarity: NsRarity::use_id(rarity).ok_or(LootEntryError::Rarity)?,
                affixes: rarity.bind().affix_count.try_into().unwrap_or(0),
                weight: *weight,
            })
        };
        let this = this.bind();
        let entry = LootEntry {
            prize,
            weight: this.weight,
            chance: this.chance,
            quantity: this.min_quantity..=this.max_quantity,
            condition: Condition {
                equal: data_from_godot(&this.equals.0)?,
                at_least: named_values(&this.at_least.0),
                at_most: named_values(&this.at_most.0),
                weight_per: named_values(&this.weight_per.0),
            },
            rarities: weighted.iter().map(to_core).collect::<Result<_, _>>()?,
            wear: this.min_wear..=this.max_wear,
        };
        Ok((entry, LootSource { preset, rarities }))
    }

    /// In the order of their ids, since a file does not keep the order of a dictionary.
    pub(super) fn weighted_rarities(&self) -> Result<Vec<(Gd<NsRarity>, f64)>, LootEntryError> {
        let dictionary: &AnyDictionary = &self.rarities.0;
        let read = |(rarity, weight): (Variant, Variant)| {
            let rarity: Gd<NsRarity> = rarity.try_to().ok()?;
            let id = rarity.bind().get_resolved_id().to_string();
            (!id.is_empty()).then_some((id, rarity, weight.try_to_relaxed().ok()?))
        };
        let rarities: Option<Vec<_>> = dictionary.iter_shared().map(read).collect();
        let mut rarities = rarities.ok_or(LootEntryError::Rarity)?;
        rarities.sort_by(|(first, ..), (second, ..)| first.cmp(second));
        let without_id = |(_, rarity, weight)| (rarity, weight);
        Ok(rarities.into_iter().map(without_id).collect())
    }
}

/// With `rarities`, the preset gets the pool that the richest of them picks from.
fn prize_of(resource: &Gd<NsItemPreset>, rarities: &[Gd<NsRarity>]) -> Result<Prize, PresetError> {
    let mut preset = NsItemPreset::to_core(resource)?;
    if let Some(richest) = rarities.iter().max_by_key(|it| it.bind().affix_count) {
        let resource = resource.bind();
        let affixes: Vec<Gd<NsAffix>> = resource.affixes.values().collect();
        preset.affixes = affix_roll(Some(richest), &affixes, resource.level);
    }
    Ok(Prize::Items(Box::new(preset)))
}
