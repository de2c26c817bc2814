//! What a [`SharedStore`](crate::SharedStore) asks of a database that many servers use.
//!
//! Each server has one lease, which the database times by its own clock. A key belongs to the
//! server that took it last, until that lets go or its lease runs out. Each taking gives the key a
//! new [`Fence`], and a commit must name it, so a server that has been away cannot write what
//! another has taken since.

use std::time::Duration;

pub use super::ledger::{LedgerEntry, LedgerEvent, LedgerLine};
use super::{Key, KeyWrite, Revision, SaveText, ledger};
use crate::commit::Moment;
use crate::item::Uid;
use crate::save::SaveError;

/// One server's connection. It carries out each [`Query`] exactly once, in the order in which they
/// were sent, and answers in that order, however often the connection breaks.
pub trait Database {
    /// What was settled on connecting.
    fn terms(&self) -> &Terms;

    /// Does not wait.
    fn send(&self, query: Query);

    /// The next report, or `None` if `patience` has passed without one.
    fn receive(&self, patience: Duration) -> Option<DatabaseReport>;

    /// The time since just before the lease was first granted.
    fn elapsed(&self) -> Duration;
}

/// What holds for as long as a [`Database`] is open.
#[derive(Clone, Debug)]
pub struct Terms {
    /// How long the lease runs after each renewal.
    pub lease: Duration,
    /// Whether commits bring their [ledger](ledger_of) along.
    pub keeps_ledger: bool,
    /// The game time, which all servers start from.
    pub moment: Moment,
    /// The database, for people. It has no password.
    pub name: String,
}

/// Tells one taking of a key from any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fence(pub u64);

/// Each is one transaction.
#[derive(Clone, Debug)]
pub enum Query {
    /// Extends the lease. Answered by [`DatabaseReply::Renewed`].
    Renew {
        /// The [`LeaseNews::lapse`] that was last heard.
        known_lapse: u64,
    },
    /// Takes each key that no running server holds or has asked for. Where the flag is set and a
    /// key is not free, its holder is asked for it. Answered by [`DatabaseReply::Taken`].
    Take(Vec<(Key, bool)>),
    /// Writes all or none. Answered by [`DatabaseReply::Committed`].
    Commit(Vec<FencedWrite>),
    /// Lets go of these keys, and stops asking for them.
    Release(Vec<Key>),
    /// The keys that have a save, and whose names begin with this.
    Keys(String),
    /// The last save of a key, whoever holds it.
    Read(Key),
    /// The ledger's lines about one item, oldest first.
    History(Uid),
    /// Ends the lease now.
    Leave,
}

/// One key's part of a [`Query::Commit`].
#[derive(Clone, Debug)]
pub struct FencedWrite {
    /// What to write.
    pub write: KeyWrite,
    /// `None` for a key that this commit makes, and takes.
    pub fence: Option<Fence>,
    /// The text that it replaces.
    pub replaced: SaveText,
}

/// The lines that a commit adds to the ledger. It reads the texts, so call it off the main thread.
pub fn ledger_of(writes: &[FencedWrite]) -> Vec<(&Key, LedgerEntry)> {
    ledger::complete(writes.iter().map(|it| (&it.write, &it.replaced)))
}

/// What comes from a [`Database`].
#[derive(Debug)]
pub enum DatabaseReport {
    /// To the oldest query that had no answer. After an error it has had no effect.
    Answer(Result<DatabaseReply, SaveError>),
    /// Another server has asked for this taking of a key. Like the next two, this only saves time:
    /// the same is found out by asking.
    Wanted(Key, Fence),
    /// A key that was asked for has been let go.
    Freed(Key),
    /// A letter waits for a key that this server holds.
    Letter(Key),
    /// A query has failed, and is being tried again.
    Trouble(SaveError),
}

/// The answer to a [`Query`].
#[derive(Debug)]
#[allow(missing_docs, reason = "each query describes its answer")]
pub enum DatabaseReply {
    Renewed(LeaseNews),
    Taken {
        /// Those of the keys that this server now holds.
        granted: Vec<Grant>,
        /// The letters that wait for them.
        letters: Vec<Key>,
    },
    Committed {
        /// The keys whose fence or revision is no longer the one named. If there is any, nothing
        /// was written.
        refused: Vec<Key>,
        /// The fence of the keys that it made.
        fence: Fence,
    },
    Keys(Vec<Key>),
    Text(SaveText),
    History(Vec<LedgerLine>),
    Done,
}

/// What a server hears with each renewal.
#[derive(Debug, Default)]
pub struct LeaseNews {
    /// Changes each time that a renewal finds the lease run out. It is 0 at first.
    pub lapse: u64,
    /// If that is not the known lapse: every key that the server still holds.
    pub held: Option<Vec<(Key, Fence)>>,
    /// Its keys that a running server has asked for.
    pub wanted: Vec<(Key, Fence)>,
    /// The letters that wait for its keys.
    pub letters: Vec<Key>,
}

/// A key that was taken.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Grant {
    pub key: Key,
    pub fence: Fence,
    pub revision: Revision,
    pub text: SaveText,
}
