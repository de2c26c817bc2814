//! A saver's part in a save slot.

use super::role::SaveRole;
use super::state::Phase;
use super::{SaverEvent, SaverState};
use crate::save::LoadReport;

impl SaverState {
    /// Its key in a new save slot, if it takes part in one.
    pub(in crate::save) fn slot_key(&self) -> Option<String> {
        self.review();
        let is_in_play = matches!(self.phase.get(), Phase::Saving | Phase::Stopped);
        let takes_part = self.role.get() == SaveRole::Local && is_in_play;
        self.held_key.borrow().clone().filter(|_| takes_part)
    }

    /// A dead body can too, unless another has its key: loading a slot goes back to when it lived.
    pub(in crate::save) fn can_take_slot(&self) -> bool {
        self.update_role();
        let has_key = self.held_key.borrow().is_some() || !self.saves.is_held(&self.key());
        self.role.get() == SaveRole::Local && has_key
    }

    pub(in crate::save) fn took_slot(&self, report: LoadReport) {
        match self.phase.get() {
            Phase::Blocked | Phase::Stopped => self.phase.set(Phase::Stopped),
            // It has not looked at its own file yet, which may be one that must be left alone.
            Phase::Waiting if !self.has_readable_file() => self.phase.set(Phase::Stopped),
            _ if self.claim_key().is_ok() => self.phase.set(Phase::Saving),
            _ => {}
        }
        self.mark_dirty();
        self.tell(SaverEvent::Loaded(Some(report)));
    }
}
