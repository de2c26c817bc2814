//! Saves: their text, how one is restored, where they are kept, and when they are written.
//!
//! A save belongs to a key. A [`Saver`] ties one inventory to one key for a while, [`Saves`] has
//! all the keys of one [`Store`], and its autosave decides what goes into each commit.

mod autosave;
mod carriers;
mod error;
mod format;
mod game;
mod game_time;
mod loans;
mod partners;
mod restore;
mod saver;
mod saves;
mod slot;
mod store;

pub use autosave::Budget;
pub use error::SaveError;
pub use format::FORMAT_VERSION;
pub use restore::{Ground, LoadReport};
use saver::SaverState;
pub use saver::{FileOwner, SaveStatus, Saver, SaverEvent, SaverHost, SaverSettings};
pub use saves::Saves;
pub use slot::SaveSlot;
pub use store::{
    CommitError, CommitId, Completion, Folder, FolderStore, Key, KeyWrite, LockGuard, MemoryStore,
    Record, Revision, SaveText, Storage, Store,
};
