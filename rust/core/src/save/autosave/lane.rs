//! A queue of groups. When one of them is due, all of them go into one commit.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use super::groups::GroupId;
use crate::save::store::{Key, KeyWrite};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Priority {
    #[default]
    Prompt,
    /// For changes that came in a crowd, as when a world stocks its chests.
    Bulk,
}

#[derive(Default)]
pub(super) struct Lane {
    waiting: BTreeSet<GroupId>,
    due: Option<Duration>,
    /// Present while texts are being captured, which may take several ticks.
    pub round: Option<Round>,
}

/// A commit in the making.
#[derive(Default)]
pub(super) struct Round {
    pub todo: VecDeque<GroupId>,
    /// The texts that it has taken of the group at the front.
    pub front_captures: usize,
    /// Its keys count as being written already.
    pub ready: ReadyGroups,
}

/// Groups that have all their texts. Each write is made with its text, so that a commit costs little.
#[derive(Default)]
pub(super) struct ReadyGroups {
    pub groups: Vec<Vec<Key>>,
    /// One for each of those keys, in order.
    pub writes: Vec<KeyWrite>,
}

impl ReadyGroups {
    pub fn push(&mut self, writes: Vec<KeyWrite>) {
        self.groups
            .push(writes.iter().map(|it| it.key.clone()).collect());
        self.writes.extend(writes);
    }

    /// Takes out the first `most` groups.
    pub fn take(&mut self, most: usize) -> Self {
        let groups: Vec<_> = self.groups.drain(..most.min(self.groups.len())).collect();
        let count: usize = groups.iter().map(Vec::len).sum();
        let writes = self.writes.drain(..count).collect();
        Self { groups, writes }
    }
}

impl Lane {
    pub fn enter(&mut self, group: GroupId, due: Duration) {
        self.waiting.insert(group);
        self.due = Some(self.due.map_or(due, |other| other.min(due)));
    }

    /// Makes all that waits due by `now`.
    pub fn hurry(&mut self, now: Duration) {
        self.due = self.due.map(|due| due.min(now));
    }

    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    pub fn is_due(&self, now: Duration) -> bool {
        self.due.is_some_and(|due| due <= now)
    }

    /// Adds the waiting groups to the round, or begins one with them.
    pub fn start_round(&mut self) {
        let round = self.round.get_or_insert_default();
        round.todo.extend(std::mem::take(&mut self.waiting));
        self.due = None;
    }
}
