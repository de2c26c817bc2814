//! File operations that are safe while other tasks and Godot processes use the same files.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::error::{At, Result};

/// The files under a folder, relative to it and sorted, without hidden files and folders.
/// A missing folder has none.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_visible)
    {
        match entry.map_err(io::Error::from) {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => files.extend(entry.path().strip_prefix(folder).map(PathBuf::from)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error).at(folder),
        }
    }
    Ok(files)
}

/// A relative path as Godot and zip files spell it.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).at(path)
}

pub fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).at(path)
}

/// Writes a file unless it has these bytes already. The new file is renamed into place,
/// because writing over a loaded library crashes the process that loaded it.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let bytes = bytes.as_ref();
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    let folder = create_parent(path)?;
    // Unlike the default, `File::create_new` gives the permissions of an ordinary file.
    let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path));
    let mut draft = draft.at(folder)?;
    draft.write_all(bytes).at(path)?;
    draft
        .persist(path)
        .map(drop)
        .map_err(io::Error::from)
        .at(path)
}

pub fn copy(from: &Path, to: &Path) -> Result<()> {
    write(to, read(from)?)
}

pub fn unzip(archive: &Path, folder: &Path) -> Result<()> {
    ZipArchive::new(File::open(archive).at(archive)?)
        .at(archive)?
        .extract(folder)
        .at(archive)
}

/// A folder that is removed when the value is dropped.
pub fn scratch() -> Result<TempDir> {
    TempDir::with_prefix("ns-backpack-").at(&std::env::temp_dir())
}

/// Waits for a lock across threads and processes, which lasts until the returned file is dropped.
pub fn lock(path: &Path) -> Result<File> {
    if let Some(file) = try_lock(path)? {
        return Ok(file);
    }
    eprintln!("Waiting for another task to release {}", path.display());
    lock_quietly(path)
}

/// Like [`lock`], for something that the jobs of every run take turns at.
pub fn lock_quietly(path: &Path) -> Result<File> {
    let file = open_lock(path)?;
    file.lock().at(path)?;
    Ok(file)
}

/// `None` if the lock is held.
pub fn try_lock(path: &Path) -> Result<Option<File>> {
    let file = open_lock(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error).at(path),
    }
}

/// The path of a lock that all of this user's checkouts share.
pub fn shared_lock(name: &str) -> PathBuf {
    let cache = dirs::cache_dir().unwrap_or_else(std::env::temp_dir);
    cache.join("ns-backpack/locks").join(name)
}

fn open_lock(path: &Path) -> Result<File> {
    create_parent(path)?;
    let mut options = File::options();
    options.create(true).write(true).truncate(false);
    options.open(path).at(path)
}

fn create_parent(path: &Path) -> Result<&Path> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder).at(folder)?;
    Ok(folder)
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::fs::MetadataExt;

    use super::*;

    #[test]
    fn a_file_is_replaced_only_when_changed_and_never_in_place() {
        let folder = scratch().unwrap();
        let path = folder.path().join("bin/library");
        write(&path, "old").unwrap();
        let loaded = File::open(&path).unwrap();
        write(&path, "old").unwrap();
        assert_eq!(
            fs::metadata(&path).unwrap().ino(),
            loaded.metadata().unwrap().ino()
        );
        write(&path, "new").unwrap();
        assert_eq!(io::read_to_string(loaded).unwrap(), "old");
        assert_eq!(fs::read_to_string(path).unwrap(), "new");
    }
}
