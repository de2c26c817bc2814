//! Finds definitions by id. Only folders of the project are ever read, never a path from outside.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::{DirAccess, ResourceLoader};
use godot::prelude::*;
use ns_backpack_core::{Catalog, Definition};

use super::{ItemDefinition, compiled};
use crate::convert::{Arg, SharedResource, from_lines};
use crate::engine::in_editor;
use crate::scoped;
use crate::settings;

enum CatalogEntry {
    Registered(SharedResource<ItemDefinition>),
    Scanned(SharedResource<ItemDefinition>),
    /// A start item that was made in code is known for as long as the game has it.
    Borrowed(InstanceId),
}

impl CatalogEntry {
    fn get(&self) -> Option<Gd<ItemDefinition>> {
        match self {
            Self::Registered(kept) | Self::Scanned(kept) => Some(kept.0.clone()),
            Self::Borrowed(id) => Gd::try_from_instance_id(*id).ok(),
        }
    }
}

struct CatalogState {
    entries: BTreeMap<String, CatalogEntry>,
    scanned_folders: Option<Vec<String>>,
    /// What the last scan found wrong.
    problems: Vec<String>,
}

/// Scenes may be loaded on any thread. No script runs while this is locked.
static STATE: Mutex<CatalogState> = Mutex::new(CatalogState::EMPTY);

static ADDITIONS: AtomicU64 = AtomicU64::new(0);

impl CatalogState {
    const EMPTY: Self = Self {
        entries: BTreeMap::new(),
        scanned_folders: None,
        problems: Vec::new(),
    };
}

fn state() -> MutexGuard<'static, CatalogState> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Debug, thiserror::Error)]
enum RegisterError {
    #[error("Item {0} has no id. Give it one, or save it as a file of its own.")]
    NoId(String),
    #[error("Two items have the id \"{0}\": {1} and {2}. Give one of them another id.")]
    Duplicate(String, String, String),
}

/// Knows every item definition by its id, for saves and for the network.
///
/// It has those under the folders of the project setting `ns_backpack/item_folders`, those in any
/// backpack's `start_items`, and those given to `register()`. Every peer needs the same ones.
#[derive(GodotClass)]
#[class(no_init, tool, base = Object)]
pub struct NsCatalog {}

#[godot_api]
impl NsCatalog {
    /// Adds a definition, such as one made in code or loaded from a mod. Returns false, with an
    /// error, if it has no id or another definition has the same.
    #[func]
    fn register(definition: Arg<ItemDefinition>) -> bool {
        let Some(definition) = definition.0 else {
            godot_error!("NsCatalog.register() needs an ItemDefinition, and got null.");
            return false;
        };
        scan_if_needed();
        let inserted = insert(
            &definition,
            CatalogEntry::Registered(SharedResource(definition.clone())),
        );
        inserted
            .inspect_err(|error| godot_error!("{error}"))
            .is_ok()
    }

    /// The definition that has this id, or null.
    #[func]
    fn find(id: StringName) -> Option<Gd<ItemDefinition>> {
        find(&id.to_string())
    }

    /// Whether its id leads to this definition.
    #[func]
    pub fn has(definition: Arg<ItemDefinition>) -> bool {
        let found = |it: &Gd<ItemDefinition>| Self::find(it.bind().get_resolved_id());
        (definition.0).is_some_and(|definition| found(&definition) == Some(definition))
    }

    /// Every definition, in the order of their ids.
    #[func]
    fn get_all() -> Array<Gd<ItemDefinition>> {
        scan_if_needed();
        state()
            .entries
            .values()
            .filter_map(CatalogEntry::get)
            .collect()
    }

    /// Reads the item folders again, as after loading a resource pack.
    #[func]
    fn rescan() {
        state().scanned_folders = None;
        scan_if_needed();
    }

    /// Every mistake in every definition, one a line, with duplicate ids and unreadable files.
    #[func]
    fn validate() -> PackedStringArray {
        let all = Self::get_all();
        let mut lines = state().problems.clone();
        for definition in all.iter_shared() {
            let definition = definition.bind();
            let (name, problems) = (definition.describe(), definition.validate());
            lines.extend(problems.as_slice().iter().map(|it| format!("{name}: {it}")));
        }
        from_lines(lines)
    }
}

/// The catalogue as the core sees it.
pub struct ProjectCatalog;

impl Catalog for ProjectCatalog {
    fn find(&self, id: &str) -> Option<Definition> {
        compiled(&find(id)?)
    }
}

fn find(id: &str) -> Option<Gd<ItemDefinition>> {
    scan_if_needed();
    state().entries.get(id).and_then(CatalogEntry::get)
}

