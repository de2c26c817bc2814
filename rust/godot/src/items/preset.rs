//! Says what to make.

use std::collections::hash_map::Entry;

use godot::prelude::*;
use ns_backpack_core::{DataError, Preset, limits};
use rustc_hash::{FxHashMap, FxHashSet};

use super::stats::NsStatRange;
use super::{ItemDefinition, NsAffix, NsRarity, affix_roll, catalog, compiled, edits};
use crate::convert::{ExportedArray, ExportedDictionary, data_from_godot, to_name};

/// The text continues "The preset cannot be used: …".
#[derive(Debug, thiserror::Error)]
pub enum PresetError {
    #[error("it or one of its contents has no definition")]
    NoDefinition,
    #[error("the item {0} cannot be used")]
    BadDefinition(String),
    #[error("the quantity of {0} is {1}, but must be 1 or more")]
    Quantity(String, i64),
    #[error("the wear of {0} is {1}, but must be 0 or more, and under 1")]
    Wear(String, f64),
    #[error("the data of {0}: {1}")]
    BadData(String, DataError),
    #[error("the rarity or an affix of {0} has no id")]
    NoId(String),
    #[error("it contains itself")]
    ContainsItself,
    #[error("its contents are more than {} levels deep", limits::NESTING)]
    TooDeep,
    #[error("it has more than {} contents", limits::ITEMS)]
    TooLarge,
}

super::resource! {
    /// Says what to make: an item with its parts, rounds and contents.
    ///
    /// A scoped, loaded rifle is one preset. Give it to `NsInventory.add_preset()`, to a start item
    /// or to a spawner.
    NsItemPreset {
        /// The kind of item.
        #[export]
        definition: Option<Gd<ItemDefinition>> => get_definition, set_definition,
        /// How many. Each gets the contents, and each that does not stack rolls its own affixes.
        #[export(range = (1.0, 999.0, 1.0, or_greater))]
        #[init(val = 1)]
        quantity: i64 => get_quantity, set_quantity,
        /// The item's own values.
        #[export]
        data: ExportedDictionary<Variant, Variant> => get_data, set_data,
        /// The named slot that it goes to: a mount of the preset that contains it, or else an
        /// equipment slot of the inventory.
        #[export]
        slot: StringName => get_slot, set_slot,
        /// What is in it. Those with a `slot` are mounted, a gun's magazine and ammunition are
        /// loaded, and the rest is packed.
        #[export]
        contents: ExportedArray<Option<Gd<NsItemPreset>>> => get_contents, set_contents,
        /// Its rarity, which says how many affixes are picked.
        #[export_group(name = "Affixes and wear")]
        #[export]
        rarity: Option<Gd<NsRarity>> => get_rarity, set_rarity,
        /// What the rarity picks from; every known affix if this is empty. Without a rarity, the
        /// item gets each of these that it can have.
        #[export]
        affixes: ExportedArray<Option<Gd<NsAffix>>> => get_affixes, set_affixes,
        /// The rarity picks no affix of a higher level.
        #[export(range = (0.0, 100.0, 1.0, or_greater))]
        level: i64 => get_level, set_level,
        /// If 0 or more, it rolls the same affixes every time that it is made. A loot table sets this.
        #[export(range = (-1.0, 1000.0, 1.0, or_greater))]
        #[init(val = -1)]
        seed: i64 => get_seed, set_seed,
        /// The share of its durability that is gone, from 0 to just under 1.
        #[export(range = (0.0, 0.999, 0.001))]
        wear: f64 => get_wear, set_wear,
    }
}

impl NsItemPreset {
    pub fn to_core(this: &Gd<Self>) -> Result<Preset, PresetError> {
        PresetReader::default().read(this)
    }

    /// What a preset of one such item would be.
    pub(super) fn one_of(item: &Gd<ItemDefinition>) -> Result<Preset, PresetError> {
        let unusable = || PresetError::BadDefinition(item.bind().describe());
        Ok(Preset::new(&compiled(item).ok_or_else(unusable)?, 1))
    }

    /// The definitions in it at any depth, even if it cannot be used.
    pub fn definitions(this: &Gd<Self>) -> Vec<Gd<ItemDefinition>> {
        let presets = Self::with_contents(this).into_iter();
        presets
            .filter_map(|it| it.bind().definition.clone())
            .collect()
    }

    /// It and the presets in it at any depth, each once.
    pub fn with_contents(this: &Gd<Self>) -> Vec<Gd<Self>> {
        let (mut found, mut waiting) = (Vec::new(), vec![this.clone()]);
        let mut seen = FxHashSet::default();
        while let Some(preset) = waiting.pop() {
            if seen.insert(preset.instance_id()) {
                waiting.extend(preset.bind().contents.values());
                found.push(preset);
            }
        }
        found
    }

