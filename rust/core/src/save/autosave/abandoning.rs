//! Keys that go to another server: in good order, or with what was unsaved given up.

use super::Autosave;
use crate::save::store::Key;

impl Autosave {
    /// Has a key that nothing here has loaded written and released at once.
    pub fn hand_over(&mut self, key: &Key) {
        if let Some(state) = self.keys.get_mut(key) {
            state.is_leaving = true;
        }
        self.hurry(key);
        self.release(key);
    }

    /// Forgets a key that can no longer be written, and gives those whose unsaved changes go with
    /// it, itself included. `None` while a write of any of them is under way,
    /// since it is not known yet what that leaves.
    pub fn abandon(&mut self, lost: &Key) -> Option<Vec<Key>> {
        let mut keys = self
            .groups
            .of(lost)
            .map_or(vec![lost.clone()], |it| it.keys.clone());
        if keys
            .iter()
            .filter_map(|key| self.keys.get(key))
            .any(|it| it.writing.is_some())
        {
            return None;
        }
        match self
            .keys
            .remove(lost)
            .is_some_and(|it| it.is_stale || it.captured.is_some())
        {
            true => drop(self.groups.remove_with(lost)),
            false => {
                self.groups.leave(lost);
                keys.clear();
            }
        }
        self.asked.remove(lost);
        self.store.release(lost);
        self.events
            .retain(|(key, _)| key != lost && !keys.contains(key));
        for key in &keys {
            if let Some(state) = self.keys.get_mut(key) {
                (state.is_stale, state.captured) = (false, None);
                state.ledger.clear();
                self.release_if_saved(key);
            }
        }
        Some(keys)
    }
}
