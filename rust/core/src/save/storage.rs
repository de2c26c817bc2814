//! The few things that saving needs from a file system.

use std::any::Any;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

/// One flat folder. Tests replace it to fail at any step.
pub trait Storage: Send + Sync {
    /// At most `most_bytes + 1` bytes of a file; `None` if there is no such file.
    fn read(&self, name: &str, most_bytes: usize) -> io::Result<Option<Vec<u8>>>;
    /// Makes or overwrites a file, and returns when its bytes are on the disk.
    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()>;
    /// Replaces `to` in one step.
    fn rename(&self, from: &str, to: &str) -> io::Result<()>;
    /// Removes a file.
    fn remove(&self, name: &str) -> io::Result<()>;
    /// Returns when all new names, renames and removals are on the disk.
    fn sync(&self) -> io::Result<()>;
    /// Keeps other processes out until the guard is dropped.
    fn lock(&self) -> io::Result<Box<dyn Any>>;
    /// A file's full name, for messages.
    fn describe(&self, name: &str) -> String;
}

/// A real folder, which is made when it is first locked.
#[derive(Clone, Debug)]
pub struct Folder(pub PathBuf);

impl Storage for Folder {
    fn read(&self, name: &str, most_bytes: usize) -> io::Result<Option<Vec<u8>>> {
        let file = match File::open(self.0.join(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            file => file?,
        };
        let mut bytes = Vec::new();
        file.take(most_bytes as u64 + 1).read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let mut file = File::create(self.0.join(name))?;
        file.write_all(bytes)?;
        file.sync_all()
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        fs::rename(self.0.join(from), self.0.join(to))
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        fs::remove_file(self.0.join(name))
    }

    fn sync(&self) -> io::Result<()> {
        sync_folder(&self.0)
    }

    fn lock(&self) -> io::Result<Box<dyn Any>> {
        create_folder(&self.0)?;
        let mut options = File::options();
        let file = options
            .create(true)
            .truncate(false)
            .write(true)
            .open(self.0.join(".lock"))?;
        match file.lock() {
            Err(error) if error.kind() != ErrorKind::Unsupported => Err(error),
            _ => Ok(Box::new(file)),
        }
    }

    fn describe(&self, name: &str) -> String {
        self.0.join(name).display().to_string()
    }
}

/// A new folder's own name must reach the disk too, or its saves vanish with it.
fn create_folder(folder: &Path) -> io::Result<()> {
    let is_missing = |it: &&Path| !it.as_os_str().is_empty() && !it.exists();
    let missing: Vec<_> = folder.ancestors().take_while(is_missing).collect();
    fs::create_dir_all(folder)?;
    missing
        .into_iter()
        .try_for_each(|made| sync_folder(&made.join("..")))
}

fn sync_folder(folder: &Path) -> io::Result<()> {
    // Windows cannot open a folder as a file. NTFS journals changes of names, in their order.
    if cfg!(windows) {
        return Ok(());
    }
    match File::open(folder)?.sync_all() {
        // Some network and virtual file systems cannot sync a folder.
        Err(error) if [ErrorKind::InvalidInput, ErrorKind::Unsupported].contains(&error.kind()) => {
            Ok(())
        }
        synced => synced,
    }
}
