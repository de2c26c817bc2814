//! Most saves hold only plain items on the root's grids. No rule reaches those, so they need no draft.

use super::definitions::KnownDefinitions;
use crate::commit::Inventory;
use crate::item::{Catalog, Item, ItemId, Quantity, SavedItem};
use crate::tree::Slots;

/// The items at their saved places, which the tree has yet to agree to. `None` if any needs a rule.
pub(super) fn plain_items(
    inventory: &Inventory,
    slots: Slots,
    entries: &[SavedItem],
    catalog: &dyn Catalog,
) -> Option<Vec<Item>> {
    let (width, height) = (slots.size().width().into(), slots.size().height().into());
    // The tree would find this out too, but only after all the work.
    let is_outside =
        |it: &SavedItem| it.grid == 0 && it.at.is_some_and(|(x, y)| x >= width || y >= height);
    let is_loose = |it: &SavedItem| {
        it.parent == 0 && it.slot.is_none() && it.rounds.is_empty() && !is_outside(it)
    };
    let mut uids: Vec<_> = entries.iter().filter_map(|it| it.uid).collect();
    uids.sort_unstable();
    if !entries.iter().all(is_loose) || !uids.is_sorted_by(|a, b| a < b) {
        return None;
    }
    let (mut known, mut items) = (
        KnownDefinitions::new(catalog),
        Vec::with_capacity(entries.len()),
    );
    for entry in entries {
        let stack = known.stack_of(entry)?;
        let rules = &stack.definition;
        if rules.abilities.is_some() || stack.quantity > rules.max_stack {
            return None;
        }
        items.push(Item {
            id: ItemId::UNBORN,
            uid: entry.uid.filter(|_| rules.max_stack == Quantity::ONE),
            location: slots.normalize(&entry.location(ItemId::ROOT)?),
            stack,
        });
    }
    items.iter_mut().for_each(|item| inventory.give_id(item));
    Some(items)
}
