//! Which files a game needs, though none of its scenes depends on them.

use std::collections::BTreeSet;

use godot::classes::{EditorExportPreset, EditorFileSystemDirectory, EditorInterface};
use godot::prelude::*;

use super::{dependencies, selection};
use crate::settings;

const ADDON: &str = "res://addons/ns_backpack/";
/// What the editor lists beside resources, and C# files, which are compiled and not loaded.
const NOT_LOADED: [&str; 3] = ["TextFile", "OtherFile", "CSharpScript"];

/// The icon studio is no editor tool: a game may use `NsIconStudio`.
pub fn is_editor_tool(path: &str) -> bool {
    let in_addon = path.strip_prefix(ADDON).unwrap_or_default();
    in_addon.starts_with("editor/") && !in_addon.starts_with("editor/studio/")
}

/// The library, the addon's scripts and themes, and what the catalogue finds by id.
pub fn needed_by_game(preset: &Gd<EditorExportPreset>) -> BTreeSet<String> {
    let mut needed = dependencies::with_all(catalog_files(preset));
    needed.extend(resources_under(&ADDON.into()));
    needed.retain(|path| !is_editor_tool(path));
    needed
}

/// An item that the preset excludes should not bring its icon or its model along.
fn catalog_files(preset: &Gd<EditorExportPreset>) -> Vec<String> {
    let folders = settings::folders_in(&selection::setting(preset, settings::ITEM_FOLDERS));
    let folders = folders.iter().filter(|folder| !folder.is_empty());
    let excluded = preset.get_exclude_filter().to_string();
    (folders.flat_map(resources_under))
        .filter(|path| path.ends_with(".tres") || path.ends_with(".res"))
        .filter(|path| !matches_filter(path, &excluded))
        .collect()
}

/// As the exporter reads a preset's filter.
fn matches_filter(path: &str, filter: &str) -> bool {
    let spellings = [path, path.trim_start_matches("res://")].map(GString::from);
    (filter.split(',')).any(|glob| spellings.iter().any(|it| it.matchn_glob(glob.trim())))
}

fn resources_under(folder: &GString) -> Vec<String> {
    let file_system = EditorInterface::singleton().get_resource_filesystem();
    let root = file_system.and_then(|it| it.get_filesystem_path(folder));
    let mut waiting: Vec<Gd<EditorFileSystemDirectory>> = Vec::from_iter(root);
    let mut paths = Vec::new();
    while let Some(folder) = waiting.pop() {
        let is_loaded =
            |file: &i32| !NOT_LOADED.contains(&&*folder.get_file_type(*file).to_string());
        let files = (0..folder.get_file_count()).filter(is_loaded);
        paths.extend(files.map(|file| folder.get_file_path(file).to_string()));
        waiting.extend((0..folder.get_subdir_count()).filter_map(|it| folder.get_subdir(it)));
    }
    paths
}
