//! When a saver writes or erases, and when it must not.

use super::SaverState;
use super::role::SaveRole;
use super::state::Phase;
use crate::commit::is_changing;
use crate::refusal::{Refusal, require};
use crate::save::SaveError;

impl SaverState {
    /// A game that loaded offline may have joined a server since its role was last reviewed.
    pub(super) fn may_write(&self) -> bool {
        let is_displaced = self.role.get() == SaveRole::Local && self.inventory.is_replica();
        self.phase.get() == Phase::Saving && !is_displaced
    }

    pub(super) fn mark_dirty(&self) {
        let settings = self.settings.borrow();
        if settings.autosave && self.phase.get() == Phase::Saving && !self.is_dirty.replace(true) {
            self.saves.note_dirty(self.this.clone(), settings.delay);
        }
    }

    /// The key and text to write, if anything has changed.
    pub(in crate::save) fn capture(&self) -> Option<(String, String)> {
        if !self.is_dirty.replace(false) || !self.may_write() {
            return None;
        }
        let text = self.report(self.contents().serialize()).ok()?;
        Some((self.held_key.borrow().clone()?, text))
    }

    /// Puts its text into the next write, whether or not it has changed.
    pub(super) fn hand_over(&self) -> Result<(), SaveError> {
        require(!is_changing(), Refusal::Busy)?;
        self.review();
        match self.key().as_str() {
            "" => return Err(SaveError::NoKey),
            _ if !self.may_write() => return Err(SaveError::NotSaving),
            key => self.saves.put(key, Some(self.contents().serialize()?)),
        }
        self.is_dirty.set(false);
        Ok(())
    }

    pub(super) fn erase(&self) -> Result<(), SaveError> {
        self.update_role();
        require(self.role.get().has_file(), Refusal::NotAuthority)?;
        self.saves.put(&self.claim_key()?, None);
        self.is_dirty.set(false);
        match self.phase.get() {
            Phase::Blocked | Phase::Stopped => self.phase.set(Phase::Saving),
            Phase::Dead => self.let_go(Phase::Dead),
            Phase::Waiting | Phase::Saving | Phase::Closed => {}
        }
        Ok(())
    }

    pub(super) fn follow_life(&self, alive: bool) {
        if alive || !self.settings.borrow().erase_on_death {
            return;
        }
        self.update_role();
        // Only the answer tells whether a loadout that is on its way has gone into the dead body.
        if self.role.get() == SaveRole::None || self.is_sending() {
            return;
        }
        let key = self.held_key.borrow().clone();
        let key = key.filter(|_| self.phase.get() == Phase::Saving);
        self.is_dirty.set(false);
        self.let_go(Phase::Dead);
        if let Some(key) = key {
            self.saves.put(&key, None);
        }
    }
}
