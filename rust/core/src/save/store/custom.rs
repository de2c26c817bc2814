//! The store of a game's own making, for a cloud service or a console.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use std::task::Poll;

use super::{CommitError, CommitId, Completion, Key, KeyWrite, Record, Revision, SaveText, Store};
use crate::save::{Promise, SaveError};

/// What a game must supply. Each call may answer at once or later, and may run any of its code.
pub trait Backend {
    /// The save of a key, which is in use from now until it is released.
    fn load(&self, key: &Key) -> Promise<SaveText>;

    /// Writes all or none. No key is in two commits at once.
    fn commit(&self, writes: &[KeyWrite]) -> Promise<()>;

    /// Follows each load that has succeeded, once the key's commits have ended.
    fn release(&self, key: &Key);

    /// Every key that has a save.
    fn list(&self) -> Promise<Vec<Key>>;
}

/// Makes a [`Store`] of a [`Backend`]: it keeps the revisions, and calls the game only from
/// [`advance`](Store::advance) and [`keys`](Store::keys), where that is safe.
pub struct CustomStore {
    backend: Box<dyn Backend>,
    state: RefCell<CustomState>,
}

enum BackendCall {
    Load(Key),
    Commit(CommitId, Vec<KeyWrite>),
    Release(Key),
}

#[derive(Default)]
struct CustomState {
    calls: VecDeque<BackendCall>,
    /// Being loaded, and whether each is still wanted.
    asked: BTreeMap<Key, bool>,
    loads: Vec<(Key, Promise<SaveText>)>,
    failed_loads: BTreeMap<Key, SaveError>,
    held: BTreeMap<Key, (Revision, SaveText)>,
    commits: Vec<(CommitId, Vec<KeyWrite>, Promise<()>)>,
    completions: Vec<Completion>,
    listing: Option<Promise<Vec<Key>>>,
    listed: Option<Result<Vec<Key>, SaveError>>,
    /// Whether each key that was written has a save. A list may be older than the write.
    written: BTreeMap<Key, bool>,
}

impl CustomStore {
    /// Calls nothing yet.
    pub fn new(backend: impl Backend + 'static) -> Self {
        Self {
            backend: Box::new(backend),
            state: RefCell::default(),
        }
    }

    fn next_call(&self) -> Option<BackendCall> {
        let mut state = self.state.borrow_mut();
        if state.calls.is_empty() {
            state.take_answers();
        }
        state.calls.pop_front()
    }
}

impl CustomState {
    fn take_answers(&mut self) {
        if let Some(listed) = self.listing.as_ref().and_then(Promise::take) {
            (self.listing, self.listed) = (None, Some(listed));
        }
        for (key, promise) in std::mem::take(&mut self.loads) {
            let Some(loaded) = promise.take() else {
                self.loads.push((key, promise));
                continue;
            };
            match (self.asked.remove(&key) == Some(true), loaded) {
                (true, Ok(text)) => drop(self.held.insert(key, (Revision::default(), text))),
                (true, Err(error)) => drop(self.failed_loads.insert(key, error)),
                (false, Ok(_)) => self.calls.push_back(BackendCall::Release(key)),
                (false, Err(_)) => {}
            }
        }
        for (id, writes, promise) in std::mem::take(&mut self.commits) {
            let Some(result) = promise.take() else {
                self.commits.push((id, writes, promise));
                continue;
            };
            for write in writes.into_iter().filter(|_| result.is_ok()) {
                // A map keeps its first copy of a key, which may have no name.
                self.written.remove(&write.key);
                self.written.insert(write.key.clone(), write.text.is_some());
                self.held
                    .insert(write.key, (write.revision.next(), write.text));
            }
            self.completions.push((id, result.map_err(Into::into)));
        }
    }
}

impl Store for CustomStore {
    fn load(&self, key: &Key) -> Poll<Result<Record, SaveError>> {
        let mut state = self.state.borrow_mut();
        if let Some((revision, text)) = state.held.get(key).cloned() {
            return Poll::Ready(Ok(Record {
                revision,
                text: Ok(text),
            }));
        }
        if let Some(error) = state.failed_loads.remove(key) {
            return Poll::Ready(Err(error));
        }
        if state.asked.insert(key.clone(), true).is_none() {
            state.calls.push_back(BackendCall::Load(key.clone()));
        }
        Poll::Pending
    }

    fn is_remote(&self) -> bool {
        true
    }

    fn expect_new(&self, key: &Key) {
        self.state
            .borrow_mut()
            .held
            .insert(key.clone(), Default::default());
    }

    fn release(&self, key: &Key) {
        let mut state = self.state.borrow_mut();
        state.failed_loads.remove(key);
        state
            .asked
            .entry(key.clone())
            .and_modify(|is_wanted| *is_wanted = false);
        if state.held.remove(key).is_some() {
            state.calls.push_back(BackendCall::Release(key.clone()));
        }
    }

    fn commit(&self, id: CommitId, writes: Vec<KeyWrite>) {
        let mut state = self.state.borrow_mut();
        let is_stale =
            |it: &&KeyWrite| state.held.get(&it.key).map(|held| held.0) != Some(it.revision);
        match writes.iter().find(is_stale) {
            Some(stale) => state
                .completions
                .push((id, Err(CommitError::of(&stale.key, SaveError::Conflict)))),
            None if writes.is_empty() => state.completions.push((id, Ok(()))),
            None => state.calls.push_back(BackendCall::Commit(id, writes)),
        }
    }

    fn poll(&self) -> Vec<Completion> {
        let mut state = self.state.borrow_mut();
        state.take_answers();
        std::mem::take(&mut state.completions)
    }

    /// It cannot wait: an answer that is not there at once needs the game to go on.
    fn advance(&self, _waits: bool) -> bool {
        while let Some(call) = self.next_call() {
            match call {
                BackendCall::Load(key) => {
                    let promise = self.backend.load(&key);
                    self.state.borrow_mut().loads.push((key, promise));
                }
                BackendCall::Commit(id, writes) => {
                    let promise = self.backend.commit(&writes);
                    self.state.borrow_mut().commits.push((id, writes, promise));
                }
                BackendCall::Release(key) => self.backend.release(&key),
            }
        }
        let state = self.state.borrow();
        state.loads.is_empty() && state.commits.is_empty()
    }

    /// Asks anew, and gives the last list if the answer does not come at once.
    fn keys(&self) -> Result<Vec<Key>, SaveError> {
        self.state.borrow_mut().take_answers();
        if self.state.borrow().listing.is_none() {
            // A backend that asks for the keys from its own list must not be asked again.
            let placeholder = Promise::default();
            self.state.borrow_mut().listing = Some(placeholder.clone());
            let listing = self.backend.list();
            self.state.borrow_mut().listing = Some(listing);
        }
        let mut state = self.state.borrow_mut();
        state.take_answers();
        let listed = state.listed.clone().ok_or(SaveError::NoAnswer)??;
        let mut keys: BTreeSet<_> = listed.into_iter().collect();
        for (key, has_save) in &state.written {
            match has_save {
                true => key.add_to(&mut keys),
                false => drop(keys.remove(key)),
            }
        }
        Ok(keys.into_iter().collect())
    }

    fn forget_keys(&self) {
        let mut state = self.state.borrow_mut();
        (state.listing, state.listed) = (None, None);
        state.written.clear();
    }

    fn describe(&self, key: &Key) -> String {
        key.id().to_owned()
    }
}

impl Drop for CustomStore {
    fn drop(&mut self) {
        self.advance(false);
    }
}
