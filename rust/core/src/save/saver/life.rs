//! What the death of an inventory's owner, and a second life, do to its save.

use super::SaverState;
use super::role::SaveRole;
use super::state::{Phase, Provenance};
use crate::save::format::{SaveFile, writer};
use crate::save::store::{Key, SaveText};
use crate::save::{SaveError, Saves};

impl SaverState {
    pub fn erases_on_death(&self) -> bool {
        self.settings.borrow().erase_on_death
    }

    pub(super) fn follow_life(&self, alive: bool) {
        self.update_role();
        if self.is_reviving.get() && !alive {
            return self.let_go(Phase::Dead);
        }
        match self.role.get() {
            // A client's file follows the updates of its loan, which tell of life and death too.
            SaveRole::None | SaveRole::Sender => {}
            // The player's own settings decide what becomes of their file.
            SaveRole::Receiver => self.tell_player_of_life(alive),
            SaveRole::Local if alive => drop(self.report(self.live_again())),
            SaveRole::Local if self.erases_on_death() => self.die(),
            SaveRole::Local => {}
        }
    }

    /// Erases the save, but for what is kept on death.
    fn die(&self) {
        let Some(key) = self.key_for_death() else {
            return self.stop_for_death(None);
        };
        let (inventory, this, erased) = (self.inventory().clone(), self.this.clone(), key.clone());
        self.saves().when_settled(move |saves| {
            let (kept, lacks_unnamed) = inventory.save_after_death(&*saves.catalog);
            if lacks_unnamed {
                saves.report_unheard(SaveError::LeftOut(erased.to_string()));
            }
            match saves.erase_for_death(&erased, kept) {
                Ok(text) => (this.upgrade().iter())
                    .for_each(|it| drop(it.left_by_death.replace(text.clone()))),
                Err(error) => saves.report_unheard(error),
            }
        });
        self.stop_for_death(Some(&key));
        self.shelve();
    }

    /// Its key, if it has a save that a death can erase.
    pub(super) fn key_for_death(&self) -> Option<Key> {
        self.held_key().filter(|key| {
            self.phase.get() == Phase::Saving && self.report(self.saves().load(key)).is_ok()
        })
    }

    /// Frees the key for the next body. The death has dealt with the save of `erased`.
    pub(super) fn stop_for_death(&self, erased: Option<&Key>) {
        if matches!(
            self.phase.get(),
            Phase::Dead | Phase::Detached | Phase::Away | Phase::Closed
        ) {
            return;
        }
        if let Some(key) = erased {
            self.is_stale.set(false);
            // Whoever loots the corpse must not be saved before the erasure is.
            self.exchange_with_corpse(key);
        }
        self.phase.set(Phase::Dead);
        self.update_loan();
        self.let_go(Phase::Dead);
    }

    /// It carries on with what it holds, unless the key has gone to another body.
    pub(super) fn live_again(&self) -> Result<(), SaveError> {
        if self.phase.get() != Phase::Dead {
            return Ok(());
        }
        // It died before its save was loaded, so that is still there.
        if self.provenance.get() != Provenance::Stored && self.loads_unasked() {
            self.enter(Phase::Waiting);
            self.review_soon();
            return Ok(());
        }
        let claimed = self
            .claim_key()
            .and_then(|key| match self.saves().load(&key)? {
                Ok(text) if text == *self.left_by_death.borrow() => Ok(key),
                // A later body has had what was kept, and has lost it.
                Ok(None) => {
                    self.discard_shelf();
                    Ok(key)
                }
                _ => Err(SaveError::Superseded(key.to_string())),
            });
        if let Err(SaveError::Loading(_)) = claimed {
            self.is_reviving.set(true);
            self.request_review();
            return Ok(());
        }
        let key = claimed.inspect_err(|_| self.let_go(Phase::Dead))?;
        self.enter(Phase::Saving);
        self.mark_stale();
        // What the corpse was given must not be saved here before it is gone from there.
        self.exchange_with_corpse(&key);
        self.unshelve();
        Ok(())
    }

    fn exchange_with_corpse(&self, key: &Key) {
        let saves = self.saves();
        let autosave = &mut *saves.autosave.borrow_mut();
        (saves.partners.borrow_mut()).note_carrier(autosave, self.inventory(), key);
    }
}

impl Saves {
    /// Replaces the save of `key` with what a death has `kept`, and returns that text.
    fn erase_for_death(&self, key: &Key, kept: Option<SaveFile>) -> Result<SaveText, SaveError> {
        let text = kept.map(|kept| writer::rewrite(&kept, self.stated_key(key)));
        let text: SaveText = text.transpose()?.map(Into::into);
        self.put(key, text.clone());
        Ok(text)
    }

    /// Erases a save that a server has on loan, but for what is kept on death. If the server's `text`
    /// is missing or cannot be read, that is taken from the newest text that this peer has.
    pub(in crate::save) fn erase_loan_for_death(
        &self,
        key: &Key,
        text: Option<&str>,
        saver: Option<&SaverState>,
    ) -> Result<(), SaveError> {
        let sent = text.map(|text| self.parse(key, Ok(Some(text.into()))));
        let save = match sent.unwrap_or_else(|| Err(SaveError::NoTextFromServer(key.to_string()))) {
            Ok(save) => save,
            Err(error) => {
                self.report_unheard(error);
                let unsaved = saver.filter(|it| it.is_stale.get());
                let newest = match unsaved.and_then(|it| it.capture().ok()) {
                    Some(text) => Ok(text),
                    None => self.load(key)?,
                };
                self.parse(key, newest)?
            }
        };
        let kept = save.and_then(|save| save.after_death(&*self.catalog));
        self.erase_for_death(key, kept).map(drop)
    }
}
