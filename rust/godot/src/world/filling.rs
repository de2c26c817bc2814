//! Makes the one item of an empty world item.

use godot::prelude::*;
use ns_backpack_core::{Definition, Inventory, Refusal};

use crate::convert::{Arg, to_seed};
use crate::inventory::NodeHost;
use crate::items::{ItemArg, ItemDefinition, NsItemPreset, catalog};
use crate::report::Report;

/// What a level's author chose.
pub enum PlacedItem {
    Stack(Option<Gd<ItemDefinition>>, i64),
    Preset(Gd<NsItemPreset>),
}

impl PlacedItem {
    /// Puts it in, unless the game has said what lies there.
    pub fn add_if_new(self, inventory: &Inventory) {
        match &self {
            Self::Stack(None, _) => return,
            Self::Stack(Some(item), _) => catalog::note_item(item),
            Self::Preset(preset) => NsItemPreset::definitions(preset)
                .iter()
                .for_each(catalog::note_item),
        }
        if NodeHost::claim_start_items(inventory) {
            self.add_again(inventory);
        }
    }

    pub fn add_again(self, inventory: &Inventory) {
        inventory.done(match self {
            Self::Stack(item, quantity) => {
                put(inventory, &ItemArg::of(item.as_ref()), quantity, inventory)
            }
            Self::Preset(preset) => put_preset(inventory, &Arg(Some(preset)), -1, inventory),
        });
    }
}

/// Makes one stack, and tells `maker` of a quantity that is not one.
pub fn put(
    inventory: &Inventory,
    item: &ItemArg,
    quantity: i64,
    maker: &impl Report,
) -> Result<(), Refusal> {
    check_one_stack(item.compiled().ok_or(Refusal::Invalid)?, quantity, maker)?;
    inventory.place(item.stack(quantity)?, 0, Default::default())
}

/// As [`put`], for a preset. The ground has no slot for it to name.
pub fn put_preset(
    inventory: &Inventory,
    preset: &Arg<NsItemPreset>,
    seed: i64,
    maker: &impl Report,
) -> Result<(), Refusal> {
    let mut preset = preset.preset()?;
    preset.slot = None;
    check_one_stack(&preset.definition, preset.quantity as i64, maker)?;
    inventory.add_preset(&preset, to_seed(seed))
}

fn check_one_stack(item: &Definition, quantity: i64, maker: &impl Report) -> Result<(), Refusal> {
    let most = item.max_stack.units() as i64;
    if (1..=most).contains(&quantity) {
        return Ok(());
    }
    maker.warning(format!(
        "a world item holds one stack at most: from 1 to its max_stack of {most}, not {quantity}."
    ));
    Err(Refusal::Invalid)
}
