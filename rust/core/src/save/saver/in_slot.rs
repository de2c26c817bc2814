//! A saver's part in a save slot.

use super::role::SaveRole;
use super::state::{Phase, Provenance};
use super::{SaverEvent, SaverState};
use crate::save::store::Key;
use crate::save::{LoadReport, SaveError};

impl SaverState {
    /// Its key in a new save slot, if it takes part in one.
    pub fn slot_key(&self) -> Option<Key> {
        self.review();
        let is_in_play = matches!(self.phase.get(), Phase::Saving | Phase::Stopped);
        // A client's own save is out of date in the store while its replica is.
        let takes_part =
            self.role.get() == SaveRole::Local || (self.is_stale.get() && self.saves().is_game());
        // A game's slot has the keys that its store has, even while an erased one's node lingers.
        let is_gone = self.is_erased.get() && self.saves().is_game();
        self.held_key()
            .filter(|_| is_in_play && takes_part && !is_gone)
    }

    /// A dead body takes its save too, unless another has its key: a slot goes back to when it lived.
    pub fn key_to_take_from_slot(&self) -> Option<Key> {
        self.update_role();
        let is_free = |key: &Key| self.holds_key() || self.saves().holder(key).is_none();
        let takes_part = self.role.get() == SaveRole::Local && self.phase.get() != Phase::Detached;
        self.key().filter(|key| takes_part && is_free(key))
    }

    /// A corpse holds no key, but may have items that the slot puts back elsewhere.
    pub fn is_reset_by_slot(&self) -> bool {
        self.holds_key() || self.phase.get() == Phase::Dead
    }

    /// `None` if the slot lacked its key, so that it is new again.
    pub fn took_slot(&self, report: Option<LoadReport>) {
        self.has_shelf.set(false);
        match self.saves().is_game() {
            true => self.follow_game_into_slot(report),
            false => self.follow_slot_alone(),
        }
        self.tell(SaverEvent::Loaded(report));
    }

    /// The game has already given its key the slot's text.
    fn follow_game_into_slot(&self, report: Option<LoadReport>) {
        // The key of a corpse that is new again stays free for the next body.
        if report.is_none() && self.phase.get() == Phase::Dead {
            return;
        }
        if self
            .report(self.claim_key().and_then(|key| self.saves().load(&key)))
            .is_ok()
        {
            self.is_stale.set(false);
            self.enter(Phase::Saving);
            self.provenance.set(Provenance::Stored);
            self.has_loaded_save.set(report.is_some());
            if report.is_none() && self.inventory().host().starts_by_chance() {
                self.mark_stale();
            }
        }
    }

    fn follow_slot_alone(&self) {
        let is_autosaved = self.settings.borrow().autosave;
        let may_write = match self.phase.get() {
            Phase::Unreadable | Phase::Stopped => false,
            _ => self.report(self.claim_for_slot(is_autosaved)).is_ok(),
        };
        self.enter(if may_write {
            Phase::Saving
        } else {
            Phase::Stopped
        });
        // Without autosave, a slot leaves its own file alone.
        if let Some(key) = self.held_key().filter(|_| !is_autosaved) {
            self.discard_change(&key);
        }
        self.provenance.set(if is_autosaved {
            Provenance::Stored
        } else {
            Provenance::Fresh
        });
        self.mark_stale();
    }

    fn claim_for_slot(&self, is_autosaved: bool) -> Result<(), SaveError> {
        let (key, saves) = (self.claim_key()?, self.saves());
        if self.phase.get() != Phase::Saving && (is_autosaved || self.phase.get() == Phase::Waiting)
        {
            // It has not looked at its own file, which may be one that must be left alone.
            saves.parse(&key, saves.load(&key)?)?;
        }
        Ok(())
    }
}
