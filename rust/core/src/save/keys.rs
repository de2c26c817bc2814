//! Loading, listing and erasing keys, whether or not a saver has them.

use std::collections::BTreeSet;
use std::task::Poll;

use super::store::{Key, SaveText};
use super::{SaveError, Saves};

/// Keys that were taken hold of for one call.
pub(super) struct KeyGuard<'a> {
    saves: &'a Saves,
    pub keys: Vec<Key>,
}

impl Drop for KeyGuard<'_> {
    fn drop(&mut self) {
        self.keys
            .iter()
            .for_each(|key| self.saves.release_if_unheld(key));
    }
}

impl Saves {
    /// The names of the keys that have a save and begin with `prefix`, in order.
    pub fn keys(&self, prefix: &str) -> Result<Vec<String>, SaveError> {
        self.catch_up();
        let keys = self.saved_keys(prefix)?;
        let names = keys
            .iter()
            .filter_map(Key::name)
            .filter(|it| it.starts_with(prefix));
        let names: BTreeSet<_> = names.map(str::to_owned).collect();
        Ok(names.into_iter().collect())
    }

    /// At least those keys that have a save or are going to, and whose names begin with `prefix`.
    pub(super) fn saved_keys(&self, prefix: &str) -> Result<Vec<Key>, SaveError> {
        let stored = self.store().keys_from(prefix)?;
        let mut keys = self.autosave.borrow().saved_keys(stored);
        keys.retain(|key| !self.erasures.borrow().contains(key));
        Ok(keys)
    }

    /// Takes hold of a key in the store. The inner result is its newest text.
    pub(super) fn load(&self, key: &Key) -> Result<Result<SaveText, SaveError>, SaveError> {
        self.catch_up();
        let loaded = self.autosave.borrow_mut().load(key);
        let text = match loaded {
            // An item's age is worked out as it loads, so the game's time must come first.
            Poll::Ready(loaded) if key.is_games() || !self.is_opening() => loaded?,
            _ => return Err(SaveError::Loading(key.to_string())),
        };
        if self.erasures.borrow_mut().remove(key) {
            self.put(key, None);
            return Ok(Ok(None));
        }
        Ok(text)
    }

    /// Like [`load`](Self::load), but another server that holds the key is asked to hand it over.
    pub(super) fn demand(&self, key: &Key) -> Result<Result<SaveText, SaveError>, SaveError> {
        if let Some(store) = self.store().as_shared().filter(|_| !key.is_letter()) {
            store.ask_for(key);
        }
        self.load(key)
    }

    /// Waits until the store has answered for all of `keys`, if it can be waited for.
    pub(super) fn hold_keys(&self, keys: impl IntoIterator<Item = Key>) -> KeyGuard<'_> {
        let held = KeyGuard {
            saves: self,
            keys: keys.into_iter().collect(),
        };
        if self.store().is_remote() {
            held.keys.iter().for_each(|key| drop(self.load(key)));
            self.store().advance(true);
        }
        held
    }

    /// Removes a key's save as soon as the key is held.
    pub(super) fn erase(&self, key: &Key) -> Result<(), SaveError> {
        match self.load(key) {
            // A save that cannot be read can be erased all the same.
            Ok(_) => self.put(key, None),
            Err(SaveError::Loading(_)) => drop(self.erasures.borrow_mut().insert(key.clone())),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    pub(super) fn erase_what_has_loaded(&self) {
        let keys = self.erasures.borrow().clone();
        for key in keys {
            match self.load(&key) {
                Ok(_) | Err(SaveError::Loading(_)) => {}
                Err(error) => {
                    self.erasures.borrow_mut().remove(&key);
                    self.report_unheard(error);
                }
            }
            self.release_if_unheld(&key);
        }
    }
}
