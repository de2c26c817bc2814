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
    pub(super) fn die(&self) {
        let (inventory, this) = (self.inventory().clone(), self.this.clone());
        let was_saving = self.stop_for_death(|saves, key| {
            saves.when_settled(move |saves| {
                let has_kept = inventory.has_kept(&*saves.catalog);
                let text =
                    saves.erase_for_death(&key, has_kept.then(|| inventory.to_save()).transpose());
                this.upgrade()
                    .iter()
                    .for_each(|it| drop(it.left_by_death.replace(text.clone())));
            })
        });
        if was_saving {
            self.shelve();
        }
    }

    /// Tells whether it had a save, which `erase` has then dealt with.
    pub(super) fn stop_for_death(&self, erase: impl FnOnce(&Saves, Key)) -> bool {
        if matches!(
            self.phase.get(),
            Phase::Dead | Phase::Detached | Phase::Closed
        ) {
            return false;
        }
        let saves = self.saves();
        let key = self.held_key().filter(|key| {
            self.phase.get() == Phase::Saving && self.report(saves.load(key)).is_ok()
        });
        if let Some(key) = &key {
            erase(&saves, key.clone());
            self.is_stale.set(false);
            // Whoever loots the corpse must not be saved before the erasure is.
            self.exchange_with_corpse(key);
        }
        self.phase.set(Phase::Dead);
        self.update_loan();
        self.let_go(Phase::Dead);
        key.is_some()
    }

    /// It carries on with what it holds, unless the key has gone to another body.
    fn live_again(&self) -> Result<(), SaveError> {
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
    /// Gives `key` the text that its owner's death leaves of `save`, and returns that text.
    pub(in crate::save) fn erase_for_death(
        &self,
        key: &Key,
        save: Result<Option<SaveFile>, SaveError>,
    ) -> SaveText {
        let text = save.and_then(|save| {
            let kept = save.and_then(|save| save.after_death(&*self.catalog));
            kept.map(|kept| writer::rewrite(&kept, self.stated_key(key)))
                .transpose()
        });
        let text: SaveText = text
            .unwrap_or_else(|error| {
                self.report_unheard(error);
                None
            })
            .map(Into::into);
        self.put(key, text.clone());
        text
    }
}
