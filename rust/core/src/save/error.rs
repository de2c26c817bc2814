//! Why a save could not be written or read.

use crate::item::UnnamedDefinition;
use crate::refusal::Refusal;

/// Whatever it is, nothing has changed and nothing is lost.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text documents it")]
pub enum SaveError {
    #[error("line {line}, column {column}: {cause}")]
    Format {
        line: usize,
        column: usize,
        cause: String,
    },
    #[error("line 1, column 1: the save is empty")]
    Empty,
    #[error("the save is larger than the limit of {} MiB", .0 >> 20)]
    TooLarge(usize),
    #[error(
        "an item's definition has no id, so it cannot be saved: give it an id, and register it in the catalogue"
    )]
    UnnamedDefinition,
    #[error("{0}")]
    Refused(#[from] Refusal),
    #[error("cannot {action} {file}: {cause}")]
    Io {
        action: &'static str,
        file: String,
        cause: String,
    },
    #[error("cannot load {file}: {cause}")]
    Unreadable { file: String, cause: Box<Self> },
    #[error("there is no save slot in {0}")]
    NoSlot(String),
    #[error("no save node that has a key is in play, so there is nothing to save")]
    NothingToSave,
    #[error("the save has no key")]
    NoKey,
    #[error("another node holds the save key {0:?}")]
    KeyTaken(String),
    #[error("another save node keeps this inventory")]
    InventoryTaken,
    #[error(
        "this node is not saving: it has not loaded, its owner has died, or its save is another peer's"
    )]
    NotSaving,
    #[error("the loadout was not accepted")]
    Rejected,
}

impl SaveError {
    /// Names the file, if its text is what is wrong.
    pub(super) fn in_file(self, file: String) -> Self {
        match self {
            Self::Format { .. } | Self::Empty | Self::TooLarge(_) => Self::Unreadable {
                file,
                cause: Box::new(self),
            },
            other => other,
        }
    }
}

impl From<UnnamedDefinition> for SaveError {
    fn from(_: UnnamedDefinition) -> Self {
        Self::UnnamedDefinition
    }
}
