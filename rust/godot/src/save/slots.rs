//! Save slots, as both `NsSaveGame` and `NsBackpackSave` offer them.

use godot::prelude::*;
use ns_backpack_core::{Key, SaveError, SaveSlot};

use super::stores;
use crate::report::quote_some;
use crate::threads;

/// Logs why `run` fails.
pub fn with_slot(folder: &GString, run: impl FnOnce(&SaveSlot) -> Result<(), SaveError>) -> bool {
    threads::require_main("A save slot")
        && run(&stores::slot(folder))
            .inspect_err(|error| godot_error!("Save slot {folder}: {error}"))
            .is_ok()
}

pub fn save_all(slot: &SaveSlot) -> Result<(), SaveError> {
    if let Ok(game) = stores::game() {
        return game.save_slot(slot);
    }
    slot.save(&stores::savers())?;
    warn_of_unloaded("save_all() has left out", |_| true);
    Ok(())
}

pub fn load_all(slot: &SaveSlot) -> Result<(), SaveError> {
    if let Ok(game) = stores::game() {
        return game.load_slot(slot);
    }
    let passed_over = slot.load(&stores::savers())?;
    warn_of_unloaded("load_all() has not restored", |key| {
        passed_over.contains(key)
    });
    Ok(())
}

fn warn_of_unloaded(what: &str, is_affected: impl Fn(&Key) -> bool) {
    let keys = stores::current()
        .unloaded_keys()
        .into_iter()
        .filter(is_affected);
    let names = quote_some(keys);
    if !names.is_empty() {
        godot_warn!(
            "NsBackpackSave.{what} the key {names}, which was loaded earlier and is not now. For slots that cover every level, call NsSaveGame.open()."
        );
    }
}
