//! The three slot calls that a script can replace.

use godot::prelude::*;
use ns_backpack_core::{Inventory, Refusal};

use crate::convert::{from_index, to_index, to_units};
use crate::hooks::{Hook, HookAnswer};
use crate::inventory::NodeHost;
use crate::items::ItemArg;
use crate::report::Report;
use crate::script_errors;

/// A typed override that dies returns 0, which would say that all has fitted or that slot 0 is empty.
fn overridden<T: HookAnswer + Copy>(
    inventory: &Inventory,
    hook: Hook,
    refusal: T,
    arguments: impl FnOnce() -> Vec<Variant>,
) -> Option<T> {
    let script = &NodeHost::of(inventory)?.script;
    if !script.would_call(hook) {
        return None;
    }
    let call = || script.call(hook, refusal, arguments);
    script_errors::undo_on_error(call).unwrap_or_else(|failure| {
        let name = hook.name();
        inventory.error(format!(
            "{name}() hit a script error, which counts as a refusal. {failure}"
        ));
        Some(refusal)
    })
}

pub fn add_item(inventory: &Inventory, item: &ItemArg, quantity: i64) -> i64 {
    let arguments = || vec![item.resource().to_variant(), quantity.to_variant()];
    let is_valid = item.0.is_some() && quantity > 0;
    let answer = is_valid.then(|| overridden(inventory, Hook::AddItem, quantity, arguments));
    answer.flatten().unwrap_or_else(|| {
        let add = |definition| inventory.add_to_slots(definition, to_units(quantity));
        inventory.rest(
            quantity,
            item.compiled().ok_or(Refusal::Invalid).and_then(add),
        )
    })
}

pub fn move_slot(inventory: &Inventory, from: i64, to: i64) -> bool {
    let arguments = || vec![from.to_variant(), to.to_variant()];
    overridden(inventory, Hook::MoveSlot, false, arguments)
        .unwrap_or_else(|| inventory.done(inventory.move_slot(to_index(from), to_index(to))))
}

pub fn find_empty_slot(inventory: &Inventory) -> i64 {
    overridden(inventory, Hook::FindEmptySlot, -1, Vec::new)
        .unwrap_or_else(|| from_index(inventory.tree().find_empty_slot()))
}
