//! When a keeper loads.

use super::duty::Duty;
use super::state::Phase;
use super::{Custody, KeeperEvent, KeeperState};
use crate::commit::is_changing;
use crate::inventory::Observer;
use crate::refusal::require;
use crate::save::format::SaveFile;
use crate::save::{LoadReport, SaveError, text};
use crate::{Inventory, Refusal, limits};

/// The ticks that a keeper waits for a taken key before it says so. A level that is being replaced
/// lets go of its keys within that time.
const PATIENCE: u8 = 3;

impl KeeperState {
    /// A player's body gets its peer in the frame that it is spawned, so that must wait for a tick.
    pub(super) fn review_soon(&self) {
        self.audience_changed();
        if self.custody() == Custody::Server {
            self.review();
        }
    }

    /// Finds out what its duty is now, and loads if it can.
    pub(in crate::save) fn review(&self) {
        if is_changing() || !self.needs_review.replace(false) {
            return;
        }
        self.update_duty();
        let duty = self.duty.get();
        if self.phase.get() != Phase::Waiting || !duty.has_file() || self.is_sending() {
            return;
        }
        match self.claim_key() {
            Ok(key) if duty == Duty::Send => self.send_loadout(&key),
            Ok(_) if !self.loads_unasked() => self.start_without_loading(),
            Ok(key) => drop(self.report(self.load(&key))),
            Err(SaveError::NoKey) => {}
            Err(taken) => {
                let waited = self.ticks_without_key.get();
                self.ticks_without_key.set(waited.saturating_add(1));
                self.audience_changed();
                if waited == PATIENCE {
                    self.tell(KeeperEvent::Failed(taken));
                }
            }
        }
    }

    /// A player's file has only one way in, which is on joining.
    fn loads_unasked(&self) -> bool {
        self.settings.borrow().autosave || self.custody() == Custody::Player
    }

    fn start_without_loading(&self) {
        self.start_saving(None);
        if !self.has_readable_file() {
            self.phase.set(Phase::Stopped);
        }
    }

    pub(super) fn reload(&self) -> Result<Option<LoadReport>, SaveError> {
        require(!is_changing(), Refusal::Busy)?;
        self.update_duty();
        require(self.duty.get() == Duty::Keep, Refusal::NotAuthority)?;
        self.load(&self.claim_key()?)
    }

    fn load(&self, key: &str) -> Result<Option<LoadReport>, SaveError> {
        // Listeners hear of the restore once saving has begun, so what they change is saved.
        let loaded = crate::transaction(|| {
            let restore = |text: String| match self.custody() {
                Custody::Server => {
                    let save = text::read(&text, limits::SAVE_BYTES)?;
                    self.subject().restore(save, &*self.saves.catalog)
                }
                Custody::Player => self.take_loadout(&text),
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
        self.tell(KeeperEvent::Loaded(report));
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

impl Inventory {
    /// False while it waits for its save, which would replace anything that a player did with it.
    pub fn is_ready(&self) -> bool {
        let ground_keeper = self.sharing().ground_keeper.borrow().upgrade();
        self.keeper()
            .into_iter()
            .chain(ground_keeper)
            .all(|keeper| {
                let is_waiting = matches!(keeper.phase.get(), Phase::Waiting | Phase::Blocked);
                let is_elsewhere =
                    || keeper.duty.get() == Duty::None && self.check_writable().is_err();
                !is_waiting || is_elsewhere()
            })
    }
}
