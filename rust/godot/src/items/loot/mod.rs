//! Loot tables as resources.

mod entry;
mod reading;

use godot::prelude::*;
use ns_backpack_core::Data;
use rustc_hash::FxHashSet;

use self::entry::NsLootEntry;
use self::reading::LootReading;
use super::{NsItemPreset, NsRarity, catalog, resource_of};
use crate::convert::{DictionaryArg, ExportedArray, data_from_godot, from_lines};

super::resource! {
    /// Says what a chest or an enemy may give, and how likely each thing is.
    ///
    /// Set it as a backpack's `loot_table`, give it to `NsInventory.add_loot()`, or call `roll()`.
    /// A table that cannot be rolled logs an error and gives nothing.
    NsLootTable {
        /// Its lines.
        #[export]
        entries: ExportedArray<Option<Gd<NsLootEntry>>> => get_entries, set_entries,
        /// What one roll takes: `PICK_ONE` or `EACH`.
        #[export(enum = (PickOne = 0, Each = 1))]
        mode: i64 => get_mode, set_mode,
        /// It is rolled at least this many times.
        #[export(range = (0.0, 100.0, 1.0, or_greater))]
        #[init(val = 1)]
        min_rolls: i64 => get_min_rolls, set_min_rolls,
        /// And at most this many. Each number from the one to the other is as likely.
        #[export(range = (0.0, 100.0, 1.0, or_greater))]
        #[init(val = 1)]
        max_rolls: i64 => get_max_rolls, set_max_rolls,
    }
}

#[godot_api(secondary)]
impl NsLootTable {
    /// A roll takes one entry, by weight.
    #[constant]
    const PICK_ONE: i64 = 0;
    /// A roll takes every entry, each with its own `chance`.
    #[constant]
    const EACH: i64 = 1;

    /// New presets for `NsInventory.add_preset()` or a spawner. The same `seed` and `context` give
    /// the same items on every platform, down to their affixes. Pass `randi()` for a random roll.
    #[func(gd_self)]
    fn roll(
        this: Gd<Self>,
        seed: i64,
        #[opt(default = DictionaryArg::empty())] context: DictionaryArg,
    ) -> Array<Gd<NsItemPreset>> {
        let Some((reading, context)) = Self::checked(&this, &context.0) else {
            return Array::new();
        };
        let loot = reading.tables.roll(seed as u64, &context);
        loot.iter().filter_map(|it| reading.preset_of(it)).collect()
    }

    /// The mean quantity that a roll gives of each `ItemDefinition`, with what is inside its presets.
    /// It is worked out exactly, and not sampled.
    #[func(gd_self)]
    fn get_expected(
        this: Gd<Self>,
        #[opt(default = DictionaryArg::empty())] context: DictionaryArg,
    ) -> VarDictionary {
        let mut expected = VarDictionary::new();
        if let Some((reading, context)) = Self::checked(&this, &context.0) {
            for (definition, mean) in reading.tables.expected(&context) {
                expected.set(&resource_of(&definition).to_variant(), mean);
            }
        }
        expected
    }

    /// Why it cannot be rolled, in one line. Empty if it can.
    #[func(gd_self)]
    fn get_problems(this: Gd<Self>) -> PackedStringArray {
        from_lines(Self::problems(&this))
    }
}

impl NsLootTable {
    /// The table and the context for a roll. `None`, with an error, if either has a mistake.
    pub fn checked(this: &Gd<Self>, context: &AnyDictionary) -> Option<(LootReading, Data)> {
        let reading = LootReading::of(this)
            .inspect_err(|error| godot_error!("An NsLootTable cannot be rolled: {error}."));
        let reading = reading.ok()?;
        let context = data_from_godot(context).inspect_err(|error| {
            godot_error!("The context of a loot roll cannot be used: {error}.")
        });
        Some((reading, context.ok()?))
    }

    pub fn problems(this: &Gd<Self>) -> Vec<String> {
        Vec::from_iter(LootReading::of(this).err().map(|it| it.to_string()))
    }

    /// Makes known to the catalogue all that it can give, so that peers and saves find it.
    pub fn note_in_catalog(this: &Gd<Self>) {
        let (mut waiting, mut seen) = (vec![this.clone()], FxHashSet::default());
        while let Some(table) = waiting.pop() {
            if !seen.insert(table.instance_id()) {
                continue;
            }
            for entry in table.bind().entries.values::<Gd<NsLootEntry>>() {
                let entry = entry.bind();
                waiting.extend(entry.table.clone());
                entry.preset.iter().for_each(catalog::note_preset);
                for (rarity, _) in entry.weighted_rarities().unwrap_or_default() {
                    NsRarity::use_id(&rarity);
                }
            }
        }
    }
}
