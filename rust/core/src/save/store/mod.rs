//! Where saves are kept, by key. A store knows texts, and nothing of items or nodes.

mod conformance;
mod custom;
pub mod database;
mod folder;
mod key;
pub(super) mod ledger;
mod memory;
mod shared;

use std::sync::Arc;
use std::task::Poll;

pub use self::conformance::{StoreFault, check_store};
pub use self::custom::{Backend, CustomStore};
pub use self::folder::{BrowserFolder, BrowserTab, Folder, FolderStore, LockGuard, Storage};
pub(super) use self::folder::{read_text, replace_file};
pub use self::key::Key;
use self::ledger::LedgerEntry;
pub use self::memory::MemoryStore;
pub use self::shared::SharedStore;
pub(super) use self::shared::StoreNotice;
use crate::save::SaveError;

/// A save's text, or with `None` the lack of one.
pub type SaveText = Option<Arc<str>>;

/// The state of a key that a write builds on. Each commit that succeeds makes it the
/// [`next`](Self::next).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision(pub u64);

impl Revision {
    /// The revision after one more commit.
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// What a store has under a key that this program now holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// To be named by the next write.
    pub revision: Revision,
    /// A save that cannot be read can still be replaced, so the key is held all the same.
    pub text: Result<SaveText, SaveError>,
}

/// One key's part of a commit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyWrite {
    /// A key that this program holds, and that is in no unfinished commit.
    pub key: Key,
    /// The revision that it replaces.
    pub revision: Revision,
    /// `None` erases the save.
    pub text: SaveText,
    /// What has come and gone since the last write, if the store keeps a ledger.
    pub ledger: Vec<LedgerEntry>,
}

impl KeyWrite {
    /// One that has nothing for a ledger.
    pub fn new(key: Key, revision: Revision, text: SaveText) -> Self {
        Self {
            key,
            revision,
            text,
            ledger: Vec::new(),
        }
    }
}

/// Pairs a commit with its [`Completion`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CommitId(pub u64);

/// Why a commit failed. The store has all of it or none, and the same commit can be made again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommitError {
    /// The cause.
    pub error: SaveError,
    /// The key that it is about, if the others might be written without it.
    pub key: Option<Key>,
}

impl CommitError {
    fn of(key: &Key, error: fn(String) -> SaveError) -> Self {
        Self {
            error: error(key.to_string()),
            key: Some(key.clone()),
        }
    }
}

impl From<SaveError> for CommitError {
    fn from(error: SaveError) -> Self {
        Self { error, key: None }
    }
}

/// A commit that has ended. `Ok` means that it survives a crash.
pub type Completion = (CommitId, Result<(), CommitError>);

/// Keeps texts by key, for one holder of a key at a time.
pub trait Store {
    /// Takes hold of a key and reads it. It is [`SaveError::KeyInUse`] while another program holds
    /// the key. After `Pending`, ask again.
    fn load(&self, key: &Key) -> Poll<Result<Record, SaveError>>;

    /// Nothing has ever had this key, so its load need not be pending.
    fn expect_new(&self, _key: &Key) {}

    /// Lets go of a key that is in no unfinished commit, or gives up its load.
    fn release(&self, key: &Key);

    /// Begins to write all of `writes` or none.
    fn commit(&self, id: CommitId, writes: Vec<KeyWrite>);

    /// The commits that have ended since the last call.
    fn poll(&self) -> Vec<Completion>;

    /// For a store that works by itself: returns once [`poll`](Self::poll) has something, or nothing
    /// is being written.
    fn wait(&self) {}

    /// Returns once it has also tidied up after its commits, as before the program ends.
    fn finish(&self) {}

    /// Whether it gathers its calls, and answers only once it has [advanced](Self::advance).
    fn is_remote(&self) -> bool {
        false
    }

    /// Passes on the calls that it has gathered, which may run the game's code. With
    /// `waits` it returns when they are answered, or that is hopeless. Tells whether all are.
    fn advance(&self, _waits: bool) -> bool {
        true
    }

    /// Every key that has a save. It may wait, and may run the game's code.
    fn keys(&self) -> Result<Vec<Key>, SaveError>;

    /// At least those of the [`keys`](Self::keys) whose names begin with `prefix`.
    fn keys_from(&self, _prefix: &str) -> Result<Vec<Key>, SaveError> {
        self.keys()
    }

    /// For a store that remembers its keys: has it ask for them anew.
    fn forget_keys(&self) {}

    /// Those of the [`keys`](Self::keys) that are letters.
    fn letters(&self) -> Result<Vec<Key>, SaveError> {
        Ok(self.keys()?.into_iter().filter(Key::is_letter).collect())
    }

    /// Where a key's save is, for people.
    fn describe(&self, key: &Key) -> String;

    /// Itself, if many servers share it.
    fn as_shared(&self) -> Option<&SharedStore> {
        None
    }
}
