//! A store that lasts as long as the program.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::task::Poll;

use super::{CommitError, CommitId, Completion, Key, KeyWrite, Record, Revision, SaveText, Store};
use crate::save::SaveError;

/// Keeps the keys of a game that saves in slots only.
#[derive(Default)]
pub struct MemoryStore {
    saves: RefCell<BTreeMap<Key, (Revision, SaveText)>>,
    completions: RefCell<Vec<Completion>>,
}

impl MemoryStore {
    fn write(&self, writes: Vec<KeyWrite>) -> Result<(), CommitError> {
        let mut saves = self.saves.borrow_mut();
        let revision = |key| saves.get(key).map(|(revision, _)| *revision);
        if let Some(stale) = writes
            .iter()
            .find(|it| revision(&it.key) != Some(it.revision))
        {
            return Err(SaveError::Conflict(stale.key.to_string()).into());
        }
        for KeyWrite {
            key,
            revision,
            text,
        } in writes
        {
            // A map keeps its first copy of a key, which may have no name.
            saves.remove(&key);
            saves.insert(key, (revision.next(), text));
        }
        Ok(())
    }
}

impl Store for MemoryStore {
    fn load(&self, key: &Key) -> Poll<Result<Record, SaveError>> {
        let (revision, text) = self
            .saves
            .borrow_mut()
            .entry(key.clone())
            .or_default()
            .clone();
        let text = Ok(text);
        Poll::Ready(Ok(Record { revision, text }))
    }

    fn release(&self, key: &Key) {
        let mut saves = self.saves.borrow_mut();
        if saves.get(key).is_some_and(|(_, text)| text.is_none()) {
            saves.remove(key);
        }
    }

    fn commit(&self, id: CommitId, writes: Vec<KeyWrite>) {
        self.completions.borrow_mut().push((id, self.write(writes)));
    }

    fn poll(&self) -> Vec<Completion> {
        self.completions.take()
    }

    fn wait(&self) {}

    fn finish(&self) {}

    fn keys(&self) -> Result<Vec<Key>, SaveError> {
        let saves = self.saves.borrow();
        let saved = saves.iter().filter(|(_, (_, text))| text.is_some());
        Ok(saved.map(|(key, _)| key.clone()).collect())
    }

    fn describe(&self, _: &Key) -> String {
        String::new()
    }
}
