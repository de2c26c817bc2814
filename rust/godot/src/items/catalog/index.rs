//! Makes the index of the item folders, and stores it for the next run and for an export.

use std::fs;
use std::sync::Mutex;

use godot::classes::file_access::CompressionMode;
use godot::classes::{ConfigFile, FileAccess, ProjectSettings};
use godot::prelude::*;
use ns_backpack_tables::{FileIndex, FileStamp, FileSummary, ListedFile};
use rustc_hash::FxHashSet;

use super::walk::{REMAP, is_on_disk, list_resources};
use crate::settings;

/// In a project and in an export.
const STORED: &str = "res://.godot/ns_backpack_items.index";
/// Fewer files are read in a few milliseconds.
const FEWEST_TO_STORE: usize = 200;

/// Whether to go by what an export has stored. A pack that was loaded later may have replaced files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PackedFiles {
    AsExported,
    ReadAgain,
}

pub(super) fn folders() -> Vec<String> {
    settings::item_folders().iter().map(String::from).collect()
}

/// Reads only the files that the stored index lacks, or that have changed since.
pub(super) fn read(
    folders: &[String],
    packed: PackedFiles,
    is_wanted: impl Fn(&str) -> bool,
) -> FileIndex {
    let mut listed = Vec::from_iter(folders.iter().flat_map(|it| list_resources(it)));
    listed
        .retain(|(path, _)| (path.ends_with(".tres") || path.ends_with(".res")) && is_wanted(path));
    if folders.len() > 1 {
        let mut seen = FxHashSet::default();
        listed.retain(|(path, _)| seen.insert(path.clone()));
    }
    for (_, stamp) in &mut listed {
        if *stamp == FileStamp::Packed && packed == PackedFiles::ReadAgain {
            *stamp = FileStamp::Unknown;
        }
    }
    let (stored, mut has_news) = (FileAccess::get_file_as_bytes(STORED), false);
    let index = FileIndex::new(listed, stored.as_slice(), |path, stamp| {
        let file = FileAccess::get_file_as_bytes(&stored_path(path));
        let summary = FileSummary::of(file.as_slice(), &decompress);
        has_news |= summary.is_some() && matches!(stamp, FileStamp::Dated { .. });
        summary
    });
    if has_news && index.files().len() >= FEWEST_TO_STORE && is_on_disk("res://") {
        store(index.files());
    }
    index
}

/// The path and the bytes of the file that spares an exported game from reading every item. A mod's
/// is empty and hides the game's, since the mod may replace any file.
#[cfg(not(target_family = "wasm"))]
pub fn index_for_export(is_mod: bool) -> Option<(&'static str, Vec<u8>)> {
    let index = read(&folders(), PackedFiles::ReadAgain, |_| !is_mod);
    let files = index
        .files()
        .iter()
        .filter(|it| it.path.starts_with("res://"));
    let as_packed = |file: &ListedFile| ListedFile {
        stamp: FileStamp::Packed,
        ..file.clone()
    };
    Some((
        STORED,
        ListedFile::store_all(&Vec::from_iter(files.map(as_packed)))?,
    ))
}

/// An exported game has the file under another name.
pub(super) fn stored_path(path: &str) -> GString {
    let remap = GString::from(&format!("{path}{REMAP}"));
    let target = FileAccess::file_exists(&remap).then(|| {
        let mut config = ConfigFile::new_gd();
        (config.load(&remap) == godot::global::Error::OK && config.has_section_key("remap", "path"))
            .then(|| config.get_value("remap", "path").stringify())
    });
    target.flatten().unwrap_or_else(|| path.into())
}

fn decompress(method: u32, block: &[u8], size: usize) -> Option<Vec<u8>> {
    let method = CompressionMode::try_from_ord(method.try_into().ok()?)?;
    Some(
        PackedByteArray::from(block)
            .decompress(size, method)
            .ok()?
            .to_vec(),
    )
}

/// Several games may run from one project. If this fails, the next one reads the files again.
fn store(files: &[ListedFile]) -> Option<()> {
    static TURN: Mutex<()> = Mutex::new(());

    let _turn = TURN.try_lock().ok()?;
    let path = ProjectSettings::singleton()
        .globalize_path(STORED)
        .to_string();
    let draft = format!("{path}.{}", std::process::id());
    let written = fs::write(&draft, ListedFile::store_all(files)?);
    let stored = written.and_then(|()| fs::rename(&draft, path));
    stored.or_else(|_| fs::remove_file(&draft)).ok()
}
