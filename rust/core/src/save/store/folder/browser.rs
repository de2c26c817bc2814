//! The storage that is a folder in a web page's `localStorage`.
//!
//! Godot's `user://` will not do there. It reaches IndexedDB later and without a word of success,
//! and each tab overwrites all of it with its own copy. `localStorage` takes or refuses a write at
//! once, even while the page closes, so every call means what it does on a disk.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::lock;
use super::storage::{LockGuard, Storage};

const FILE_PREFIX: &str = "ns_backpack.file:";
/// An entry's first character tells how the rest stands for the file's bytes.
const PLAIN: &str = "=";
const PACKED: &str = "*";
/// Less gains little from packing, and a list that grows by a line would be packed for each.
const LEAST_PACKED_BYTES: usize = 512;
const LOCK_LOST: &str =
    "another tab has taken these saves, or the site's data was cleared. Reload the page";

/// What one browser tab offers: texts by name, which all tabs of its site share.
pub trait BrowserTab: Clone + Send + Sync + 'static {
    /// Begins the name of each entry that is a lock, whose text is its holder's [`id`](Self::id).
    /// The tabs must remove the locks of one that has closed or crashed.
    const LOCK_PREFIX: &str = "ns_backpack.lock:";

    /// No other tab has had it. It fails if the browser lets the page store nothing.
    fn id(&self) -> io::Result<String>;

    /// False in a page's first moments, while the locks of a crashed tab may still be there.
    fn has_cleared_dead_locks(&self) -> bool;

    /// The text of an entry.
    fn get(&self, name: &str) -> Option<String>;

    /// Makes or replaces an entry, or fails and changes nothing.
    fn set(&self, name: &str, text: &str) -> io::Result<()>;

    /// Removes an entry, if there is one.
    fn remove(&self, name: &str);

    /// The rest of each name that begins with `prefix`.
    fn names_after(&self, prefix: &str) -> Vec<String>;

    /// A short text that stands for `bytes`, as room is scarce. `None` if memory is too.
    fn pack(&self, bytes: &[u8]) -> Option<String>;

    /// The bytes that a text stands for, unless it is damaged.
    fn unpack(&self, text: &str) -> Option<Vec<u8>>;
}

/// A folder whose files are entries of a [`BrowserTab`].
#[derive(Clone)]
pub struct BrowserFolder<T> {
    tab: T,
    /// It ends with a slash.
    path: String,
    /// The entries of the locks that it has taken.
    locks: Arc<Mutex<BTreeSet<String>>>,
}

impl<T: BrowserTab> BrowserFolder<T> {
    /// Touches nothing yet.
    pub fn new(tab: T, path: &str) -> Self {
        Self {
            tab,
            path: format!("{}/", path.trim_end_matches('/')),
            locks: Arc::default(),
        }
    }

    fn file_entry(&self, name: &str) -> String {
        format!("{FILE_PREFIX}{}{name}", self.path)
    }

    fn lock_entry(&self, name: &str) -> String {
        format!("{}{}{name}", T::LOCK_PREFIX, self.path)
    }

    fn existing_text(&self, name: &str) -> io::Result<String> {
        (self.tab.get(&self.file_entry(name))).ok_or(ErrorKind::NotFound.into())
    }

    fn decode(&self, text: &str) -> io::Result<Vec<u8>> {
        let bytes = match text.split_at_checked(1) {
            Some((PLAIN, text)) => Some(text.into()),
            Some((PACKED, text)) => self.tab.unpack(text),
            _ => None,
        };
        bytes.ok_or_else(|| io::Error::new(ErrorKind::InvalidData, "its entry is damaged"))
    }

    fn store(&self, name: &str, bytes: &[u8], new_bytes: usize) -> io::Result<()> {
        self.check_locks()?;
        let is_plain =
            |text: &&str| new_bytes < LEAST_PACKED_BYTES && text.is_ascii() && !text.contains('\0');
        let text = match str::from_utf8(bytes).ok().filter(is_plain) {
            Some(text) => [PLAIN, text].concat(),
            None => [PACKED, &self.tab.pack(bytes).ok_or(ErrorKind::OutOfMemory)?].concat(),
        };
        self.tab.set(&self.file_entry(name), &text)
    }

    /// Tabs see each other's entries a moment late, so two that start together may take one lock.
    /// The entry that stays decides.
    fn check_locks(&self) -> io::Result<()> {
        let id = Some(self.tab.id()?);
        match lock(&self.locks).iter().all(|it| self.tab.get(it) == id) {
            true => Ok(()),
            false => Err(io::Error::other(LOCK_LOST)),
        }
    }
}

impl<T: BrowserTab> Storage for BrowserFolder<T> {
    fn read(&self, name: &str, range: Range<usize>) -> io::Result<Option<Vec<u8>>> {
        let Some(text) = self.tab.get(&self.file_entry(name)) else {
            return Ok(None);
        };
        let mut bytes = self.decode(&text)?;
        bytes.truncate(range.end);
        Ok(Some(bytes.split_off(range.start.min(bytes.len()))))
    }

    fn list(&self) -> io::Result<Vec<String>> {
        let mut names = self.tab.names_after(&self.file_entry(""));
        names.retain(|name| !name.contains('/'));
        Ok(names)
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.store(name, bytes, bytes.len())
    }

    fn append(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let mut whole = self.decode(&self.existing_text(name)?)?;
        whole.extend(bytes);
        self.store(name, &whole, bytes.len())
    }

    /// It removes first, so that it never lacks room. Only staged files are renamed, and a crash
    /// may lose those.
    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        let text = self.existing_text(from)?;
        self.remove(from)?;
        self.tab.set(&self.file_entry(to), &text)
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.check_locks()?;
        self.existing_text(name)?;
        self.tab.remove(&self.file_entry(name));
        Ok(())
    }

    fn sync_file(&self, _: &str) -> io::Result<()> {
        Ok(())
    }

    fn sync_names(&self) -> io::Result<()> {
        Ok(())
    }

    /// A page cannot wait, so this keeps no other tab out.
    fn lock(&self, _: &str) -> io::Result<LockGuard> {
        self.check_locks()?;
        Ok(Box::new(()))
    }

    fn try_lock(&self, name: &str) -> io::Result<Option<LockGuard>> {
        let (entry, id) = (self.lock_entry(name), self.tab.id()?);
        match self.tab.get(&entry) {
            None => self.tab.set(&entry, &id)?,
            Some(holder) if holder == id || self.tab.has_cleared_dead_locks() => return Ok(None),
            Some(_) => return Err(io::Error::other("another tab may still be open")),
        }
        lock(&self.locks).insert(entry.clone());
        let folder = self.clone();
        Ok(Some(Box::new(TabLock { folder, entry })))
    }

    fn knows_lock_holders(&self) -> bool {
        let is_own = |name: &String| self.tab.get(&self.lock_entry(name)) == self.tab.id().ok();
        self.tab.has_cleared_dead_locks()
            || (self.tab.names_after(&self.lock_entry("")).iter()).all(is_own)
    }

    fn describe(&self, name: &str) -> String {
        format!("{}{name}", self.path)
    }
}

struct TabLock<T: BrowserTab> {
    folder: BrowserFolder<T>,
    entry: String,
}

impl<T: BrowserTab> Drop for TabLock<T> {
    fn drop(&mut self) {
        let BrowserFolder { tab, locks, .. } = &self.folder;
        lock(locks).remove(&self.entry);
        if tab.get(&self.entry) == tab.id().ok() {
            tab.remove(&self.entry);
        }
    }
}
