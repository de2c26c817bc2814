//! Tries presets out, by the rules that will make them.

use super::Flaw;
use crate::commit::Inventory;
use crate::limits;
use crate::refusal::Refusal;
use crate::rules::Preset;
use crate::tree::Slots;

/// A scratch inventory with just what `preset` makes.
pub(super) fn make_alone(preset: &Preset) -> Result<Inventory, Refusal> {
    let stack = match preset.contents.is_empty() {
        true => preset.definition.max_stack.units(),
        false => 1,
    };
    let stacks = preset.quantity.div_ceil(stack);
    let slots = Slots::list(stacks.min(limits::GRID_CELLS.into()) as i64);
    let inventory = Inventory::new(slots.or(Err(Refusal::TooManyItems))?);
    let loose = Preset {
        slot: None,
        ..preset.clone()
    };
    inventory.add_preset(&loose, 0).map(|()| inventory)
}

/// The first part, round or content of a preset that does not go where it says. A game's own hooks
/// are not asked.
pub fn find_misfit(preset: &Preset) -> Option<Flaw> {
    let refusal_of = |contents: &[Preset]| {
        let one = Preset {
            contents: contents.to_vec(),
            ..preset.with_quantity(1)
        };
        make_alone(&one).err()
    };
    preset.contents.first()?;
    refusal_of(&preset.contents)?;
    preset.contents.iter().find_map(find_misfit).or_else(|| {
        // In the order in which they are put in: rounds need their magazine.
        let mut contents = preset.contents.clone();
        contents.sort_by_key(|it| (it.slot.is_none(), it.definition.ammo_caliber.is_some()));
        let counts = Vec::from_iter(1..=contents.len());
        let fitting = counts.partition_point(|count| refusal_of(&contents[..*count]).is_none());
        Some(Flaw::Misfit {
            part: contents.get(fitting)?.definition.id.clone(),
            host: preset.definition.id.clone(),
            refusal: refusal_of(&contents[..=fitting])?,
        })
    })
}
