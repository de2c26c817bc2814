//! Decides when the changed keys of one store are written, and which of them together.
//!
//! It knows keys and texts, and nothing of items or nodes. A key goes round these states:
//!
//! ```text
//! saved ── change ──► stale ── capture ──► captured ── commit ──► writing ── done ──► saved
//!                       ▲                    │   ▲                   │
//!                       └────── change ──────┘   └───── failure ─────┘
//! ```
//!
//! A key that changes while it is being written is stale as well, and waits for that write. Keys
//! that must be written together form a [group](groups), and groups wait in one of two
//! [lanes](lane), so that one player does not wait behind a world's worth of chests.

mod abandoning;
mod budget;
mod completion;
mod groups;
mod lane;
mod writing;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;
use std::task::Poll;
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::budget::Allowance;
pub use self::budget::Budget;
use self::groups::{GroupId, Groups};
use self::lane::{Lane, Priority};
pub(super) use self::writing::Pacing;
use super::SaveError;
use super::format::text;
use super::store::ledger::LedgerEntry;
use super::store::{CommitId, Key, Revision, SaveText, Store};

/// When more keys than this change in one tick, or wait for one commit, those that are no player's can wait.
const CROWD: usize = 256;

/// A tick schedules or completes this many keys of a crowd, which takes a millisecond.
const CROWD_PER_TICK: usize = 1_000;

/// A commit takes up to this many groups of a crowd. The store looks at each key within one tick.
const CROWD_PER_COMMIT: usize = 5_000;

/// A key that is not written for long keeps this many entries. The ledger then has only the sum of the rest.
const MOST_LEDGER_ENTRIES: usize = 100_000;

/// Gives the present text of a stale key.
pub(super) type Capture<'a> = &'a dyn Fn(&Key) -> Result<SaveText, SaveError>;

/// What has become of a key's change.
pub(super) enum WriteEvent {
    Saved,
    Failed(SaveError),
}

/// A key that this program holds.
#[derive(Default)]
struct KeyState {
    revision: Revision,
    /// Something has it loaded. Without that, it is released once it is saved.
    is_in_use: bool,
    /// Its inventory has changed since its text was last taken.
    is_stale: bool,
    /// Its newest text, if that is in no commit yet.
    captured: Option<SaveText>,
    /// Its text in an unfinished commit.
    writing: Option<SaveText>,
    /// Another server is to have it, so nothing here may load it before it has been released.
    is_leaving: bool,
    /// What the ledger does not have yet, oldest first.
    ledger: Vec<LedgerEntry>,
    /// How many of those are in the unfinished commit.
    ledger_writing: usize,
}

/// A wish for a key to be written, whose delay runs from the next tick.
struct Deadline {
    key: Key,
    delay: Duration,
    is_players: bool,
}

/// The groups of one commit.
struct Batch {
    priority: Priority,
    groups: VecDeque<Vec<Key>>,
    /// The store has it all, and these groups have yet to be told.
    is_written: bool,
}

pub(super) struct Autosave {
    store: Rc<dyn Store>,
    keys: FxHashMap<Key, KeyState>,
    /// Those whose load has not succeeded yet.
    asked: FxHashSet<Key>,
    groups: Groups,
    deadlines: Vec<Deadline>,
    /// Those that came in a crowd, and have not had their turn.
    crowd: VecDeque<Deadline>,
    lanes: [Lane; 2],
    /// Groups that are due, and have a key which is still being written.
    blocked: Vec<GroupId>,
    /// A commit has failed for one key's sake, and its other groups are back in their lane.
    has_bystanders: bool,
    commits: BTreeMap<CommitId, Batch>,
    last_commit: u64,
    now: Duration,
    pub events: VecDeque<(Key, WriteEvent)>,
}

impl Autosave {
    pub fn new(store: Rc<dyn Store>) -> Self {
        Self {
            store,
            keys: FxHashMap::default(),
            asked: FxHashSet::default(),
            groups: Groups::default(),
            deadlines: Vec::new(),
            crowd: VecDeque::new(),
            lanes: Default::default(),
            blocked: Vec::new(),
            has_bystanders: false,
            commits: BTreeMap::new(),
            last_commit: 0,
            now: Duration::ZERO,
            events: VecDeque::new(),
        }
    }

