//! Puts rolled loot into an inventory, as far as it fits.

use super::Loot;
use crate::commit::{self, Inventory};
use crate::economy::recipe::most_times;
use crate::refusal::Refusal;
use crate::rules::Preset;

impl Inventory {
    /// Makes as much of each as [`add_preset`](Self::add_preset) finds room for, in one change.
    /// Gives the rest.
    pub fn add_loot(&self, loot: &[Loot]) -> Result<Vec<Loot>, Refusal> {
        self.place_loot(loot, Self::add_preset)
    }

    /// As [`add_loot`](Self::add_loot), but placed as by [`stock`](Self::stock).
    pub fn stock_loot(&self, loot: &[Loot]) -> Result<Vec<Loot>, Refusal> {
        self.place_loot(loot, Self::stock_preset)
    }

    fn place_loot(
        &self,
        loot: &[Loot],
        add: fn(&Self, &Preset, u64) -> Result<(), Refusal>,
    ) -> Result<Vec<Loot>, Refusal> {
        let place = |loot: &Loot| {
            let preset = &loot.preset;
            // A roll has given a seed to each preset that needs one.
            let add = |units| add(self, &preset.with_quantity(units), 0);
            add(preset.quantity).err()?;
            let units = most_times(|units| {
                units < preset.quantity && commit::rehearse(|| add(units)).is_ok()
            });
            let placed = add(units).map_or(0, |()| units);
            let mut rest = loot.clone();
            rest.preset.quantity -= placed;
            // With the same seed, the rest would repeat the affixes of those that were placed.
            rest.preset.seed = preset.seed.map(|seed| seed ^ placed);
            Some(rest)
        };
        self.change(|| Ok(loot.iter().filter_map(place).collect()))
    }
}
