//! What the death of an inventory's owner, and a second life, do to its save.

use super::SaverState;
use super::role::SaveRole;
use super::state::{Phase, Provenance};
use crate::save::SaveError;
use crate::save::store::Key;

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

    pub(super) fn die(&self) {
        if matches!(
            self.phase.get(),
            Phase::Dead | Phase::Detached | Phase::Closed
        ) {
            return;
        }
        let saves = self.saves();
        let key = self
            .held_key()
            .filter(|_| self.phase.get() == Phase::Saving);
        if let Some(key) = key
            .as_ref()
            .filter(|key| self.report(saves.load(key)).is_ok())
        {
            saves.put(key, None);
            self.is_stale.set(false);
            // Whoever loots the corpse must not be saved before the erasure is.
            self.exchange_with_corpse(key);
        }
        self.phase.set(Phase::Dead);
        self.update_loan();
        self.let_go(Phase::Dead);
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
                Ok(None) => Ok(key),
                _ => Err(SaveError::Superseded(key.to_string())),
            });
        let key = claimed.inspect_err(|_| self.let_go(Phase::Dead))?;
        self.enter(Phase::Saving);
        self.mark_stale();
        // What the corpse was given must not be saved here before it is gone from there.
        self.exchange_with_corpse(&key);
        Ok(())
    }

    fn exchange_with_corpse(&self, key: &Key) {
        let saves = self.saves();
        let autosave = &mut *saves.autosave.borrow_mut();
        (saves.partners.borrow_mut()).note_carrier(autosave, self.inventory(), key);
    }
}
