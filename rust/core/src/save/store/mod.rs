//! Where saves are kept, by key. A store knows texts, and nothing of items or nodes.

mod folder;
mod key;
mod memory;

use std::sync::Arc;
use std::task::Poll;

pub use self::folder::{Folder, FolderStore, LockGuard, Storage};
pub(super) use self::folder::{read_text, replace_file};
pub use self::key::Key;
pub use self::memory::MemoryStore;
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

    /// Lets go of a key that is in no unfinished commit.
    fn release(&self, key: &Key);

    /// Begins to write all of `writes` or none. A small commit does not wait for a large one.
    fn commit(&self, id: CommitId, writes: Vec<KeyWrite>);

    /// The commits that have ended since the last call.
    fn poll(&self) -> Vec<Completion>;

    /// Returns once [`poll`](Self::poll) has something, or nothing is being written.
    fn wait(&self);

    /// Returns once it has also tidied up after its commits, as before the program ends.
    fn finish(&self);

    /// Every key that has a save.
    fn keys(&self) -> Result<Vec<Key>, SaveError>;

    /// Where a key's save is, for people.
    fn describe(&self, key: &Key) -> String;
}
