//! Fills an inventory from a loot table.

use godot::prelude::*;
use ns_backpack_core::{Inventory, Loot, Preset, Refusal, transaction};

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
        let rest = inventory.note(place_loot(&inventory, &loot, Inventory::add_preset));
        let rest = rest.unwrap_or(loot);
        rest.iter().filter_map(|it| reading.preset_of(it)).collect()
    }
}

/// Makes as much of each as `add` takes, in one change, and gives the rest.
pub fn place_loot(
    inventory: &Inventory,
    loot: &[Loot],
    add: fn(&Inventory, &Preset, u64) -> Result<(), Refusal>,
) -> Result<Vec<Loot>, Refusal> {
    // A roll has given a seed to each preset that needs one.
    let add = |preset: &Preset, units| add(inventory, &preset.with_quantity(units), 0);
    let place = |loot: &Loot| {
        let preset = &loot.preset;
        add(preset, preset.quantity).err()?;
        let units = most_under(preset.quantity, |units| {
            would_succeed(|| add(preset, units))
        });
        let placed = add(preset, units).map_or(0, |()| units);
        let mut rest = loot.clone();
        rest.preset.quantity -= placed;
        // With the same seed, the rest would repeat the affixes of those that were placed.
        rest.preset.seed = preset.seed.map(|seed| seed ^ placed);
        Some(rest)
    };
    inventory.check_writable()?;
    transaction(|| Ok(loot.iter().filter_map(place).collect()))
}

fn would_succeed(change: impl FnOnce() -> Result<(), Refusal>) -> bool {
    let mut has_succeeded = false;
    let _undone = transaction(|| {
        has_succeeded = change().is_ok();
        Err::<(), _>(Refusal::Invalid)
    });
    has_succeeded
}

/// The largest number under `limit` that fits, or 0.
fn most_under(limit: u64, fits: impl Fn(u64) -> bool) -> u64 {
    let (mut fitting, mut too_many) = (0, limit);
    while fitting + 1 < too_many {
        // A full inventory is found out by the first try.
        let next = fitting.midpoint(too_many).min(2 * fitting + 1);
        match fits(next) {
            true => fitting = next,
            false => too_many = next,
        }
    }
    fitting
}