    pub fn store(&self) -> Rc<dyn Store> {
        self.store.clone()
    }

    /// Takes hold of a key until [`release`](Self::release). The inner result is its newest text,
    /// whether or not that has reached the store.
    pub fn load(&mut self, key: &Key) -> Poll<Result<Result<SaveText, SaveError>, SaveError>> {
        if let Some(state) = self.keys.get_mut(key) {
            if state.is_leaving {
                return Poll::Pending;
            }
            state.is_in_use = true;
            if let Some(text) = state.captured.as_ref().or(state.writing.as_ref()) {
                return Poll::Ready(Ok(Ok(text.clone())));
            }
        }
        let loaded = self.store.load(key);
        match loaded {
            Poll::Ready(Ok(_)) => drop(self.asked.remove(key)),
            Poll::Pending => drop(self.asked.insert(key.clone())),
            Poll::Ready(Err(_)) => {}
        }
        loaded.map_ok(|record| {
            let state = self.keys.entry(key.clone()).or_default();
            (state.revision, state.is_in_use) = (record.revision, true);
            record.text
        })
    }

    /// The key must not be stale. What is captured of it is still written.
    pub fn release(&mut self, key: &Key) {
        if let Some(state) = self.keys.get_mut(key) {
            state.is_in_use = false;
            self.release_if_saved(key);
        } else if self.asked.remove(key) {
            self.store.release(key);
        }
    }

    fn release_if_saved(&mut self, key: &Key) {
        let is_idle = |it: &KeyState| !it.is_in_use && it.writing.is_none();
        if self.keys.get(key).is_some_and(is_idle) && self.groups.of(key).is_none() {
            self.keys.remove(key);
            self.store.release(key);
        }
    }

    /// The key's inventory has changed.
    pub fn mark_stale(&mut self, key: &Key) {
        if let Some(state) = self.keys.get_mut(key) {
            state.is_stale = true;
            self.groups.note_change(key);
        }
    }

    /// Gives the key its newest text.
    pub fn put(&mut self, key: &Key, text: SaveText) {
        if let Some(state) = self.keys.get_mut(key) {
            (state.is_stale, state.captured) = (false, Some(text));
            self.groups.note_change(key);
        }
    }

    /// Has `entry` written with the key's next text.
    pub fn note_for_ledger(&mut self, key: &Key, entry: LedgerEntry) {
        if let Some(state) = self
            .keys
            .get_mut(key)
            .filter(|it| it.ledger.len() < MOST_LEDGER_ENTRIES)
        {
            state.ledger.push(entry);
        }
    }

    /// Forgets a change that has not been captured.
    pub fn discard(&mut self, key: &Key) {
        if let Some(state) = self.keys.get_mut(key) {
            state.is_stale = false;
            if state.captured.is_none() {
                state.ledger.truncate(state.ledger_writing);
            }
        }
        let is_unchanged = |key| !self.keys[key].is_stale && self.keys[key].captured.is_none();
        if self
            .groups
            .of(key)
            .is_some_and(|it| it.keys.iter().all(is_unchanged))
        {
            let keys = self
                .groups
                .remove_with(key)
                .map_or(Vec::new(), |it| it.keys);
            keys.iter().for_each(|key| self.release_if_saved(key));
        }
    }

    /// Has the key written within `delay`. Until then it is written only with a partner.
    pub fn schedule(&mut self, key: &Key, delay: Duration, is_players: bool) {
        let key = key.clone();
        self.deadlines.push(Deadline {
            key,
            delay,
            is_players,
        });
    }

    /// From now until they are saved, neither key is written without the other.
    pub fn join(&mut self, first: &Key, second: &Key) {
        let keys = [first, second];
        let is_unsaved = keys.iter().any(|key| self.groups.of(key).is_some());
        if is_unsaved && first != second && keys.iter().all(|key| self.keys.contains_key(key)) {
            let group = self.groups.join(first, second);
            self.enter_lane(group);
        }
    }

