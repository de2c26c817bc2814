//! The save folders that are in use.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use godot::classes::ProjectSettings;
use godot::prelude::*;
use ns_backpack_core::{Folder, Keeper, Saves, Store};

use crate::items::catalog::ProjectCatalog;
use crate::settings;

thread_local!(static FOLDERS: RefCell<Vec<(PathBuf, Rc<Saves>)>> = const { RefCell::new(Vec::new()) });

/// A relative folder is under `user://`, as the working directory means nothing to a player.
pub fn to_path(folder: &GString) -> PathBuf {
    let folder = match folder.is_relative_path() {
        true => GString::from("user://").path_join(folder),
        false => folder.clone(),
    };
    ProjectSettings::singleton()
        .globalize_path(&folder)
        .to_string()
        .into()
}

/// The saves of the folder that the project settings name.
pub fn current() -> Rc<Saves> {
    let path = to_path(&settings::save_folder());
    FOLDERS.with_borrow_mut(|folders| {
        if let Some((_, saves)) = folders.iter().find(|(known, _)| *known == path) {
            return saves.clone();
        }
        let saves = Saves::new(Store::new(Folder(path.clone())), Rc::new(ProjectCatalog));
        folders.push((path, saves.clone()));
        saves
    })
}

fn all() -> Vec<Rc<Saves>> {
    FOLDERS.with_borrow(|folders| folders.iter().map(|(_, saves)| saves.clone()).collect())
}

pub fn all_keepers() -> Vec<Keeper> {
    all().iter().flat_map(|saves| saves.keepers()).collect()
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
