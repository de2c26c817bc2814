//! Reads the item folders. Only folders of the project are ever read, never a path from outside.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::{ConfigFile, DirAccess, FileAccess, ResourceLoader};
use godot::prelude::*;

use super::recipes::forget_book;
use super::registry::{self, KnownResources, Listing, RegisterError, key_of, registry};
use crate::engine::in_editor;
use crate::items::fragment::successors;
use crate::items::{NsItemFilter, NsItemPreset, NsLootTable, NsRecipe};
use crate::scoped;
use crate::settings;

/// An id that is missing or taken, or a file that cannot be read.
#[derive(Clone)]
pub struct ScanProblem {
    pub text: String,
    /// The files that it is about.
    pub paths: Vec<String>,
}

impl From<RegisterError> for ScanProblem {
    fn from(error: RegisterError) -> Self {
        let text = error.to_string();
        let paths = match error {
            RegisterError::NoId(_, path) => vec![path],
            RegisterError::Duplicate(_, first, second) => vec![first, second],
        };
        Self { text, paths }
    }
}

/// What the last whole scan found, beside the resources themselves.
#[derive(Clone, Default)]
pub(super) struct Findings {
    pub problems: Vec<ScanProblem>,
    /// The files of presets, filters and loot tables, which have no ids.
    pub unlisted: Vec<String>,
}

#[derive(Default)]
struct ScanState {
    folders: Option<Vec<String>>,
    findings: Findings,
    /// The resource that each file gave, and a hash of the file at that time.
    versions: BTreeMap<String, (InstanceId, String)>,
    /// Files outside the folders that a rescan has let go of, and the next scan loads again.
    released: Vec<String>,
    /// Rises when a rescan begins and when it has let go, which voids the scans that overlap that.
    epoch: u64,
}

/// Locked before the registry, if both are.
static STATE: Mutex<Option<ScanState>> = Mutex::new(None);

thread_local! {
    /// A script that is loaded or freed with an item may ask the catalogue in turn.
    static IS_SCANNING: Cell<bool> = const { Cell::new(false) };
}

fn lock() -> MutexGuard<'static, Option<ScanState>> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn with_state<T>(access: impl FnOnce(&mut ScanState) -> T) -> T {
    access(lock().get_or_insert_default())
}

fn while_scanning<T>(work: impl FnOnce() -> T) -> T {
    IS_SCANNING.with(|is_scanning| scoped::with_value(is_scanning, true, work))
}

pub(super) fn forget_scan() {
    *lock() = None;
}

pub(super) fn findings() -> Findings {
    read(|_| ());
    with_state(|state| state.findings.clone())
}

/// Reads the registry once it holds a whole scan. A thread that comes during another's scan scans
/// too, since waiting could deadlock with the loader.
pub(super) fn read<T>(access: impl Fn(&KnownResources) -> T) -> T {
    loop {
        let folders: Vec<_> = settings::item_folders().iter().map(String::from).collect();
        let answer = with_state(|state| {
            let is_whole = state.folders.as_ref() == Some(&folders);
            (is_whole || IS_SCANNING.get()).then(|| access(&registry()))
        });
        match answer {
            Some(answer) => return answer,
            None => while_scanning(|| scan(folders)),
        }
    }
}

/// The engine reads a file again only when nothing holds its resource, so the catalogue lets go
/// first. The editor keeps its resources current itself, and they may have unsaved edits.
pub(super) fn rescan() {
    let invalidate = |released: &[GString]| {
        with_state(|state| {
            state.released.extend(released.iter().map(String::from));
            (state.folders, state.epoch) = (None, state.epoch + 1);
        });
    };
    invalidate(&[]);
    if !in_editor() && !IS_SCANNING.get() {
        while_scanning(forget_book);
        invalidate(&while_scanning(registry::release_files));
    }
    read(|_| ());
}

fn scan(folders: Vec<String>) {
    let (epoch, released) = with_state(|state| (state.epoch, state.released.clone()));
    let (mut found, mut findings) = (Vec::new(), Findings::default());
    for folder in &folders {
        scan_folder(&folder.into(), &mut found, &mut findings);
    }
    let items = found.iter().filter_map(|it| it.clone().try_cast().ok());
    let successors = successors(&items.collect::<Vec<_>>());
    found.extend(successors.into_iter().map(Gd::upcast));
    registry::forget_scanned_except(&found);
    let mut loader = ResourceLoader::singleton();
    let load_again = |path: &String| loader.exists(path).then(|| loader.load(path))?;
    let used: Vec<_> = released.iter().filter_map(load_again).collect();

    let scanned = found.iter().map(|it| (it, Listing::Scanned));
    for (resource, listing) in scanned.chain(used.iter().map(|it| (it, Listing::Used))) {
        let inserted = registry::insert(resource, listing);
        // The editor shows these beside the items, and scans far too often to log them.
        if !in_editor() {
            inserted.iter().for_each(|()| warn_if_replaced(resource));
            if let Err(error) = &inserted {
                godot_error!("{error}");
            }
        }
        (findings.problems).extend(inserted.err().map(ScanProblem::from));
    }
    found.iter().for_each(note_products);
    with_state(|state| {
        if state.epoch == epoch {
            (state.folders, state.findings) = (Some(folders), findings);
            state.released.clear();
        }
    });
}

/// A client must know what the server crafts or rolls, even if that lies outside the folders.
fn note_products(resource: &Gd<Resource>) {
    match_class! { resource.clone(),
        recipe @ NsRecipe => NsRecipe::note_in_catalog(&recipe),
        table @ NsLootTable => NsLootTable::note_in_catalog(&table),
        _ => {}
    }
}

fn scan_folder(folder: &GString, found: &mut Vec<Gd<Resource>>, findings: &mut Findings) {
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
            scan_folder(&path, found, findings);
        } else if name.ends_with(".tres") || name.ends_with(".res") {
            match loader.load(&path) {
                Some(resource) if key_of(&resource).is_some() => found.push(resource),
                Some(resource) => match_class! { resource,
                    _ @ NsItemPreset => findings.unlisted.push(path.to_string()),
                    _ @ NsItemFilter => findings.unlisted.push(path.to_string()),
                    table @ NsLootTable => {
                        findings.unlisted.push(path.to_string());
                        found.push(table.upcast());
                    },
                    _ => {}
                },
                None => findings.problems.push(ScanProblem {
                    text: format!("{path}: it cannot be loaded"),
                    paths: vec![path.to_string()],
                }),
            }
        }
    }
}

/// A resource that the game holds is not read again, and a mod would otherwise fail in silence.
fn warn_if_replaced(resource: &Gd<Resource>) {
    let path = resource.get_path().to_string();
    let version = (resource.instance_id(), hash_of(&path));
    let before = with_state(|state| state.versions.insert(path.clone(), version.clone()));
    if before.is_some_and(|(instance, hash)| instance == version.0 && hash != version.1) {
        godot_warn!(
            "{path} has changed, but the game is using the old one, which stays. Load resource \
             packs before the scenes and scripts that use their items."
        );
    }
}

/// An exported game has the file under another name.
fn hash_of(path: &str) -> String {
    let (remap, mut config) = (format!("{path}.remap"), ConfigFile::new_gd());
    let is_remapped = FileAccess::file_exists(&remap)
        && config.load(&remap) == godot::global::Error::OK
        && config.has_section_key("remap", "path");
    match is_remapped {
        true => FileAccess::get_md5(&config.get_value("remap", "path").stringify()),
        false => FileAccess::get_md5(path),
    }
    .to_string()
}
