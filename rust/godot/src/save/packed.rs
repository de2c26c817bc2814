//! A folder under `res://`.

use std::io::{self, ErrorKind};
use std::ops::Range;

use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, FileAccess};
use godot::prelude::*;
use ns_backpack_core::{LockGuard, Storage};

use crate::convert::from_text;

/// In an export its files are in a pack, which only the engine can read and nothing can write. It
/// is read-only in the editor too, so that a game does not first fail on a player's machine.
pub struct PackedFolder(pub String);

fn read_only<T>() -> io::Result<T> {
    let cause = "res:// is read-only in an exported game: use a folder under user://";
    Err(io::Error::new(ErrorKind::ReadOnlyFilesystem, cause))
}

impl Storage for PackedFolder {
    /// No writing thread ever gets here, since none starts without a lock.
    fn read(&self, name: &str, bytes: Range<usize>) -> io::Result<Option<Vec<u8>>> {
        let path: GString = from_text(&self.describe(name));
        if !FileAccess::file_exists(&path) {
            return Ok(None);
        }
        let failure = || io::Error::other(format!("{:?}", FileAccess::get_open_error()));
        let mut file = FileAccess::open(&path, ModeFlags::READ).ok_or_else(failure)?;
        let [start, end] = [bytes.start, bytes.end].map(|at| file.get_length().min(at as u64));
        file.seek(start);
        Ok(Some(file.get_buffer((end - start) as i64).to_vec()))
    }

    fn list(&self) -> io::Result<Vec<String>> {
        let files = DirAccess::open(&from_text(&self.0)).map(|folder| folder.get_files());
        Ok(files
            .unwrap_or_default()
            .as_slice()
            .iter()
            .map(String::from)
            .collect())
    }

    fn write(&self, _: &str, _: &[u8]) -> io::Result<()> {
        read_only()
    }

    fn append(&self, _: &str, _: &[u8]) -> io::Result<()> {
        read_only()
    }

    fn rename(&self, _: &str, _: &str) -> io::Result<()> {
        read_only()
    }

    fn remove(&self, _: &str) -> io::Result<()> {
        read_only()
    }

    fn sync_file(&self, _: &str) -> io::Result<()> {
        read_only()
    }

    fn sync_names(&self) -> io::Result<()> {
        read_only()
    }

    fn lock(&self, _: &str) -> io::Result<LockGuard> {
        read_only()
    }

    fn try_lock(&self, _: &str) -> io::Result<Option<LockGuard>> {
        read_only()
    }

    fn describe(&self, name: &str) -> String {
        let separator = if self.0.ends_with('/') { "" } else { "/" };
        format!("{}{separator}{name}", self.0)
    }
}
