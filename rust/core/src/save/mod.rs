//! Saves: their text, how one is restored into a game that has changed since, and their files.

mod collections;
mod error;
mod folder;
mod format;
mod ground;
mod keeper;
mod lineage;
mod outbox;
mod overflow;
mod placer;
mod restore;
mod saves;
mod slot;
mod storage;
mod store;
mod subject;
mod text;
mod writer;

pub use error::SaveError;
pub use folder::Folder;
pub use format::FORMAT_VERSION;
pub use ground::{Ground, GroundPose};
pub(crate) use keeper::KeeperState;
pub use keeper::{Custody, Keeper, KeeperEvent, KeeperHost, KeeperSettings};
pub use overflow::{Overflow, Waiting};
pub use restore::LoadReport;
pub use saves::Saves;
pub use slot::SaveSlot;
pub use storage::Storage;
pub use store::{Batch, Store};
pub(crate) use text::text_bytes;
