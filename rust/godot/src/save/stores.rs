//! The stores that are in use: that of the open game, and the project's save folder.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use godot::classes::ProjectSettings;
use godot::prelude::*;
use ns_backpack_core::{
    BrowserFolder, Folder, FolderStore, Key, SaveError, SaveSlot, Saver, Saves,
};

use super::browser::{self, ThisTab};
use super::packed::PackedFolder;
use super::task;
use crate::clock;
use crate::items::catalog::ProjectCatalog;
use crate::settings;

#[derive(Default)]
struct Stores {
    /// Those of nodes that were loaded while no game was open.
    loose: Vec<(FolderPath, Rc<Saves>)>,
    /// The open game, and closed ones that still have nodes or unwritten saves.
    games: Vec<Rc<Saves>>,
}

thread_local!(static STORES: RefCell<Stores> = RefCell::default());

/// However a folder is spelt, it has one of these.
#[derive(Clone, PartialEq)]
enum FolderPath {
    Packed(String),
    Real(PathBuf),
    InBrowser(String),
}

impl FolderPath {
    /// A relative folder is under `user://`, as the working directory means nothing to a player.
    fn of(folder: &GString) -> Self {
        if folder.begins_with("res://") {
            return Self::Packed(folder.to_string());
        }
        let folder = match folder.is_relative_path() {
            true => GString::from("user://").path_join(folder),
            false => folder.clone(),
        };
        let path = ProjectSettings::singleton().globalize_path(&folder);
        let path = path.simplify_path().to_string();
        match browser::IS_WEB {
            true => Self::InBrowser(path),
            false => Self::Real(path.into()),
        }
    }

    fn store(self) -> FolderStore {
        match self {
            Self::Packed(path) => FolderStore::new(PackedFolder(path)),
            Self::Real(path) => FolderStore::new(Folder::new(path)),
            // Only the main thread reaches the page, and its storage does not wait for a disk.
            Self::InBrowser(path) => {
                FolderStore::new(BrowserFolder::new(ThisTab, &path)).without_thread(usize::MAX)
            }
        }
    }
}

pub fn slot(folder: &GString) -> SaveSlot {
    match FolderPath::of(folder) {
        FolderPath::Packed(path) => SaveSlot::new(PackedFolder(path)),
        FolderPath::Real(path) => SaveSlot::new(Folder::new(path)),
        FolderPath::InBrowser(path) => SaveSlot::new(BrowserFolder::new(ThisTab, &path)),
    }
}

pub fn game() -> Result<Rc<Saves>, SaveError> {
    let game = STORES.with_borrow(|stores| stores.games.iter().find(|it| it.is_game()).cloned());
    game.ok_or(SaveError::NoGame)
}

/// Where a new node is saved: in the open game, or else in the project's save folder.
pub fn current() -> Rc<Saves> {
    game().unwrap_or_else(|_| {
        let path = FolderPath::of(&settings::save_folder());
        STORES.with_borrow_mut(|Stores { loose, .. }| {
            if let Some((_, saves)) = loose.iter().find(|(known, _)| *known == path) {
                return saves.clone();
            }
            let saves = Saves::new(path.clone().store(), Rc::new(ProjectCatalog));
            loose.push((path, saves.clone()));
            saves
        })
    })
}

pub fn describe(key: &GString) -> String {
    current().describe(&Key::new(&key.to_string()))
}

pub fn folder_store(folder: &GString) -> FolderStore {
    FolderPath::of(folder).store()
}

/// Begins a game, and moves every node into it.
pub fn open_game(game: Rc<Saves>) -> Result<(), SaveError> {
    clock::shared()
        .into_iter()
        .for_each(|clock| game.set_clock(clock));
    let others = all();
    STORES.with_borrow_mut(|stores| stores.games.push(game.clone()));
    game.take_over(&others)
}

pub fn all() -> Vec<Rc<Saves>> {
    STORES.with_borrow(|Stores { loose, games }| {
        loose
            .iter()
            .map(|(_, saves)| saves)
            .chain(games)
            .cloned()
            .collect()
    })
}

pub fn savers() -> Vec<Saver> {
    all().iter().flat_map(|saves| saves.savers()).collect()
}

pub fn tick_all(now: Duration) {
    for error in all().iter().flat_map(|saves| saves.tick(now)) {
        godot_error!("NsBackpackSave: {error}");
    }
    // Dropped afterwards, since a store may run the game's code as it goes.
    let finished: Vec<_> =
        STORES.with_borrow_mut(|it| it.games.extract_if(.., |game| game.is_finished()).collect());
    drop(finished);
    task::finish_tasks();
}

/// Writes what is unsaved, and returns when it is on the disk.
pub fn flush_all() {
    for error in all().iter().filter_map(|saves| saves.flush().err()) {
        godot_error!("NsBackpackSave: {error}");
    }
}

pub fn shut_down() {
    flush_all();
    // A game keeps itself alive until it is closed.
    game().iter().for_each(|game| drop(game.close()));
    task::forget_tasks();
    drop(STORES.take());
    browser::leave_page();
}
