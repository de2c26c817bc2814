//! Where one server stands with each key.
//!
//! ```text
//!          ask ──► asked ── granted ──► held ── taken by another ──► lost
//! nothing ◄──────────┴───── release ─────┴────────────────────────────┘
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::task::Poll;
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::save::SaveError;
use crate::save::store::database::{Fence, FencedWrite, Grant};
use crate::save::store::{CommitError, Key, KeyWrite, Record, Revision, SaveText};

/// Between two attempts on a key that another server holds, unless word comes that it is free.
const ASK_INTERVAL: Duration = Duration::from_millis(250);

enum KeyHold {
    Asked(Asking),
    Held(HeldKey),
    /// It stays so until it is released. Else a write that builds on the old text could be given a
    /// new fence.
    Lost,
}

struct Asking {
    /// Whether its holder is asked to hand it over.
    insists: bool,
    since: Duration,
    /// The batch of its last attempt. The answer to any other is out of date.
    round: u64,
    /// `None` while an attempt is under way.
    refused: Option<(Duration, SaveError)>,
}

struct HeldKey {
    /// `None` until the commit that makes it.
    fence: Option<Fence>,
    revision: Revision,
    /// So that it can be loaded again at once, as after a rollback.
    text: SaveText,
}

#[derive(Default)]
pub(super) struct Holdings {
    holds: FxHashMap<Key, KeyHold>,
    to_ask: BTreeMap<Key, bool>,
    to_release: BTreeSet<Key>,
    /// The number of the batch that is being gathered.
    round: u64,
}

impl Holdings {
    pub fn ask(&mut self, key: &Key, insists: bool, now: Duration) {
        let is_asked = match self.holds.get(key) {
            Some(KeyHold::Asked(asking)) => asking.insists || !insists,
            hold => hold.is_some(),
        };
        if !is_asked {
            let asking = Asking {
                insists,
                since: now,
                round: self.round,
                refused: None,
            };
            self.holds.insert(key.clone(), KeyHold::Asked(asking));
            self.to_ask.insert(key.clone(), insists);
        }
    }

    /// Has the next batch try again on a key that was refused.
    pub fn ask_again(&mut self, key: &Key) {
        if let Some(KeyHold::Asked(asking)) = self.holds.get_mut(key)
            && asking.refused.take().is_some()
        {
            asking.round = self.round;
            self.to_ask.insert(key.clone(), asking.insists);
        }
    }

    /// One that insists stays pending for `patience`, and goes on asking after that too.
    pub fn load(
        &mut self,
        key: &Key,
        now: Duration,
        patience: Duration,
    ) -> Poll<Result<Record, SaveError>> {
        self.ask(key, false, now);
        let (asking, (refused_at, error)) = match self.holds.get(key) {
            Some(KeyHold::Held(held)) => {
                let (revision, text) = (held.revision, Ok(held.text.clone()));
                return Poll::Ready(Ok(Record { revision, text }));
            }
            Some(KeyHold::Asked(
                asking @ Asking {
                    refused: Some(refusal),
                    ..
                },
            )) => (asking, refusal.clone()),
            _ => return Poll::Pending,
        };
        let is_overdue = !asking.insists || now >= asking.since + patience;
        if !asking.insists {
            self.holds.remove(key);
        } else if now >= refused_at + ASK_INTERVAL {
            self.ask_again(key);
        }
        match is_overdue {
            true => Poll::Ready(Err(error)),
            false => Poll::Pending,
        }
    }

    pub fn hold_new(&mut self, key: &Key) {
        let held = HeldKey {
            fence: None,
            revision: Revision::default(),
            text: None,
        };
        self.holds.insert(key.clone(), KeyHold::Held(held));
    }

    pub fn release(&mut self, key: &Key) {
        self.to_ask.remove(key);
        if self.holds.remove(key).is_some() {
            self.to_release.insert(key.clone());
        }
    }

    pub fn take_released(&mut self) -> Vec<Key> {
        std::mem::take(&mut self.to_release).into_iter().collect()
    }

    /// The batch that was gathered, with its number.
    pub fn take_asked(&mut self) -> (u64, Vec<(Key, bool)>) {
        self.round += 1;
        (
            self.round - 1,
            std::mem::take(&mut self.to_ask).into_iter().collect(),
        )
    }

    fn asked_in(&mut self, round: u64, key: &Key) -> Option<&mut Asking> {
        match self.holds.get_mut(key)? {
            KeyHold::Asked(asking) if asking.round == round => Some(asking),
            _ => None,
        }
    }

    pub fn grant(
        &mut self,
        round: u64,
        Grant {
            key,
            fence,
            revision,
            text,
        }: Grant,
    ) {
        if self.asked_in(round, &key).is_some() {
            let held = HeldKey {
                fence: Some(fence),
                revision,
                text,
            };
            self.holds.insert(key, KeyHold::Held(held));
        }
    }

    /// Does nothing to a key that was granted.
    pub fn refuse(
        &mut self,
        round: u64,
        key: &Key,
        now: Duration,
        error: impl FnOnce() -> SaveError,
    ) {
        if let Some(asking) = self.asked_in(round, key) {
            asking.refused = Some((now, error()));
        }
    }

    pub fn add_fences(&self, writes: Vec<KeyWrite>) -> Result<Vec<FencedWrite>, CommitError> {
        let fence = |write: KeyWrite| match self.holds.get(&write.key) {
            Some(KeyHold::Held(held)) if held.revision == write.revision => Ok(FencedWrite {
                write,
                fence: held.fence,
                replaced: held.text.clone(),
            }),
            Some(KeyHold::Lost) => Err(CommitError::of(&write.key, SaveError::Lost)),
            _ => Err(CommitError::of(&write.key, SaveError::Conflict)),
        };
        writes.into_iter().map(fence).collect()
    }

    pub fn note_written(&mut self, key: &Key, text: SaveText, fence_if_new: Fence) {
        if let Some(KeyHold::Held(held)) = self.holds.get_mut(key) {
            held.fence.get_or_insert(fence_if_new);
            (held.revision, held.text) = (held.revision.next(), text);
        }
    }

    pub fn fence_of(&self, key: &Key) -> Option<Fence> {
        match self.holds.get(key)? {
            KeyHold::Held(held) => held.fence,
            KeyHold::Asked(_) | KeyHold::Lost => None,
        }
    }

    /// Tells whether it was held.
    pub fn lose(&mut self, key: &Key) -> bool {
        let hold = self
            .holds
            .get_mut(key)
            .filter(|it| matches!(it, KeyHold::Held(_)));
        hold.map(|hold| *hold = KeyHold::Lost).is_some()
    }

    /// The keys that it believes it holds, and that the database does not count as its own.
    pub fn missing_from(&self, held: Vec<(Key, Fence)>) -> BTreeSet<Key> {
        let fences: FxHashMap<_, _> = held.into_iter().collect();
        let is_missing = |(key, hold): &(&Key, &KeyHold)| matches!(hold, KeyHold::Held(HeldKey { fence: Some(fence), .. }) if fences.get(key) != Some(fence));
        self.holds
            .iter()
            .filter(is_missing)
            .map(|(key, _)| key.clone())
            .collect()
    }
}
