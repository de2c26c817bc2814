//! A store that lasts as long as the program.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::task::Poll;

use super::{CommitError, CommitId, Completion, Key, KeyWrite, Record, Revision, Store};
use crate::save::SaveError;

/// Keeps the keys of a game that saves in slots only.
#[derive(Default)]
pub struct MemoryStore {
    saves: RefCell<BTreeMap<Key, Arc<str>>>,
    /// The keys that are held.
    revisions: RefCell<HashMap<Key, Revision>>,
    completions: RefCell<Vec<Completion>>,
}

impl MemoryStore {
    fn write(&self, writes: Vec<KeyWrite>) -> Result<(), CommitError> {
        let (mut saves, mut revisions) = (self.saves.borrow_mut(), self.revisions.borrow_mut());
        let is_stale = |it: &&KeyWrite| revisions.get(&it.key) != Some(&it.revision);
        if let Some(KeyWrite { key, .. }) = writes.iter().find(is_stale) {
            return Err(CommitError::of(key, SaveError::Conflict));
        }
        for write in writes {
            revisions.insert(write.key.clone(), write.revision.next());
            // A map keeps its first copy of a key, which may have no name.
            saves.remove(&write.key);
            saves.extend(write.text.map(|text| (write.key, text)));
        }
        Ok(())
    }
}

impl Store for MemoryStore {
    fn load(&self, key: &Key) -> Poll<Result<Record, SaveError>> {
        let revision = *self.revisions.borrow_mut().entry(key.clone()).or_default();
        let text = Ok(self.saves.borrow().get(key).cloned());
        Poll::Ready(Ok(Record { revision, text }))
    }

    fn release(&self, key: &Key) {
        self.revisions.borrow_mut().remove(key);
    }

    fn commit(&self, id: CommitId, writes: Vec<KeyWrite>) {
        self.completions.borrow_mut().push((id, self.write(writes)));
    }

    fn poll(&self) -> Vec<Completion> {
        self.completions.take()
    }

    fn keys(&self) -> Result<Vec<Key>, SaveError> {
        Ok(self.saves.borrow().keys().cloned().collect())
    }

    fn describe(&self, _: &Key) -> String {
        String::new()
    }
}
