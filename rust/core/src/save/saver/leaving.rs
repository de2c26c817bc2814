//! What becomes of a saver when its key goes to another server.

use super::state::{Phase, Provenance};
use super::{SaverEvent, SaverState};
use crate::commit::Inventory;
use crate::save::SaveError;
use crate::save::format::SaveFile;
use crate::save::restore::Size;
use crate::save::store::Key;

impl SaverState {
    pub fn has_loaded(&self) -> bool {
        self.phase.get() != Phase::Waiting
    }

    /// Frees the key, and takes no more changes. Unless it `is_saved` first, what is unsaved is lost.
    pub fn leave(&self, is_saved: bool) {
        let lost = self.key().filter(|_| !is_saved);
        if let Some(key) = lost {
            self.is_stale.set(false);
            self.phase.set(Phase::Away);
            self.tell(SaverEvent::Failed(SaveError::Lost(key.to_string())));
        }
        self.let_go(Phase::Away);
        self.tell(SaverEvent::HandedOver);
    }

    /// Its items are on another server now. A copy that stayed could be saved under another key.
    pub fn empty(&self) -> Result<(), SaveError> {
        let nothing = SaveFile::of(Vec::new());
        (self.contents)
            .restore(nothing, &*self.saves().catalog, Size::Present)
            .map(drop)
    }

    /// As a part of the open change, goes back to its last write.
    pub fn roll_back(&self, lost: &Key) {
        let Some(key) = self
            .held_key()
            .filter(|_| self.phase.get() == Phase::Saving)
        else {
            return;
        };
        self.is_stale.set(false);
        self.tell(SaverEvent::Failed(SaveError::RolledBack {
            key: key.to_string(),
            lost: lost.to_string(),
        }));
        // If it has no save yet, it is new again.
        self.provenance.set(Provenance::OtherGame);
        let restored = match key.is_games() {
            true => self.load_as(key),
            false => {
                (self.saves().load(&key)).and_then(|text| self.take_text(&key, text?).map(drop))
            }
        };
        if self.report(restored).is_err() {
            self.enter(Phase::Unreadable);
            let _ = self.empty();
        }
    }
}

impl Inventory {
    /// Whether a crash would lose all of it: no save has it, here or with a player.
    pub(in crate::save) fn is_kept_by_nobody(&self) -> bool {
        self.linked_saver()
            .is_none_or(|saver| saver.phase.get() == Phase::Dead)
    }
}
