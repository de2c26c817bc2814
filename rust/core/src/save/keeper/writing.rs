//! When a keeper writes or erases, and when it must not.

use super::KeeperState;
use super::duty::Duty;
use super::state::Phase;
use crate::commit::is_changing;
use crate::refusal::require;
use crate::save::SaveError;
use crate::{Inventory, Refusal, Sight};

impl KeeperState {
    /// A game that loaded offline may have joined a server since its duty was last reviewed.
    pub(super) fn may_write(&self) -> bool {
        let is_displaced = self.duty.get() == Duty::Keep && self.inventory.is_replica();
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
        let text = self.report(self.subject().serialize()).ok()?;
        Some((self.held_key.borrow().clone()?, text))
    }

    /// Puts its text into the next write, whether or not it has changed.
    pub(super) fn hand_over(&self) -> Result<(), SaveError> {
        require(!is_changing(), Refusal::Busy)?;
        self.review();
        match self.key().as_str() {
            "" => return Err(SaveError::NoKey),
            _ if !self.may_write() => return Err(SaveError::NotSaving),
            key => self.saves.put(key, Some(self.subject().serialize()?)),
        }
        self.is_dirty.set(false);
        Ok(())
    }

    pub(super) fn erase(&self) -> Result<(), SaveError> {
        self.update_duty();
        require(self.duty.get().has_file(), Refusal::NotAuthority)?;
        self.saves.put(&self.claim_key()?, None);
        self.is_dirty.set(false);
        match self.phase.get() {
            Phase::Blocked | Phase::Stopped => self.phase.set(Phase::Saving),
            Phase::Dead => self.let_go(Phase::Dead),
            Phase::Waiting | Phase::Saving | Phase::Closed => {}
        }
        Ok(())
    }

    pub(crate) fn owner_changed_life(&self, alive: bool) {
        if alive || !self.settings.borrow().erase_on_death {
            return;
        }
        self.update_duty();
        // Only the answer tells whether a loadout that is on its way has gone into the dead body.
        if self.duty.get() == Duty::None || self.is_sending() {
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

impl Inventory {
    /// A server's state is about to replace the contents. Only the whole of a player's own
    /// inventory may reach their file, so in any other case what is unsaved is taken first.
    pub(crate) fn expect_snapshot(&self, sight: Sight) {
        let Some(keeper) = self.keeper() else {
            return;
        };
        let goes_on = keeper.duty.get() == Duty::Send && sight == Sight::Full;
        if keeper.phase.get() == Phase::Saving && !goes_on {
            if let Some((key, text)) = keeper.capture() {
                keeper.saves.put(&key, Some(text));
            }
            keeper.let_go(Phase::Stopped);
        }
    }
}