    /// A new preset that can be changed without changing this one. The presets in it are shared.
    pub(super) fn copy(&self) -> Gd<Self> {
        Gd::from_init_fn(|base| Self {
            definition: self.definition.clone(),
            quantity: self.quantity,
            data: ExportedDictionary(self.data.0.duplicate_deep()),
            slot: self.slot.clone(),
            contents: ExportedArray(self.contents.0.duplicate_shallow()),
            rarity: self.rarity.clone(),
            affixes: ExportedArray(self.affixes.0.duplicate_shallow()),
            level: self.level,
            seed: self.seed,
            wear: self.wear,
            base,
        })
    }

    /// Watches every resource that [`to_core`](Self::to_core) reads, and gives their ids. A
    /// definition's rules are fixed, so it needs no watching.
    pub(super) fn watch(this: &Gd<Self>) -> Vec<InstanceId> {
        let mut parts = Vec::new();
        for preset in Self::with_contents(this) {
            parts.push(edits::watch(&preset));
            let preset = preset.bind();
            parts.extend(preset.rarity.as_ref().map(edits::watch));
            let mut affixes: Vec<Gd<NsAffix>> = preset.affixes.values().collect();
            if affixes.is_empty() && preset.rarity.is_some() {
                affixes = catalog::all();
            }
            for affix in affixes {
                parts.push(edits::watch(&affix));
                let affix = affix.bind();
                parts.extend(affix.filter.as_ref().map(edits::watch));
                let ranges = affix.modifiers.values::<Gd<NsStatRange>>();
                parts.extend(ranges.map(|it| edits::watch(&it)));
            }
        }
        parts
    }

    /// All but its contents.
    fn outer(this: &Gd<Self>) -> Result<Preset, PresetError> {
        let resource = this.bind().definition.clone();
        let resource = resource.ok_or(PresetError::NoDefinition)?;
        let name = || resource.bind().describe();
        // This may run a fragment's script, so the preset is not bound yet.
        let definition = compiled(&resource).ok_or_else(|| PresetError::BadDefinition(name()))?;

        let this = this.bind();
        let quantity = u64::try_from(this.quantity).ok().filter(|it| *it > 0);
        let quantity = quantity.ok_or_else(|| PresetError::Quantity(name(), this.quantity))?;
        if !(0.0..1.0).contains(&this.wear) {
            return Err(PresetError::Wear(name(), this.wear));
        }
        let data = data_from_godot(&this.data.0)
            .and_then(|data| definition.check_data(&data).map(|()| data))
            .map_err(|error| PresetError::BadData(name(), error))?;
        let affixes: Vec<Gd<NsAffix>> = this.affixes.values().collect();
        let rarity_id = this.rarity.iter().map(|it| it.bind().get_resolved_id());
        let affix_ids = affixes.iter().map(|it| it.bind().get_resolved_id());
        if rarity_id.chain(affix_ids).any(|id| id.is_empty()) {
            return Err(PresetError::NoId(name()));
        }
        Ok(Preset {
            data,
            slot: (!this.slot.is_empty()).then(|| to_name(&this.slot)),
            rarity: this.rarity.as_ref().and_then(NsRarity::use_id),
            affixes: affix_roll(this.rarity.as_ref(), &affixes, this.level),
            wear: this.wear,
            seed: this.seed.try_into().ok(),
            ..Preset::new(&definition, quantity)
        })
    }
}

#[derive(Default)]
struct PresetReader {
    ancestors: Vec<InstanceId>,
    /// A few presets that each list the next one twice come to billions.
    count: usize,
    /// Each preset that has been read, without its contents.
    known: FxHashMap<InstanceId, Preset>,
}

impl PresetReader {
    fn read(&mut self, resource: &Gd<NsItemPreset>) -> Result<Preset, PresetError> {
        self.count += 1;
        if self.ancestors.contains(&resource.instance_id()) {
            return Err(PresetError::ContainsItself);
        } else if self.ancestors.len() >= limits::NESTING {
            return Err(PresetError::TooDeep);
        } else if self.count > limits::ITEMS {
            return Err(PresetError::TooLarge);
        }
        let mut preset = match self.known.entry(resource.instance_id()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => new.insert(NsItemPreset::outer(resource)?).clone(),
        };
        let contents = resource.bind().contents.entries();
        self.ancestors.push(resource.instance_id());
        for inner in contents {
            let inner = inner.ok_or(PresetError::NoDefinition)?;
            preset.contents.push(self.read(&inner)?);
        }
        self.ancestors.pop();
        Ok(preset)
    }
}
