//! Saves: their text, how one is restored into a game that has changed since, and their files.

mod collections;
mod contents;
mod error;
mod folder;
mod format;
mod ground;
mod lineage;
mod outbox;
mod placer;
mod restore;
mod saver;
mod saves;
mod slot;
mod storage;
mod store;
mod text;
mod writer;

pub use error::SaveError;
pub use folder::Folder;
pub use format::FORMAT_VERSION;
pub use ground::Ground;
pub use restore::LoadReport;
use saver::SaverState;
pub use saver::{FileOwner, Saver, SaverEvent, SaverHost, SaverSettings};
pub use saves::Saves;
pub use slot::SaveSlot;
pub use storage::Storage;
pub use store::{Batch, Store};
