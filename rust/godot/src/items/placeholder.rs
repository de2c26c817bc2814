//! The definition that scripts see for an item which a player has not found yet.

use std::cell::RefCell;

use godot::prelude::*;

use super::ItemDefinition;
use crate::threads;

thread_local!(static SHARED: RefCell<Option<Gd<ItemDefinition>>> = const { RefCell::new(None) });

pub(super) fn resource() -> Gd<ItemDefinition> {
    let make = || {
        let mut definition = ItemDefinition::new_gd();
        definition.set("display_name", &"Unknown item".to_variant());
        definition
    };
    // Another thread may outlive the engine, and so must keep none of its objects.
    match threads::is_main_thread() {
        true => SHARED.with_borrow_mut(|shared| shared.get_or_insert_with(make).clone()),
        false => make(),
    }
}

pub(super) fn forget() {
    SHARED.take();
}
