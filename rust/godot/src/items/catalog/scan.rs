//! Indexes the item folders, and loads their files as they are asked for. Only folders of the project
//! are ever read, never a path from outside.
//!
//! The index only says which file to load. What the registry knows comes from the loaded resource.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use godot::classes::ResourceLoader;
use godot::prelude::*;
use ns_backpack_tables::{FileIndex, FileStamp, ListedFile};
use rustc_hash::{FxHashMap, FxHashSet};

use super::batch::{FileBatch, Findings};
use super::index::{self, PackedFiles};
use super::recipes::forget_book;
use super::registry::{self, KnownResources, Listed, Listing, Section, key_of, registry};
use super::versions;
use crate::engine::in_editor;
use crate::scoped;

/// How far a file has come. One that has not been loaded has none.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FileProgress {
    /// Its own resource is in the registry.
    Entered,
    /// So is all that it leads to.
    Followed,
}

/// Loading that need be done only once for each scan.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sweep {
    UnclaimedIds,
    Whole(Section),
    Fits,
}

/// The folders since the last scan.
#[derive(Default)]
struct ScannedFolders {
    index: Arc<FileIndex>,
    progress: FxHashMap<String, FileProgress>,
    findings: Findings,
    sweeps: BTreeSet<Sweep>,
    /// The index comes from an export, or a file has contradicted it.
    is_in_doubt: bool,
}

#[derive(Default)]
struct ScanState {
    folders: Option<Vec<String>>,
    scanned: ScannedFolders,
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
    versions::forget_versions();
}

/// Reads the registry once the folders are indexed. A thread that comes during another's scan or
/// load does the same work, since waiting could deadlock with the loader.
pub(super) fn read<T>(access: impl Fn(&KnownResources) -> T) -> T {
    loop {
        let folders = index::folders();
        let answer = with_state(|state| {
            let is_whole = state.folders.as_ref() == Some(&folders);
            (is_whole || IS_SCANNING.get()).then(|| access(&registry()))
        });
        match answer {
            Some(answer) => return answer,
            None => scan(folders),
        }
    }
}

pub(super) fn find<T: Listed>(id: &str) -> Option<Gd<T>> {
    let known = || read(|registry| registry.get(id));
    let from_file = || {
        load(FileProgress::Entered, |it| {
            it.claiming(T::SECTION.file_class(), id)
        });
        known()
    };
    known().or_else(from_file).or_else(|| {
        sweep(Sweep::UnclaimedIds, load_unclaimed_ids);
        from_file()
    })
}

pub(super) fn load_renamed_from(id: &str) {
    load(FileProgress::Entered, |index| index.renamed_from(id));
}

pub(super) fn load_section(section: Section) {
    sweep(Sweep::Whole(section), || {
        let is_in_section =
            |file: &&ListedFile| file.claim().is_some_and(|it| it.0 == section.file_class());
        load(FileProgress::Followed, |it| {
            it.files().iter().filter(is_in_section).collect()
        });
        load(FileProgress::Followed, FileIndex::with_hidden_ids);
    });
}

/// Loads enough items to tell what is worn in each slot.
pub(super) fn load_fits() {
    sweep(Sweep::Fits, || {
        load(FileProgress::Entered, FileIndex::one_of_each_fit);
        load(FileProgress::Followed, FileIndex::with_hidden_ids);
    });
}

/// Loads every file.
pub(super) fn findings() -> Findings {
    read(|_| ());
    load(FileProgress::Followed, |it| it.files().iter().collect());
    with_state(|state| state.scanned.findings.clone())
}

/// Lets another file take the id of `resource` first, if the folders are indexed and one claims it.
pub(super) fn load_rivals(resource: &Gd<Resource>) {
    let Some(key) = key_of(resource).filter(|key| !registry().has(key)) else {
        return;
    };
    let own = resource.get_path().to_string();
    load(FileProgress::Entered, |index| {
        let claimants = index.claiming(key.0.file_class(), &key.1).into_iter();
        claimants.filter(|it| it.path != own).collect()
    });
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
    let packed = if epoch == 0 {
        PackedFiles::AsExported
    } else {
        PackedFiles::ReadAgain
    };
    let index = Arc::new(index::read(&folders, packed, |_| true));
    let (files, batch) = while_scanning(|| renew_registry(&index, &released));
    let mut scanned = ScannedFolders {
        index: index.clone(),
        is_in_doubt: index.files().iter().any(|it| it.stamp == FileStamp::Packed),
        ..ScannedFolders::default()
    };
    scanned.advance(&files, FileProgress::Entered);
    let is_current = with_state(|state| {
        if state.epoch == epoch {
            (state.folders, state.scanned) = (Some(folders), scanned);
            state.released.clear();
        }
        state.epoch == epoch
    });
    if is_current {
        follow(&files, batch);
    }
}