    /// Whether the store has all of the key's changes.
    pub fn is_saved(&self, key: &Key) -> bool {
        self.groups.of(key).is_none() && self.keys.get(key).is_none_or(|it| it.writing.is_none())
    }

    /// The revision from which the store has all changes that the key has had so far.
    pub fn next_revision(&self, key: &Key) -> Revision {
        let state = self.keys.get(key);
        let writes = [
            self.groups.of(key).is_some(),
            state.is_some_and(|it| it.writing.is_some()),
        ];
        let revision = state.map(|it| it.revision).unwrap_or_default();
        writes
            .iter()
            .filter(|it| **it)
            .fold(revision, |revision, _| revision.next())
    }

    pub fn has_reached(&self, key: &Key, revision: Revision) -> bool {
        self.is_saved(key)
            || self
                .keys
                .get(key)
                .is_some_and(|it| it.revision.0 >= revision.0)
    }

    /// Whether a partner that is going to be written depends on the key's change.
    pub fn is_needed_by_partner(&mut self, key: &Key) -> bool {
        let Some(group) = self.groups.of(key).filter(|it| it.keys.len() > 1) else {
            return false;
        };
        let mut wishes = self.deadlines.iter().chain(&self.crowd);
        group.due.is_some() || wishes.any(|it| group.keys.contains(&it.key))
    }

    /// Whether anything is still going to be written.
    pub fn is_busy(&self) -> bool {
        let is_idle = self.commits.is_empty() && self.deadlines.is_empty() && self.crowd.is_empty();
        !is_idle || self.groups.any_due() || self.lanes.iter().any(|lane| lane.round.is_some())
    }

    /// Why the key's last write did not happen.
    pub fn failure(&self, key: &Key) -> Option<SaveError> {
        Some(self.groups.of(key)?.failure.as_ref()?.told_to(key))
    }

    /// The `stored` keys, as they are going to be once all is written.
    pub fn saved_keys(&self, stored: Vec<Key>) -> Vec<Key> {
        let mut keys: BTreeSet<_> = stored.into_iter().collect();
        for (key, state) in &self.keys {
            let newest = state.captured.as_ref().or(state.writing.as_ref());
            if state.is_stale || newest.is_some_and(Option::is_some) {
                // A key that came from a file's name may lack the name that its text states.
                let stated = || text::stated_key(newest?.as_deref()?);
                match key.name().is_none().then(stated).flatten() {
                    Some(name) => drop(keys.replace(key.clone().named(&name))),
                    None => key.add_to(&mut keys),
                }
            } else if newest.is_some() {
                keys.remove(key);
            }
        }
        keys.into_iter().collect()
    }

    /// Turns the wishes since the last tick into times.
    fn apply_deadlines(&mut self) {
        let deadlines = std::mem::take(&mut self.deadlines);
        let is_crowd = deadlines.len() > CROWD;
        for deadline in deadlines {
            let is_full = self.lanes[Priority::Prompt as usize].len() >= CROWD;
            match (is_crowd || is_full) && !deadline.is_players {
                true => self.crowd.push_back(deadline),
                false => self.apply_deadline(&deadline, Priority::Prompt),
            }
        }
    }

    fn apply_crowd(&mut self, most: usize) {
        let turn: Vec<_> = self.crowd.drain(..most.min(self.crowd.len())).collect();
        turn.iter()
            .for_each(|deadline| self.apply_deadline(deadline, Priority::Bulk));
    }

    fn apply_deadline(&mut self, deadline: &Deadline, priority: Priority) {
        let due = self.now.saturating_add(deadline.delay);
        if let Some(group) = self.groups.schedule(&deadline.key, due, priority) {
            self.enter_lane(group);
        }
    }

    fn enter_lane(&mut self, id: GroupId) {
        if let Some((group, due)) = self.groups.get(id).and_then(|it| Some((it, it.due?))) {
            self.lanes[group.priority as usize].enter(id, due.max(group.not_before));
        }
    }
}
