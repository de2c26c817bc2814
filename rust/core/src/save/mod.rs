//! Saves: their text, how one is restored, where they are kept, and when they are written.
//!
//! A save belongs to a key. A [`Saver`] ties one inventory to one key for a while, [`Saves`] has
//! all the keys of one [`Store`], and its autosave decides what goes into each commit.

mod autosave;
mod carriers;
mod copying;
mod error;
mod flushing;
mod format;
mod game;
mod game_time;
mod game_values;
mod keys;
mod loans;
mod mail;
mod partners;
mod promise;
mod restore;
mod saver;
mod saves;
mod servers;
mod slot;
mod store;

pub use autosave::Budget;
pub use copying::copy_saves;
pub use error::SaveError;
pub use format::FORMAT_VERSION;
pub use promise::Promise;
pub use restore::{Ground, LoadReport};
use saver::SaverState;
pub use saver::{FileOwner, SaveStatus, Saver, SaverEvent, SaverHost, SaverSettings};
pub use saves::Saves;
pub use slot::SaveSlot;
pub use store::{
    Backend, BrowserFolder, BrowserTab, CommitError, CommitId, Completion, CustomStore, Folder,
    FolderStore, Key, KeyWrite, LockGuard, MemoryStore, Record, Revision, SaveText, SharedStore,
    Storage, Store, StoreFault, check_store, database,
};
