//! When a saver loads.

use super::role::SaveRole;
use super::state::Phase;
use super::{FileOwner, SaverEvent, SaverState};
use crate::commit::{Observer, is_changing};
use crate::limits;
use crate::refusal::{Refusal, require};
use crate::save::format::SaveFile;
use crate::save::{LoadReport, SaveError, text};

/// The ticks that a saver waits for a taken key before it says so. A level that is being replaced
/// lets go of its keys within that time.
const PATIENCE: u8 = 3;

impl SaverState {
    /// A player's body gets its peer in the frame that it is spawned, so that must wait for a tick.
    pub(super) fn review_soon(&self) {
        self.audience_changed();
        if self.file_owner() == FileOwner::Server {
            self.review();
        }
    }

    /// Finds out what its role is now, and loads if it can.
    pub(in crate::save) fn review(&self) {
        if is_changing() || !self.needs_review.replace(false) {
            return;
        }
        self.update_role();
        let role = self.role.get();
        if self.phase.get() != Phase::Waiting || !role.has_file() || self.is_sending() {
            return;
        }
        match self.claim_key() {
            Ok(key) if role == SaveRole::Sender => self.send_loadout(&key),
            Ok(_) if !self.loads_unasked() => self.start_without_loading(),
            Ok(key) => drop(self.report(self.load(&key))),
            Err(SaveError::NoKey) => {}
            Err(taken) => {
                let waited = self.ticks_without_key.get();
                self.ticks_without_key.set(waited.saturating_add(1));
                self.audience_changed();
                if waited == PATIENCE {
                    self.tell(SaverEvent::Failed(taken));
                }
            }
        }
    }

    /// A player's file has only one way in, which is on joining.
    fn loads_unasked(&self) -> bool {
        self.settings.borrow().autosave || self.file_owner() == FileOwner::Player
    }

    fn start_without_loading(&self) {
        self.start_saving(None);
        if !self.has_readable_file() {
            self.phase.set(Phase::Stopped);
        }
    }

    pub(super) fn reload(&self) -> Result<Option<LoadReport>, SaveError> {
        require(!is_changing(), Refusal::Busy)?;
        self.update_role();
        require(self.role.get() == SaveRole::Local, Refusal::NotAuthority)?;
        self.load(&self.claim_key()?)
    }

    fn load(&self, key: &str) -> Result<Option<LoadReport>, SaveError> {
        // Listeners hear of the restore once saving has begun, so what they change is saved.
        let loaded = crate::commit::transaction(|| {
            let restore = |text: String| match self.file_owner() {
                FileOwner::Server => {
                    let save = text::read(&text, limits::SAVE_BYTES)?;
                    self.contents().restore(save, &*self.saves.catalog)
                }
                FileOwner::Player => self.take_loadout(&text),
            };
            let report = self.saves.read(key)?.map(restore).transpose()?;
            // The game's veto may have closed it, or given it another key.
            if self.held_key.borrow().as_deref() != Some(key) {
                return Err(SaveError::NotSaving);
            }
            self.start_saving(report);
            self.is_restoring.set(report.is_some());
            // Whatever the game has put in since it began is in no file yet.
            if !self.has_followed.take() && report.is_none() && !self.inventory.tree().is_empty() {
                self.mark_dirty();
            }
            Ok(report)
        });
        self.is_restoring.set(false);
        match &loaded {
            Ok(_) | Err(SaveError::NotSaving | SaveError::Refused(Refusal::Busy)) => {}
            Err(SaveError::Rejected) => self.phase.set(Phase::Stopped),
            Err(_) => self.phase.set(Phase::Blocked),
        }
        loaded.map_err(|error| error.in_file(self.saves.describe(key)))
    }

    pub(super) fn start_saving(&self, report: Option<LoadReport>) {
        self.phase.set(Phase::Saving);
        self.is_dirty.set(false);
        self.tell(SaverEvent::Loaded(report));
    }

    /// The text of a key, if there is one, and only if it is a save.
    pub(super) fn read_checked(&self, key: &str, most: usize) -> Result<Option<String>, SaveError> {
        let checked = |save: String| text::read::<SaveFile>(&save, most).and(Ok(save));
        let read = self.saves.read(key);
        let read = read.and_then(|save| save.map(checked).transpose());
        read.map_err(|error| error.in_file(self.saves.describe(key)))
    }

    pub(super) fn has_readable_file(&self) -> bool {
        let key = self.claim_key();
        let read = key.and_then(|key| self.read_checked(&key, limits::SAVE_BYTES));
        self.report(read).is_ok()
    }
}
