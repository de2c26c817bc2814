//! Fills an inventory from a loot table.

use godot::prelude::*;

use super::NsInventory;
use crate::convert::{Arg, DictionaryArg, to_seed};
use crate::items::{NsItemPreset, NsLootTable};
use crate::report::Report;

#[godot_api(secondary)]
impl NsInventory {
    /// Rolls a table, and places what fits as `add()` would, in one change. Returns the rest, which
    /// a spawner can drop. The same `seed` gives the same items as `NsLootTable.roll()`, and a
    /// negative one is random.
    #[func(gd_self)]
    fn add_loot(
        this: Gd<Self>,
        table: Arg<NsLootTable>,
        #[opt(default = -1)] seed: i64,
        #[opt(default = DictionaryArg::empty())] context: DictionaryArg,
    ) -> Array<Gd<NsItemPreset>> {
        let inventory = Self::core(&this);
        let checked = (table.0.as_ref()).and_then(|it| NsLootTable::checked(it, &context.0));
        let Some((reading, context)) = checked else {
            return Array::new();
        };
        table.0.iter().for_each(NsLootTable::note_in_catalog);
        let loot = reading.tables.roll(to_seed(seed), &context);
        let rest = inventory.note(inventory.add_loot(&loot));
        let rest = rest.unwrap_or(loot);
        rest.iter().filter_map(|it| reading.preset_of(it)).collect()
    }
}
