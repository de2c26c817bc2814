//! Writes what is unsaved, and either waits for that or tells when it is durable.

use super::autosave::{Autosave, Capture, Pacing};
use super::store::{Key, Revision};
use super::{Promise, SaveError, Saves};
use crate::commit::is_changing;
use crate::refusal::{Refusal, require};

/// A store's own code could make a new change with each write.
const MOST_ROUNDS: usize = 64;

/// A wish to hear when changes are durable.
pub(super) struct Flush {
    /// `None` for every key.
    key: Option<Key>,
    /// The revisions that are still to be written, once the next tick has looked.
    awaited: Option<Vec<(Key, Revision)>>,
    promise: Promise<()>,
}

impl Saves {
    /// Writes everything that is going to be written, and returns when it is on the disk.
    pub fn flush(&self) -> Result<(), SaveError> {
        self.note_time(true);
        self.savers().iter().for_each(|saver| saver.0.note_ageing());
        self.prepare_flush()?;
        self.flush_with(Autosave::flush)?;
        self.autosave.borrow().first_failure().map_or(Ok(()), Err)
    }

    /// Like [`flush`](Self::flush), but it does not wait. The promise is kept in a later tick.
    pub fn flush_soon(&self) -> Promise<()> {
        self.flush_soon_of(None)
    }

    /// Writes `key` and all that does not wait in a crowd, and returns when that has ended.
    pub(super) fn flush_key(&self, key: &Key) -> Result<(), SaveError> {
        self.prepare_flush()?;
        self.autosave.borrow_mut().hurry(key);
        self.flush_with(Autosave::flush_prompt)?;
        self.autosave.borrow().failure(key).map_or(Ok(()), Err)
    }

    fn prepare_flush(&self) -> Result<(), Refusal> {
        require(!is_changing(), Refusal::Busy)?;
        self.catch_up();
        if !self.erasures.borrow().is_empty() {
            self.store().advance(true);
            self.erase_what_has_loaded();
        }
        self.notice_removed_drops();
        self.join_recent();
        Ok(())
    }

    /// The store advances between the rounds, where it may run the game's code.
    fn flush_with(
        &self,
        flush: fn(&mut Autosave, Capture, Pacing) -> bool,
    ) -> Result<(), SaveError> {
        let mut pacing = Pacing::AtOnce;
        for _ in 0..MOST_ROUNDS {
            let has_ended = flush(
                &mut self.autosave.borrow_mut(),
                &|key| self.capture(key),
                pacing,
            );
            let is_answered = self.store().advance(!has_ended);
            if has_ended {
                return Ok(());
            }
            if !is_answered {
                break;
            }
            self.join_recent();
            pacing = Pacing::Patient;
        }
        Err(SaveError::NoAnswer)
    }

    pub(super) fn flush_soon_of(&self, key: Option<Key>) -> Promise<()> {
        let promise = Promise::default();
        self.flushes.borrow_mut().push(Flush {
            key,
            awaited: None,
            promise: promise.clone(),
        });
        promise
    }

    pub(super) fn begin_flushes(&self) {
        if !self.erasures.borrow().is_empty() {
            return;
        }
        let autosave = &mut *self.autosave.borrow_mut();
        for flush in self
            .flushes
            .borrow_mut()
            .iter_mut()
            .filter(|it| it.awaited.is_none())
        {
            let keys = match &flush.key {
                Some(key) => {
                    autosave.hurry(key);
                    vec![key.clone()]
                }
                None => autosave.hurry_all(),
            };
            let awaited = keys
                .into_iter()
                .map(|key| (key.clone(), autosave.next_revision(&key)));
            flush.awaited = Some(awaited.collect());
        }
    }

    pub(super) fn end_flushes(&self) {
        let autosave = self.autosave.borrow();
        self.flushes.borrow_mut().retain_mut(|flush| {
            let Some(awaited) = &mut flush.awaited else {
                return true;
            };
            while awaited
                .pop_if(|(key, revision)| autosave.has_reached(key, *revision))
                .is_some()
            {}
            let result = awaited
                .last()
                .map_or(Some(Ok(())), |(key, _)| autosave.failure(key).map(Err));
            result.map(|result| flush.promise.keep(result)).is_none()
        });
    }

    /// The changes of these keys will never be durable.
    pub(super) fn fail_flushes(&self, keys: &[Key], error: &SaveError) {
        let is_hit = |flush: &mut Flush| {
            flush
                .key
                .as_ref()
                .map_or(!keys.is_empty(), |key| keys.contains(key))
        };
        for flush in self.flushes.borrow_mut().extract_if(.., is_hit) {
            flush.promise.keep(Err(error.clone()));
        }
    }
}
