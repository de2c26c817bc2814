//! The save folders that are in use.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use godot::classes::ProjectSettings;
use godot::prelude::*;
use ns_backpack_core::{Folder, Saver, Saves, Store};

use super::packed::PackedFolder;
use crate::items::catalog::ProjectCatalog;
use crate::settings;

thread_local!(static FOLDERS: RefCell<Vec<(String, Rc<Saves>)>> = const { RefCell::new(Vec::new()) });

/// A relative folder is under `user://`, as the working directory means nothing to a player.
pub fn open(folder: &GString) -> Store {
    if folder.begins_with("res://") {
        return Store::new(PackedFolder(folder.to_string()));
    }
    let folder = match folder.is_relative_path() {
        true => GString::from("user://").path_join(folder),
        false => folder.clone(),
    };
    let path = ProjectSettings::singleton().globalize_path(&folder);
    Store::new(Folder::new(path.simplify_path().to_string()))
}

/// The saves of the folder that the project settings name.
pub fn current() -> Rc<Saves> {
    let store = open(&settings::save_folder());
    // However a folder is spelt, it has one file for a key.
    let name = store.describe("");
    FOLDERS.with_borrow_mut(|folders| {
        if let Some((_, saves)) = folders.iter().find(|(known, _)| *known == name) {
            return saves.clone();
        }
        let saves = Saves::new(store, Rc::new(ProjectCatalog));
        folders.push((name, saves.clone()));
        saves
    })
}

fn all() -> Vec<Rc<Saves>> {
    FOLDERS.with_borrow(|folders| folders.iter().map(|(_, saves)| saves.clone()).collect())
}

pub fn all_savers() -> Vec<Saver> {
    all().iter().flat_map(|saves| saves.savers()).collect()
}

pub fn tick_all(now: Duration) {
    for error in all().iter().flat_map(|saves| saves.tick(now)) {
        godot_error!("NsBackpackSave: {error}");
    }
}

/// Writes what is unsaved, and returns when it is on the disk.
pub fn flush_all() {
    for error in all().iter().filter_map(|saves| saves.flush().err()) {
        godot_error!("NsBackpackSave: {error}");
    }
}

pub fn shut_down() {
    flush_all();
    drop(FOLDERS.take());
}
