//! Paths and bytes, through the engine, which also sees into an exported game.

use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, FileAccess, ProjectSettings};
use godot::global::{Error, error_string};
use godot::prelude::*;
use ns_backpack_tables::{check_file_size, class_of_text_resource, decode};

use super::error::TableError;
use crate::convert::from_text;

pub const PROJECT: &str = "res://";
/// More than the first line of any text resource.
const HEADING_BYTES: i64 = 4_096;

/// The one spelling of a path, which starts with `res://` if it is in the project.
pub fn locate(path: &GString) -> Result<String, TableError> {
    if path.is_empty() {
        return Err(TableError::EmptyPath);
    }
    let path = match path.is_relative_path() {
        true => GString::from(PROJECT).path_join(path),
        false => path.clone(),
    };
    let settings = ProjectSettings::singleton();
    Ok(settings.localize_path(&path.simplify_path()).to_string())
}

pub fn join(folder: &str, name: &str) -> String {
    GString::from(folder).path_join(name).to_string()
}

pub fn is_in_project(path: &str) -> bool {
    (path.strip_prefix(PROJECT)).is_some_and(|rest| rest.split(['/', '\\']).all(|it| it != ".."))
}

/// Whether `path` is `folder`, or lies anywhere under it.
pub fn is_under(path: &str, folder: &str) -> bool {
    let rest = path.strip_prefix(folder);
    rest.is_some_and(|it| it.is_empty() || it.starts_with('/') || folder.ends_with('/'))
}

pub fn explain(error: Error) -> String {
    error_string(error.ord().into()).to_lower().to_string()
}

fn open(path: &str) -> Result<Gd<FileAccess>, TableError> {
    FileAccess::open(&from_text(path), ModeFlags::READ).ok_or_else(|| {
        TableError::Unreadable(path.to_owned(), explain(FileAccess::get_open_error()))
    })
}

pub fn read_text(path: &str) -> Result<String, TableError> {
    let file = open(path)?;
    check_file_size(file.get_length())?;
    Ok(decode(read_all(file).as_slice())?)
}

pub fn read_bytes(path: &str) -> Option<PackedByteArray> {
    open(path).ok().map(read_all)
}

fn read_all(mut file: Gd<FileAccess>) -> PackedByteArray {
    let length = file.get_length();
    file.get_buffer(length.cast_signed())
}

/// For a file that another one names, which must not lead out of the project.
pub fn read_project_resource(path: &str) -> Option<String> {
    (is_in_project(path) && path.ends_with(".tres")).then(|| read_text(path).ok())?
}

/// The class of a `.tres` or `.tscn` file, without loading it. An exported game cannot tell.
pub fn declared_class(path: &str) -> Option<String> {
    let start = open(path).ok()?.get_buffer(HEADING_BYTES);
    let start = String::from_utf8_lossy(start.as_slice());
    class_of_text_resource(start.trim_start_matches('\u{feff}'))
}

pub fn make_folder_for(path: &str) {
    let folder = GString::from(path).get_base_dir();
    // If this fails, so does the write, which then says why.
    if !DirAccess::dir_exists_absolute(&folder) {
        DirAccess::make_dir_recursive_absolute(&folder);
    }
}

pub fn write(path: &str, bytes: &[u8]) -> Result<(), TableError> {
    let failure = |error| TableError::Unwritable(path.to_owned(), explain(error));
    make_folder_for(path);
    let mut file = FileAccess::open(path, ModeFlags::WRITE)
        .ok_or_else(|| failure(FileAccess::get_open_error()))?;
    let is_written = file.store_buffer(&PackedByteArray::from(bytes));
    file.close();
    (is_written.then_some(())).ok_or_else(|| failure(Error::ERR_FILE_CANT_WRITE))
}