/// Makes a start item known. One without an id is fine until it is replicated or saved.
pub fn note_start_item(definition: &Gd<ItemDefinition>) {
    if in_editor() || definition.bind().get_resolved_id().is_empty() {
        return;
    }
    let entry = match definition.get_path().is_empty() {
        true => CatalogEntry::Borrowed(definition.instance_id()),
        false => CatalogEntry::Registered(SharedResource(definition.clone())),
    };
    if let Err(error) = insert(definition, entry) {
        godot_error!("{error}");
    }
}

/// Rises whenever an id becomes known, which any thread may cause.
pub fn revision() -> u64 {
    ADDITIONS.load(Relaxed)
}

pub fn clear() {
    let old = std::mem::replace(&mut *state(), CatalogState::EMPTY);
    drop(old);
}

/// The first definition of an id keeps it.
fn insert(definition: &Gd<ItemDefinition>, entry: CatalogEntry) -> Result<(), RegisterError> {
    let id = definition.bind().get_resolved_id().to_string();
    let describe = |definition: &Gd<ItemDefinition>| definition.bind().describe();
    if id.is_empty() {
        return Err(RegisterError::NoId(describe(definition)));
    }
    let mut state = state();
    let path = definition.get_path();
    match state.entries.get(&id).and_then(CatalogEntry::get) {
        Some(other) if other == *definition => {
            if matches!(entry, CatalogEntry::Registered(_)) {
                state.entries.insert(id, entry);
            }
        }
        // The same file, loaded a second time.
        Some(other) if !path.is_empty() && other.get_path() == path => {}
        Some(other) => {
            drop(state);
            return Err(RegisterError::Duplicate(
                id,
                describe(&other),
                describe(definition),
            ));
        }
        None => {
            state.entries.insert(id, entry);
            ADDITIONS.fetch_add(1, Relaxed);
        }
    }
    Ok(())
}

/// A scan counts only once it is whole. Another thread that comes meanwhile scans too, since waiting
/// could deadlock with the loader.
fn scan_if_needed() {
    // A script that is loaded with an item may ask the catalogue in turn.
    thread_local!(static IS_SCANNING: Cell<bool> = const { Cell::new(false) });

    let folders: Vec<_> = settings::item_folders().iter().map(String::from).collect();
    if state().scanned_folders.as_ref() == Some(&folders) || IS_SCANNING.get() {
        return;
    }
    let (mut found, mut problems) = (Vec::new(), Vec::new());
    let scan_all = || {
        for folder in &folders {
            scan(&folder.into(), &mut found, &mut problems);
        }
    };
    IS_SCANNING.with(|is_scanning| scoped::with_value(is_scanning, true, scan_all));
    forget_scanned_except(&found);
    for definition in found {
        if let Err(error) = insert(
            &definition,
            CatalogEntry::Scanned(SharedResource(definition.clone())),
        ) {
            // The editor shows these beside the items, and scans far too often to log them.
            if !in_editor() {
                godot_error!("{error}");
            }
            problems.push(error.to_string());
        }
    }
    let mut state = state();
    (state.scanned_folders, state.problems) = (Some(folders), problems);
}

/// Those that stay are never missing, not even for a moment.
fn forget_scanned_except(found: &[Gd<ItemDefinition>]) {
    let key = |it: &Gd<ItemDefinition>| (it.bind().get_resolved_id().to_string(), it.instance_id());
    let current: BTreeSet<_> = found.iter().map(key).collect();
    let is_outdated = |id: &String, entry: &mut CatalogEntry| match entry {
        CatalogEntry::Scanned(kept) => !current.contains(&(id.clone(), kept.0.instance_id())),
        _ => false,
    };
    // Dropped outside the lock, since freeing a resource may run its script.
    let outdated: Vec<_> = state().entries.extract_if(.., is_outdated).collect();
    drop(outdated);
}

fn scan(folder: &GString, found: &mut Vec<Gd<ItemDefinition>>, problems: &mut Vec<String>) {
    if folder.is_empty() || DirAccess::open(folder).is_none() {
        return;
    }
    // Unlike DirAccess, this gives an exported game's files under the names that they had.
    let mut loader = ResourceLoader::singleton();
    let mut names = loader.list_directory(folder);
    names.sort();
    for name in names.as_slice() {
        let path = folder.path_join(name);
        if name.ends_with("/") {
            scan(&path, found, problems);
        } else if name.ends_with(".tres") || name.ends_with(".res") {
            match loader.load(&path) {
                Some(resource) => found.extend(resource.try_cast().ok()),
                None => problems.push(format!("{path}: it cannot be loaded")),
            }
        }
    }
}
