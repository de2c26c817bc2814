//! The tree calls that take a filter or a preset, or move many items.

use godot::prelude::*;
use ns_backpack_core::{Filter, Preset, Refusal, find_misfit};

use super::{NsInventory, NsItem};
use crate::convert::{Arg, to_seed, to_units};
use crate::items::{NsItemFilter, NsItemPreset};
use crate::report::Report;

#[godot_api(secondary)]
impl NsInventory {
    /// The stacks that match and that `count()` would count, the outermost first.
    #[func(gd_self)]
    fn find_where(this: Gd<Self>, filter: Arg<NsItemFilter>) -> Array<Gd<NsItem>> {
        let inventory = Self::core(&this);
        let find = |filter| NsItem::list(&inventory, inventory.tree().find_where(&filter));
        filter.filter().map(find).unwrap_or_default()
    }

    /// The units of `find_where()`.
    #[func(gd_self)]
    fn count_where(this: Gd<Self>, filter: Arg<NsItemFilter>) -> i64 {
        let inventory = Self::core(&this);
        filter
            .filter()
            .map_or(0, |filter| inventory.tree().count_where(&filter) as i64)
    }

    /// Destroys that many of what `count_where()` counts, or none if there are too few. Plain items go
    /// before those with data or affixes, stale ones before fresh ones, and pinned ones last.
    #[func(gd_self)]
    fn consume_where(this: Gd<Self>, filter: Arg<NsItemFilter>, quantity: i64) -> bool {
        let inventory = Self::core(&this);
        let consume = |filter| inventory.consume_where(&filter, to_units(quantity));
        inventory.done(filter.filter().and_then(consume))
    }

    /// Makes all of a preset or nothing, and places it as `add()` would. The same `seed` rolls the
    /// same affixes, and a negative one is random.
    #[func(gd_self)]
    fn add_preset(
        this: Gd<Self>,
        preset: Arg<NsItemPreset>,
        #[opt(default = -1)] seed: i64,
    ) -> i64 {
        let inventory = Self::core(&this);
        let add = |preset| {
            let added = inventory.add_preset(&preset, to_seed(seed));
            let is_mistake = added == Err(Refusal::Invalid);
            if let Some(misfit) = is_mistake.then(|| find_misfit(&preset)).flatten() {
                inventory.error(misfit);
            }
            added
        };
        inventory.code(preset.preset().and_then(add))
    }

    /// Moves all that fits and is not pinned to where `add()` would put it. With `only_matching` it
    /// moves only loose items of the kinds that `target` has. Returns how many units moved, without
    /// those that went along inside others.
    #[func(gd_self)]
    fn transfer_all(
        this: Gd<Self>,
        target: Arg<Self>,
        #[opt(default = false)] only_matching: bool,
    ) -> i64 {
        let source = Self::core(&this);
        let transfer = |target| source.transfer_all(&target, only_matching);
        source.note(target.core().and_then(transfer)).unwrap_or(0) as i64
    }

    /// Moves the containers that are `kept_on_death` to the next body, all or none. Each takes its old
    /// place if that is free. No veto or weight limit stops them.
    #[func(gd_self)]
    fn transfer_kept(this: Gd<Self>, target: Arg<Self>) -> i64 {
        let source = Self::core(&this);
        source.code(
            target
                .core()
                .and_then(|target| source.transfer_kept(&target)),
        )
    }
}

impl Arg<NsItemFilter> {
    /// `Invalid` for null, and with an error for a filter that has a mistake.
    pub fn filter(&self) -> Result<Filter, Refusal> {
        let filter = self.0.as_ref().ok_or(Refusal::Invalid)?.bind().to_core();
        filter.map_err(|error| refuse("NsItemFilter", &error))
    }
}

impl Arg<NsItemPreset> {
    /// `Invalid` for null, and with an error for a preset that has a mistake.
    pub fn preset(&self) -> Result<Preset, Refusal> {
        let preset = NsItemPreset::to_core(self.0.as_ref().ok_or(Refusal::Invalid)?);
        preset.map_err(|error| refuse("NsItemPreset", &error))
    }
}

fn refuse(class: &str, error: &dyn std::error::Error) -> Refusal {
    godot_error!("An {class} cannot be used: {error}.");
    Refusal::Invalid
}
