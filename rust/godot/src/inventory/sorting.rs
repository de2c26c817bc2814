//! Sorting, by the names that this peer's player reads.

use godot::classes::TextServerManager;
use godot::prelude::*;
use ns_backpack_core::request::Sort;
use ns_backpack_core::{Inventory, Item, ItemId, Refusal, SortMode, SortOptions};

use super::NsInventory;
use crate::convert::to_id;
use crate::items::display_name;
use crate::report::Report;

#[godot_api(secondary)]
impl NsInventory {
    /// Lays out the grids of a container, or with 0 those of the root, by a `SORT_BY_` constant. Items
    /// that are pinned or may not leave keep their places. If the order does not fit, nothing moves.
    #[func(gd_self)]
    fn sort(this: Gd<Self>, parent_id: i64, mode: i64) -> i64 {
        Self::sort_with(this, parent_id, mode, false, 0, 0)
    }

    /// As `sort()`. With `merge`, like stacks are joined first. At the root it can keep to
    /// `slot_count` numbered slots from `first_slot` on, where 0 means all the rest.
    #[func(gd_self)]
    fn sort_with(
        this: Gd<Self>,
        parent_id: i64,
        mode: i64,
        #[opt(default = true)] merge: bool,
        #[opt(default = 0)] first_slot: i64,
        #[opt(default = 0)] slot_count: i64,
    ) -> i64 {
        let inventory = Self::core(&this);
        let sort = plan_sort(
            inventory.clone(),
            parent_id,
            mode,
            merge,
            (first_slot, slot_count),
        );
        inventory.code(sort.and_then(|it| inventory.sort_with(it.parent, it.mode, &it.options)))
    }
}

/// A script's arguments as a request, with the names in this peer's language.
pub fn plan_sort(
    target: Inventory,
    parent_id: i64,
    mode: i64,
    merges: bool,
    (first_slot, slot_count): (i64, i64),
) -> Result<Sort<Inventory>, Refusal> {
    let (parent, mode) = (to_id(parent_id), to_sort_mode(mode)?);
    let number = |value: i64| u32::try_from(value).or(Err(Refusal::Invalid));
    let slots = match (number(first_slot)?, number(slot_count)?) {
        (0, 0) => None,
        (first, 0) => Some(first..u32::MAX),
        (first, count) => Some(first..first.saturating_add(count)),
    };
    let name_order = match mode {
        SortMode::Name | SortMode::Type => name_order(&target, parent),
        SortMode::Size => Vec::new(),
    };
    let options = SortOptions {
        merges,
        slots,
        name_order,
    };
    Ok(Sort {
        target,
        parent,
        mode,
        options,
    })
}

fn to_sort_mode(mode: i64) -> Result<SortMode, Refusal> {
    match mode {
        NsInventory::SORT_BY_NAME => Ok(SortMode::Name),
        NsInventory::SORT_BY_TYPE => Ok(SortMode::Type),
        NsInventory::SORT_BY_SIZE => Ok(SortMode::Size),
        _ => Err(Refusal::Invalid),
    }
}

/// Empty if the names that the authors wrote are in the same order, which the core knows by itself.
fn name_order(inventory: &Inventory, parent: ItemId) -> Vec<ItemId> {
    // A translation may be a script, so the tree is not held meanwhile.
    let items: Vec<Item> = inventory
        .tree()
        .differently_named(parent)
        .into_iter()
        .cloned()
        .collect();
    let named = items
        .iter()
        .map(|it| (alphabetical(&display_name(&it.stack)), it));
    let mut named: Vec<_> = named.collect();
    named.sort_by(|(a, _), (b, _)| a.cmp(b));
    let is_as_authored = named.windows(2).all(|pair| {
        let [first, second] = [&pair[0], &pair[1]].map(|(_, it)| &it.definition().sort_name);
        first.cmp(second) == pair[0].0.cmp(&pair[1].0)
    });
    match is_as_authored {
        true => Vec::new(),
        false => named.iter().map(|(_, item)| item.id).collect(),
    }
}

/// Case is ignored, and an accent counts only between names that are otherwise equal.
fn alphabetical(name: &GString) -> (String, String) {
    let lower = name.to_string().to_lowercase();
    let server =
        (!lower.is_ascii()).then(|| TextServerManager::singleton().get_primary_interface());
    let plain = server
        .flatten()
        .map(|it| it.strip_diacritics(&lower).to_string());
    (plain.unwrap_or_else(|| lower.clone()), lower)
}
