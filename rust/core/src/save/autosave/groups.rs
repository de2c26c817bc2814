//! Keys that have unsaved changes, in sets that are written whole or not at all.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::lane::Priority;
use crate::save::SaveError;
use crate::save::store::Key;

/// Never used twice, so that a lane can keep the id of a group that has gone.
pub(super) type GroupId = u64;

/// Why a group is not written.
#[derive(Clone)]
pub(super) struct Failure {
    pub error: SaveError,
    /// The key that cannot be written, if the others could.
    pub culprit: Option<Key>,
}

impl Failure {
    pub fn told_to(&self, key: &Key) -> SaveError {
        match self.culprit.as_ref().filter(|culprit| *culprit != key) {
            Some(culprit) => SaveError::HeldBack {
                key: key.to_string(),
                partner: culprit.to_string(),
                cause: Box::new(self.error.clone()),
            },
            None => self.error.clone(),
        }
    }
}

#[derive(Default)]
pub(super) struct Group {
    pub keys: Vec<Key>,
    /// `None` if it is written only when the game asks.
    pub due: Option<Duration>,
    pub priority: Priority,
    /// The pause after a failure.
    pub not_before: Duration,
    pub failure: Option<Failure>,
    /// Its keys know why it cannot be captured, and nothing in it has changed since.
    pub is_reported: bool,
}

#[derive(Default)]
pub(super) struct Groups {
    groups: FxHashMap<GroupId, Group>,
    ids: FxHashMap<Key, GroupId>,
    last_id: GroupId,
}

impl Groups {
    pub fn get(&self, id: GroupId) -> Option<&Group> {
        self.groups.get(&id)
    }

    pub fn get_mut(&mut self, id: GroupId) -> Option<&mut Group> {
        self.groups.get_mut(&id)
    }

    pub fn of(&self, key: &Key) -> Option<&Group> {
        self.get(*self.ids.get(key)?)
    }

    /// The key's group, which is a new one if it had none.
    pub fn enter(&mut self, key: &Key) -> GroupId {
        *self.ids.entry(key.clone()).or_insert_with(|| {
            self.last_id += 1;
            let keys = vec![key.clone()];
            self.groups.insert(
                self.last_id,
                Group {
                    keys,
                    ..Group::default()
                },
            );
            self.last_id
        })
    }

    pub fn note_change(&mut self, key: &Key) {
        let id = self.enter(key);
        self.groups
            .entry(id)
            .and_modify(|group| group.is_reported = false);
    }

    pub fn remove_with(&mut self, key: &Key) -> Option<Group> {
        self.remove(*self.ids.get(key)?)
    }

    /// `None` if the key has nothing unsaved.
    pub fn schedule(&mut self, key: &Key, due: Duration, priority: Priority) -> Option<GroupId> {
        let id = *self.ids.get(key)?;
        self.get_mut(id)?.hurry(Some(due), priority);
        Some(id)
    }

    pub fn join(&mut self, first: &Key, second: &Key) -> GroupId {
        let mut ids = [self.enter(first), self.enter(second)];
        // The smaller one moves, so that joining many keys takes linear time.
        ids.sort_by_key(|id| self.groups[id].keys.len());
        let [smaller, larger] = ids;
        let Some(other) = (smaller != larger)
            .then(|| self.groups.remove(&smaller))
            .flatten()
        else {
            return larger;
        };
        self.ids
            .extend(other.keys.iter().map(|key| (key.clone(), larger)));
        self.groups
            .entry(larger)
            .and_modify(|group| group.absorb(other));
        larger
    }

    pub fn remove(&mut self, id: GroupId) -> Option<Group> {
        let group = self.groups.remove(&id)?;
        for key in &group.keys {
            self.ids.remove(key);
        }
        Some(group)
    }

    /// Takes out a key that has nothing unsaved, and leaves the rest of its group together.
    pub fn leave(&mut self, key: &Key) {
        let Some(id) = self.ids.remove(key) else {
            return;
        };
        self.groups
            .entry(id)
            .and_modify(|group| group.keys.retain(|it| it != key));
        if self.get(id).is_some_and(|group| group.keys.is_empty()) {
            self.groups.remove(&id);
        }
    }

    /// The keys that are going to be written without being asked for.
    pub fn due_keys(&self) -> impl Iterator<Item = &Key> {
        self.groups
            .values()
            .filter(|group| group.due.is_some())
            .flat_map(|group| &group.keys)
    }

    pub fn any_due(&self) -> bool {
        self.groups.values().any(|group| group.due.is_some())
    }

    /// Why some group is not written.
    pub fn first_failure(&self) -> Option<&Failure> {
        let failed = self
            .groups
            .iter()
            .filter(|(_, group)| group.failure.is_some());
        failed.min_by_key(|(id, _)| **id)?.1.failure.as_ref()
    }
}

impl Group {
    fn hurry(&mut self, due: Option<Duration>, priority: Priority) {
        if due.is_some() {
            self.priority = self.due.map_or(priority, |_| self.priority.min(priority));
            self.due = self.due.into_iter().chain(due).min();
        }
    }

    fn absorb(&mut self, other: Self) {
        self.keys.extend(other.keys);
        self.hurry(other.due, other.priority);
        self.not_before = self.not_before.max(other.not_before);
        self.failure = self.failure.take().or(other.failure);
        self.is_reported = false;
    }
}