/// Loads the files that cannot wait, and forgets what the last scan had beyond those.
fn renew_registry<'a>(
    index: &'a FileIndex,
    released: &[String],
) -> (Vec<&'a ListedFile>, FileBatch) {
    let mut loader = ResourceLoader::singleton();
    let load_again = |path: &String| loader.exists(path).then(|| loader.load(path))?;
    let used: Vec<_> = released.iter().filter_map(load_again).collect();

    let mut keys = registry().keys();
    keys.extend(used.iter().filter_map(key_of));
    let rivals = keys
        .iter()
        .flat_map(|key| index.claiming(key.0.file_class(), &key.1));
    let held = versions::held_files();
    let mut urgent: FxHashSet<_> = rivals.chain(index.suspects()).map(|it| &it.path).collect();
    urgent.extend(&held);
    // In the editor any resource may have an id that is not saved yet.
    let is_editor = in_editor();
    let files = Vec::from_iter(
        index
            .files()
            .iter()
            .filter(|it| is_editor || urgent.contains(&it.path)),
    );

    let mut batch = FileBatch::load(&files);
    registry::forget_scanned_except(batch.resources().chain(&batch.successors));
    batch.enter_files();
    used.iter()
        .for_each(|it| batch.enter(it, Listing::Used, false));
    if !is_editor {
        registry::announce_files();
    }
    (files, batch)
}

fn sweep(kind: Sweep, work: impl FnOnce()) {
    read(|_| ());
    let is_done = with_state(|state| state.scanned.sweeps.contains(&kind));
    if !is_done && !IS_SCANNING.get() && !in_editor() {
        let epoch = with_state(|state| state.epoch);
        work();
        with_state(|state| (state.epoch == epoch).then(|| state.scanned.sweeps.insert(kind)));
    }
}

/// Before an id counts as unknown, makes sure of the index, and loads what it cannot speak for.
fn load_unclaimed_ids() {
    let (old, is_in_doubt) = with_state(|it| (it.scanned.index.clone(), it.scanned.is_in_doubt));
    if is_in_doubt {
        // Files that have come since then wait for a rescan.
        let paths: FxHashSet<_> = old.files().iter().map(|it| &*it.path).collect();
        let new = index::read(&index::folders(), PackedFiles::ReadAgain, |it| {
            paths.contains(it)
        });
        with_state(|ScanState { scanned, .. }| {
            if Arc::ptr_eq(&scanned.index, &old) {
                (scanned.index, scanned.is_in_doubt) = (Arc::new(new), false);
                scanned.sweeps.clear();
            }
        });
        load(FileProgress::Followed, FileIndex::suspects);
    }
    load(FileProgress::Followed, FileIndex::with_hidden_ids);
    // A script may have loaded a file by itself, and changed its id.
    let is_held = |file: &&ListedFile| ResourceLoader::singleton().has_cached(&file.path);
    load(FileProgress::Followed, |it| {
        it.files().iter().filter(is_held).collect()
    });
}

/// Loads those of the chosen files that have not come as far as `wanted`.
fn load(wanted: FileProgress, choose: impl FnOnce(&FileIndex) -> Vec<&ListedFile>) {
    let index = with_state(|state| state.folders.is_some().then(|| state.scanned.index.clone()));
    let Some(index) = index.filter(|_| !IS_SCANNING.get()) else {
        return;
    };
    let mut files = choose(&index);
    with_state(|state| files.retain(|it| state.scanned.progress.get(&it.path) < Some(&wanted)));
    if !files.is_empty() {
        let mut batch = while_scanning(|| FileBatch::load(&files));
        batch.enter_files();
        with_state(|state| state.scanned.advance(&files, FileProgress::Entered));
        follow(&files, batch);
    }
}

/// Makes known what the files lead to, and reports their mistakes.
fn follow(files: &[&ListedFile], mut batch: FileBatch) {
    for successor in std::mem::take(&mut batch.successors) {
        load_rivals(&successor);
        batch.enter(&successor, Listing::Scanned, false);
    }
    batch.note_products();
    let findings = std::mem::take(&mut batch.findings);
    let clashes = with_state(|ScanState { scanned, .. }| {
        scanned.advance(files, FileProgress::Followed);
        if batch.contradicts_index {
            scanned.is_in_doubt = true;
            scanned.sweeps.remove(&Sweep::UnclaimedIds);
        }
        scanned.findings.add(findings)
    });
    // The editor shows these beside the items, and scans far too often to log them.
    for clash in clashes.iter().filter(|_| !in_editor()) {
        godot_error!("{}", clash.text);
    }
}

impl ScannedFolders {
    fn advance(&mut self, files: &[&ListedFile], progress: FileProgress) {
        for file in files {
            let known = self.progress.entry(file.path.clone()).or_insert(progress);
            *known = progress.max(*known);
        }
    }
}
