//! The few things that saving needs from a file system.

use std::any::Any;
use std::io::{self, ErrorKind};
use std::ops::Range;

use crate::save::SaveError;
use crate::save::format::text;

/// Holds a lock until it is dropped, or until the program ends in any way.
pub type LockGuard = Box<dyn Any + Send>;

/// One flat folder, such as a [`Folder`](super::Folder). Writes come from a thread of their own.
/// Nothing has to survive a power cut until it has been synced.
pub trait Storage: Send + Sync {
    /// What a file has of these bytes; `None` if there is no such file.
    fn read(&self, name: &str, bytes: Range<usize>) -> io::Result<Option<Vec<u8>>>;

    /// The name of every file.
    fn list(&self) -> io::Result<Vec<String>>;

    /// Makes or overwrites a file.
    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()>;

    /// Adds to the end of a file that exists.
    fn append(&self, name: &str, bytes: &[u8]) -> io::Result<()>;

    /// Replaces `to` in one step.
    fn rename(&self, from: &str, to: &str) -> io::Result<()>;

    /// Removes a file. Here and in `rename`, a missing one is [`io::ErrorKind::NotFound`].
    fn remove(&self, name: &str) -> io::Result<()>;

    /// Returns when a file's bytes are on the disk.
    fn sync_file(&self, name: &str) -> io::Result<()>;

    /// Returns when all new names, renames and removals are on the disk.
    fn sync_names(&self) -> io::Result<()>;

    /// Locks a file, which it makes if need be, and waits for any other holder.
    fn lock(&self, name: &str) -> io::Result<LockGuard>;

    /// Like [`lock`](Self::lock), but `None` if there is another holder.
    fn try_lock(&self, name: &str) -> io::Result<Option<LockGuard>>;

    /// False while it cannot tell yet whether the holder of a lock still runs.
    fn knows_lock_holders(&self) -> bool {
        true
    }

    /// A file's full name, for messages.
    fn describe(&self, name: &str) -> String;
}

/// Held for a moment by a program that looks at the others' keys, or replaces a slot.
pub(super) const FOLDER_LOCK: &str = ".lock";

pub(super) fn staged_name(name: &str) -> String {
    format!("{name}.new")
}

impl dyn Storage + '_ {
    /// Says which file a failure is about.
    pub(super) fn check<T>(
        &self,
        action: &'static str,
        name: &str,
        result: io::Result<T>,
    ) -> Result<T, SaveError> {
        result.map_err(|error| SaveError::Io {
            action,
            file: self.describe(name),
            cause: error.to_string(),
        })
    }

    pub(super) fn read_bytes(
        &self,
        name: &str,
        bytes: Range<usize>,
    ) -> Result<Option<Vec<u8>>, SaveError> {
        self.check("read", name, self.read(name, bytes))
    }

    /// Writes a file's next bytes beside it.
    pub(super) fn stage(&self, name: &str, bytes: &[u8]) -> Result<(), SaveError> {
        self.check("write", name, self.write(&staged_name(name), bytes))
    }

    /// On a full disk, a staged file would keep it full.
    pub(super) fn unstage(&self, name: &str) {
        let _ = self.remove(&staged_name(name));
    }

    /// Puts the staged file in place, or else erases the file.
    pub(super) fn place(&self, name: &str, is_staged: bool) -> Result<(), SaveError> {
        if is_staged {
            return self.check("replace", name, self.rename(&staged_name(name), name));
        }
        match self.remove(name) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => self.check("remove", name, removed),
        }
    }

    pub(super) fn sync_folder(&self) -> Result<(), SaveError> {
        self.check("write to", "", self.sync_names())
    }

    /// Replaces or erases one file, so that a crash leaves the old one or the new.
    pub(super) fn replace(&self, name: &str, bytes: Option<&[u8]>) -> Result<(), SaveError> {
        if let Some(bytes) = bytes {
            let sync = |()| self.check("write", name, self.sync_file(&staged_name(name)));
            self.stage(name, bytes)
                .and_then(sync)
                .inspect_err(|_| self.unstage(name))?;
        }
        self.place(name, bytes.is_some())?;
        self.sync_folder()
    }
}

/// Replaces or erases a file that any program may write, such as a slot.
pub(in crate::save) fn replace_file(
    storage: &dyn Storage,
    name: &str,
    text: Option<&str>,
) -> Result<(), SaveError> {
    let _lock = storage.check("write to", "", storage.lock(FOLDER_LOCK))?;
    storage.replace(name, text.map(str::as_bytes))
}

/// A larger file is refused without being read whole.
pub(in crate::save) fn read_text(
    storage: &dyn Storage,
    name: &str,
    most_bytes: usize,
) -> Result<Option<String>, SaveError> {
    match storage.read_bytes(name, 0..most_bytes + 1)? {
        Some(bytes) if bytes.len() > most_bytes => Err(SaveError::TooLarge(most_bytes)),
        bytes => bytes.map(text::decode).transpose(),
    }
}
