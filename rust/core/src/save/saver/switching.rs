//! A saver's way from one game into the next.

use std::rc::Rc;

use super::role::SaveRole;
use super::state::{Phase, Provenance};
use super::{SaverEvent, SaverState};
use crate::save::Saves;

impl SaverState {
    /// False for one that stays: the game's own values, and a save that a server has on loan.
    fn can_leave_game(&self) -> bool {
        !self.key().is_some_and(|key| key.is_games()) && !self.sending.borrow().is_lent()
    }

    fn leave_game(&self, next: Phase) {
        // A server holds what a player has sent, whatever game it has open.
        if self.role.get() == SaveRole::Receiver {
            return;
        }
        // A scene that opens its game in `_ready()` has already started the savers under it.
        let is_untouched = self.is_in_setup.get() && !self.has_loaded_save.get();
        if let Some(key) = self.held_key().filter(|_| is_untouched) {
            self.discard_change(&key);
            self.provenance.set(Provenance::Fresh);
        }
        if self.provenance.get() == Provenance::Stored {
            self.provenance.set(Provenance::OtherGame);
        }
        self.discard_shelf();
        let is_dead = self.phase.get() == Phase::Dead;
        self.let_go(if is_dead { Phase::Dead } else { next });
    }

    pub fn detach(&self) {
        if self.can_leave_game() {
            self.leave_game(Phase::Detached);
        }
    }

    /// Tells whether it has moved.
    pub fn move_to(&self, saves: &Rc<Saves>) -> bool {
        if !self.can_leave_game() {
            return false;
        }
        self.leave_game(Phase::Waiting);
        let number = saves.enroll(self.this.clone(), self.contents.ground.is_some());
        let (old, old_number) = self.saves.replace((saves.clone(), number));
        old.dismiss(old_number);
        // What it has loaded there and not yet told of is about to be replaced.
        if self.phase.get() == Phase::Waiting {
            (self.events.borrow_mut()).retain(|event| !matches!(event, SaverEvent::Loaded(_)));
        }
        self.is_visit_due.set(false);
        self.changed_in.set(None);
        true
    }
}
