//! Assertions that the example tests share.

use std::fmt::Debug;

use ns_backpack_core::*;

use crate::common::*;

/// The call is refused for `reason`, and these scripted inventories neither change nor signal.
#[track_caller]
pub fn refused<T: Debug>(
    reason: Refusal,
    inventories: &[&Inventory],
    call: impl FnOnce() -> Result<T, Refusal>,
) {
    let observe = || -> (Vec<_>, Vec<_>) {
        let states = inventories.iter().map(|it| snapshot(it)).collect();
        let heard = inventories.iter().flat_map(|it| script(it).heard());
        (states, heard.collect())
    };
    let (before, _) = observe();
    assert_eq!(call().unwrap_err(), reason);
    assert_eq!(observe(), (before, Vec::new()));
}

/// The events that a scripted inventory announces during `call`, which must succeed.
#[track_caller]
pub fn heard<T>(inventory: &Inventory, call: impl FnOnce() -> Result<T, Refusal>) -> Vec<String> {
    script(inventory).heard();
    call().unwrap();
    script(inventory).heard()
}

pub fn add(inventory: &Inventory, definition: &Definition, units: u64) -> Result<u64, Refusal> {
    inventory.add(definition, &Data::default(), units)
}

/// Moves a whole item within its inventory.
pub fn shift(inventory: &Inventory, id: ItemId, to: Location) -> Result<(), Refusal> {
    inventory.move_to(id, None, inventory, &to)
}

#[track_caller]
pub fn place_of(inventory: &Inventory, id: ItemId) -> Location {
    item(inventory, id).location
}

pub fn weight(inventory: &Inventory, id: ItemId) -> f64 {
    inventory.tree().weight(id).into()
}

/// The items directly in `parent`, such as "3 coin", in the order of their places.
pub fn inside(inventory: &Inventory, parent: ItemId) -> Vec<String> {
    let tree = inventory.tree();
    tree.check_invariants().unwrap();
    let children = tree.children(parent).into_iter();
    children.map(|item| label(&item.stack)).collect()
}

pub fn label(stack: &Stack) -> String {
    format!("{} {}", stack.quantity.get(), stack.definition.id)
}
