//! A folder under `res://`.

use std::any::Any;
use std::io::{self, ErrorKind};

use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::prelude::*;
use ns_backpack_core::Storage;

use crate::convert::from_text;

/// In an export its files are in a pack, which only the engine can read and nothing can write. It
/// is read-only in the editor too, so that a game does not first fail on a player's machine.
pub struct PackedFolder(pub String);

fn read_only<T>() -> io::Result<T> {
    let cause = "res:// is read-only in an exported game: use a folder under user://";
    Err(io::Error::new(ErrorKind::ReadOnlyFilesystem, cause))
}

impl Storage for PackedFolder {
    /// The writing thread never gets here, since it locks first.
    fn read(&self, name: &str, most_bytes: usize) -> io::Result<Option<Vec<u8>>> {
        let path: GString = from_text(&self.describe(name));
        if !FileAccess::file_exists(&path) {
            return Ok(None);
        }
        let failure = || io::Error::other(format!("{:?}", FileAccess::get_open_error()));
        let mut file = FileAccess::open(&path, ModeFlags::READ).ok_or_else(failure)?;
        let length = file.get_length().min(most_bytes as u64 + 1);
        Ok(Some(file.get_buffer(length as i64).to_vec()))
    }

    fn write(&self, _: &str, _: &[u8]) -> io::Result<()> {
        read_only()
    }

    fn rename(&self, _: &str, _: &str) -> io::Result<()> {
        read_only()
    }

    fn remove(&self, _: &str) -> io::Result<()> {
        read_only()
    }

    fn sync(&self) -> io::Result<()> {
        read_only()
    }

    fn lock(&self) -> io::Result<Box<dyn Any>> {
        read_only()
    }

    fn describe(&self, name: &str) -> String {
        let separator = if self.0.ends_with('/') { "" } else { "/" };
        format!("{}{separator}{name}", self.0)
    }
}
