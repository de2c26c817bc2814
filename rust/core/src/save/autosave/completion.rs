//! What becomes of a commit's groups once the store has answered.

use super::groups::Failure;
use super::lane::Priority;
use super::{Autosave, CROWD_PER_TICK, WriteEvent};
use crate::save::store::{CommitError, Key};

impl Autosave {
    /// Takes the store's answers. True if one was for a crowd, which is left for
    /// [`complete_written`](Self::complete_written).
    pub fn take_completions(&mut self) -> bool {
        let mut is_crowd_written = false;
        for (id, mut result) in self.store.poll() {
            let Some(mut batch) = self.commits.remove(&id) else {
                continue;
            };
            if result.is_ok() && batch.groups.len() > CROWD_PER_TICK {
                (batch.is_written, is_crowd_written) = (true, true);
                self.commits.insert(id, batch);
                continue;
            }
            if let Err(failed) = &mut result {
                // Otherwise every group would be a bystander, and be tried again without end.
                failed
                    .key
                    .take_if(|key| !batch.groups.iter().flatten().any(|it| it == key));
            }
            for keys in batch.groups {
                match &result {
                    Ok(()) => keys.into_iter().for_each(|key| self.note_saved(key)),
                    Err(error) => self.take_back(&keys, batch.priority, error),
                }
            }
            self.unblock();
        }
        is_crowd_written
    }

    /// Notes that up to `most` groups of a written crowd are saved.
    pub(super) fn complete_written(&mut self, most: usize) {
        let Some((&id, batch)) = self.commits.iter_mut().find(|(_, it)| it.is_written) else {
            return;
        };
        let part: Vec<_> = batch.groups.drain(..most.min(batch.groups.len())).collect();
        if batch.groups.is_empty() {
            self.commits.remove(&id);
        }
        (part.into_iter().flatten()).for_each(|key| self.note_saved(key));
        self.unblock();
    }

    pub(super) fn unblock(&mut self) {
        for id in std::mem::take(&mut self.blocked) {
            self.enter_lane(id);
        }
    }

    fn note_saved(&mut self, key: Key) {
        let Some(state) = self.keys.get_mut(&key) else {
            return;
        };
        state.revision = state.revision.next();
        state
            .ledger
            .drain(..std::mem::take(&mut state.ledger_writing));
        let has_text = state.writing.take().flatten().is_some();
        match state.is_in_use {
            true if has_text => self.events.push_back((key, WriteEvent::Saved)),
            true => {}
            false => self.release_if_saved(&key),
        }
    }

    /// The group forms again, with whatever its keys have joined since.
    fn take_back(&mut self, keys: &[Key], priority: Priority, failed: &CommitError) {
        let Some(first) = keys.first() else {
            return;
        };
        for key in keys {
            if let Some(state) = self.keys.get_mut(key) {
                state.captured = state.captured.take().or(state.writing.take());
                state.ledger_writing = 0;
            }
            self.groups.join(first, key);
        }
        self.groups.note_change(first);
        let Some(id) = self.groups.schedule(first, self.now, priority) else {
            return;
        };
        if failed.key.as_ref().is_some_and(|key| !keys.contains(key)) {
            self.has_bystanders = true;
            self.enter_lane(id);
        } else {
            let (error, culprit) = (failed.error.clone(), failed.key.clone());
            self.hold_back(id, Failure { error, culprit });
        }
    }
}
