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
    #[error("the ground has more than the {0} stacks that a save can hold")]
    CrowdedGround(usize),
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
    #[error("another running program holds the save key {0:?}")]
    KeyInUse(String),
    #[error("the save {0:?} has been written by another program since this one loaded it")]
    Conflict(String),
    #[error(
        "the save {key:?} is held back, because it has exchanged items with {partner:?}, which cannot be written: {cause}"
    )]
    HeldBack {
        key: String,
        partner: String,
        cause: Box<Self>,
    },
    #[error("this body lives again, but another has saved under its key {0:?} since it died")]
    Superseded(String),
    #[error("the save {0:?} was written without the items whose definitions have no id")]
    LeftOut(String),
    #[error("the server could not write the save {0:?} when its owner died")]
    NoTextFromServer(String),
    #[error("the save {0:?} is still loading")]
    Loading(String),
    #[error("{0:.80} is not the id of a key, or is in the slot twice")]
    BadKeyId(String),
    #[error("the store has not answered yet")]
    NoAnswer,
    #[error("the store has dropped a task without finishing it")]
    Unanswered,
    #[error("{0}")]
    Store(String),
    #[error(
        "the lease on the database has run out, so saved inventories take no change until it answers again"
    )]
    LeaseRanOut,
    #[error("another server has taken the save {0:?}, because this one's lease had run out")]
    Lost(String),
    #[error(
        "the save {key:?} went back to its last write, because it had exchanged items with {lost:?}, which another server has taken"
    )]
    RolledBack { key: String, lost: String },
    #[error("only a database keeps a ledger")]
    NoLedger,
    #[error("the source has no saves")]
    NothingToCopy,
    #[error("the target has another save under the key {0:?} already")]
    WouldOverwrite(String),
    #[error("no game is open")]
    NoGame,
    #[error("another save node keeps this inventory")]
    InventoryTaken,
    #[error(
        "this node is not saving: it has not loaded, its owner has died, or its save is another peer's"
    )]
    NotSaving,
    #[error("the loadout was not accepted")]
    Rejected,
    #[error("the loadout was not accepted: {0}")]
    RejectedFor(Refusal),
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

impl SaveError {
    /// A loadout's rejection. The codes that steer an upload cannot also be a veto's reason.
    pub(super) fn rejected(reason: Refusal) -> Self {
        use Refusal::{
            Disconnected, Invalid, NoAccess, NotAllowed, NotFound, NotReady, TooFrequent,
        };
        match reason {
            NotAllowed | Invalid | NotFound | NoAccess | NotReady | TooFrequent | Disconnected => {
                Self::Rejected
            }
            reason => Self::RejectedFor(reason),
        }
    }
}
