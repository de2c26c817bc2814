//! What has gone wrong on a client: what to say of it, and when to try again.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::net::NetError;
use crate::net::protocol::Subject;

/// A retry costs a snapshot, and may well fail again.
const RETRY_INTERVAL: Duration = Duration::from_secs(1);
/// The most errors that are reported of one connection.
const REPORTS: usize = 64;

/// Inventories whose updates could not be applied.
#[derive(Default)]
pub(super) struct Broken {
    all: BTreeSet<Subject>,
    /// Those that have changed on the server since their last snapshot, so that a new one may work.
    changed: BTreeSet<Subject>,
    next_retry: Duration,
}

impl Broken {
    pub fn insert(&mut self, subject: Subject) {
        self.all.insert(subject);
    }

    pub fn remove(&mut self, subject: Subject) {
        self.all.remove(&subject);
        self.changed.remove(&subject);
    }

    pub fn contains(&self, subject: Subject) -> bool {
        self.all.contains(&subject)
    }

    pub fn note_patch(&mut self, subject: Subject) {
        self.changed.extend(self.all.get(&subject));
    }

    pub fn all(&self) -> Vec<Subject> {
        self.all.iter().copied().collect()
    }

    pub fn is_retry_due(&self, now: Duration) -> bool {
        !self.changed.is_empty() && now >= self.next_retry
    }

    /// Those to ask for again now.
    pub fn take_due(&mut self, now: Duration) -> BTreeSet<Subject> {
        if !self.is_retry_due(now) {
            return BTreeSet::new();
        }
        self.next_retry = now + RETRY_INTERVAL;
        std::mem::take(&mut self.changed)
    }
}

/// The errors that have been reported. A thousand chests that lack one definition make one.
#[derive(Clone, Default)]
pub(super) struct Reported(Vec<NetError>);

impl Reported {
    /// Whether to report it.
    pub fn insert(&mut self, error: &NetError) -> bool {
        let is_news = self.0.len() < REPORTS && !self.0.contains(error);
        self.0.extend(is_news.then(|| error.clone()));
        is_news
    }
}
