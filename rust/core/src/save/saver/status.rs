//! What a saver is doing, for a developer to read.

use super::Saver;
use super::role::SaveRole;
use super::state::Phase;
use crate::save::SaveError;

/// How far a save has got.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text documents it")]
pub enum SaveStatus {
    #[error("saved")]
    Saved,
    #[error("another peer or server keeps this save")]
    Elsewhere,
    #[error("waiting to load, for its key, its store or its player")]
    Loading,
    #[error("its save cannot be read, and is left alone")]
    Unreadable,
    #[error("waiting to be written")]
    Unwritten,
    #[error("changed, but autosave is off")]
    Manual,
    #[error("its last write failed: {0}")]
    Failed(SaveError),
    #[error("not saving")]
    Stopped,
}

impl Saver {
    /// Its key, and how far its save has got.
    pub fn status(&self) -> (String, SaveStatus) {
        let (settings, saves) = (self.0.settings.borrow(), self.0.saves());
        let autosave = saves.autosave.borrow();
        let status = match (self.0.phase.get(), self.0.role.get(), self.0.held_key()) {
            (Phase::Waiting, SaveRole::None, _) if self.inventory().is_replica() => {
                SaveStatus::Elsewhere
            }
            (Phase::Waiting, ..) => SaveStatus::Loading,
            (Phase::Unreadable, ..) => SaveStatus::Unreadable,
            (Phase::Away, ..) | (_, SaveRole::Receiver | SaveRole::None, _) => {
                SaveStatus::Elsewhere
            }
            (Phase::Saving, _, Some(key)) => match autosave.failure(&key) {
                Some(error) => SaveStatus::Failed(error),
                None if autosave.is_saved(&key) => SaveStatus::Saved,
                None if settings.autosave => SaveStatus::Unwritten,
                None => SaveStatus::Manual,
            },
            _ => SaveStatus::Stopped,
        };
        (settings.key.clone(), status)
    }
}
