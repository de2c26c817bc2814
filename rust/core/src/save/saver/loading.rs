//! When a saver loads.

use std::time::Duration;

use super::role::SaveRole;
use super::state::{Phase, Provenance};
use super::{FileOwner, SaverEvent, SaverState};
use crate::commit::{is_changing, transaction};
use crate::refusal::{Refusal, require};
use crate::save::format::{SaveFile, text};
use crate::save::game_time::GameTime;
use crate::save::restore::Size;
use crate::save::store::{Key, SaveText};
use crate::save::{LoadReport, SaveError};

/// The ticks that a saver waits for a taken key before it says so. A level that is being replaced
/// lets go of its keys within that time.
const PATIENCE: u8 = 3;
/// Between two looks at whether another program has let go of a key.
const STORE_RETRY: Duration = Duration::from_millis(250);

/// A saver's wait for its key.
#[derive(Clone, Copy, Default)]
pub(super) struct Wait {
    attempts: u8,
    next_attempt: Duration,
}

impl SaverState {
    /// A player's body gets its peer in the frame that it is spawned, so that must wait for a tick.
    pub fn review_soon(&self) {
        self.request_review();
        self.update_gate();
        if self.file_owner() == FileOwner::Server {
            self.review();
        }
    }

    /// Finds out what its role is now, and loads if it can.
    pub(super) fn review(&self) {
        if is_changing() || !self.needs_review.replace(false) {
            return;
        }
        self.update_role();
        self.review_recipient();
        if self.is_reviving.get() {
            return drop(self.report(self.live_again()));
        }
        let role = self.role.get();
        if self.phase.get() != Phase::Waiting
            || !role.has_file()
            || self.sending.borrow().is_awaiting()
        {
            return;
        }
        if role == SaveRole::Sender && !self.can_send() {
            return self.let_go(Phase::Waiting);
        }
        let is_early = |wait: Wait| self.saves().now() < wait.next_attempt;
        if self.is_queued() || self.wait.get().is_some_and(is_early) {
            return self.request_review();
        }
        let started = self.claim_key().and_then(|key| match role {
            SaveRole::Sender => self.start_sending(&key),
            _ if self.loads_unasked() => self.load(&key).map(drop),
            _ => self.start_without_loading(&key),
        });
        match started {
            Ok(()) | Err(SaveError::NoKey) => {}
            Err(error) if self.phase.get() == Phase::Waiting => self.wait_for_key(error),
            Err(error) => self.tell(SaverEvent::Failed(error)),
        }
    }

    pub(super) fn wait_for_key(&self, cause: SaveError) {
        let mut wait = self.wait.get().unwrap_or_default();
        let (patience, pause) = match cause {
            SaveError::Loading(_) => (None, Duration::ZERO),
            SaveError::KeyTaken(_) => (Some(PATIENCE), Duration::ZERO),
            SaveError::Rejected => (Some(PATIENCE), STORE_RETRY),
            _ => (Some(0), STORE_RETRY),
        };
        if let Some(patience) = patience {
            if wait.attempts == patience {
                self.tell(SaverEvent::Failed(cause));
            }
            wait.attempts = wait.attempts.saturating_add(1);
        }
        wait.next_attempt = self.saves().now() + pause;
        self.wait.set(Some(wait));
        self.update_gate();
        self.request_review();
    }

    /// A player's file has only one way in, which is on joining.
    pub(super) fn loads_unasked(&self) -> bool {
        self.settings.borrow().autosave
            || self.file_owner() == FileOwner::Player
            || self.saves.borrow().0.is_game()
    }

    /// It does not hold the key in the store until it is asked to load or write.
    fn start_without_loading(&self, key: &Key) -> Result<(), SaveError> {
        self.start_saving(None);
        self.provenance.set(Provenance::Fresh);
        let saves = self.saves();
        if let Ok(text) = saves.load(key) {
            saves.autosave.borrow_mut().release(key);
            saves
                .parse(key, text)
                .inspect_err(|_| self.enter(Phase::Stopped))?;
        }
        Ok(())
    }

    pub(super) fn reload(&self) -> Result<Option<LoadReport>, SaveError> {
        require(!is_changing(), Refusal::Busy)?;
        self.update_role();
        require(self.role.get() == SaveRole::Local, Refusal::NotAuthority)?;
        let key = self.claim_key()?;
        self.keep_exchange(&key)?;
        self.load(&key).inspect_err(|error| {
            if let SaveError::Loading(_) = error {
                self.enter(Phase::Waiting);
                self.request_review();
            }
        })
    }

    /// Takes a key that no name leads to.
    pub(super) fn claim_as(&self, key: Key) -> Result<Key, SaveError> {
        self.role.set(SaveRole::Local);
        self.key.replace(Some(key));
        self.claim_key()
    }

    pub(super) fn load_as(&self, key: Key) -> Result<(), SaveError> {
        let (key, saves) = (self.claim_as(key)?, self.saves());
        let save = saves.parse(&key, saves.load(&key)?)?;
        let (data, moment) = save.map(|save| (save.data, save.clock)).unzip();
        self.inventory()
            .host_as::<GameTime>()
            .iter()
            .for_each(|time| time.moment.set(moment.flatten()));
        self.inventory().set_loaded_data(data.unwrap_or_default())?;
        self.enter(Phase::Saving);
        self.provenance.set(Provenance::Stored);
        Ok(())
    }

    pub(super) fn load(&self, key: &Key) -> Result<Option<LoadReport>, SaveError> {
        let saves = self.saves();
        let text = saves.demand(key)?;
        // Listeners hear of the restore once saving has begun, so what they change is saved.
        let loaded = transaction(|| self.take_text(key, text?));
        self.end_restore();
        match &loaded {
            Ok(_) | Err(SaveError::NotSaving | SaveError::Refused(Refusal::Busy)) => {}
            Err(error) => {
                self.discard_change(key);
                self.enter(if *error == SaveError::Rejected {
                    Phase::Stopped
                } else {
                    Phase::Unreadable
                });
            }
        }
        loaded.map_err(|error| error.in_file(saves.describe(key)))
    }

    pub(super) fn take_text(
        &self,
        key: &Key,
        text: SaveText,
    ) -> Result<Option<LoadReport>, SaveError> {
        let saves = self.saves();
        let provenance = self.provenance.get();
        let report = match (text.as_deref(), self.file_owner()) {
            (None, _) if provenance == Provenance::OtherGame => self.reset().map(|()| None)?,
            (None, _) => None,
            (Some(text), FileOwner::Player) => {
                Some(self.take_loadout(text, self.size(Size::Larger))?)
            }
            (Some(_), FileOwner::Server) => saves
                .parse(key, Ok(text.clone()))?
                .map(|it| self.restore(it))
                .transpose()?,
        };
        // The game's veto may have closed it, or given it another key.
        if self.held_key().as_ref() != Some(key) {
            return Err(SaveError::NotSaving);
        }
        self.discard_change(key);
        self.sending.take();
        self.start_saving(report);
        self.is_restoring.update(|it| it || report.is_some());
        let is_out_of_date = match &text {
            // What the game has put in since it began is in no save yet.
            None if self.inventory().host().starts_by_chance() => provenance != Provenance::Server,
            None => {
                matches!(provenance, Provenance::Fresh | Provenance::Stored)
                    && !self.contents.is_blank()
            }
            Some(text) => saves
                .stated_key(key)
                .is_some_and(|name| text::stated_key(text).as_deref() != Some(name)),
        };
        if is_out_of_date {
            self.mark_stale();
        }
        Ok(report)
    }

    pub(super) fn size(&self, otherwise: Size) -> Size {
        if self.settings.borrow().keep_size {
            Size::Present
        } else {
            otherwise
        }
    }

    pub fn restore(&self, save: SaveFile) -> Result<LoadReport, SaveError> {
        (self.contents).restore(save, &*self.saves().catalog, self.size(Size::Saved))
    }

    /// A save that gives no size, as after a death, gets that of a new inventory.
    pub fn restore_as_new(&self, mut save: SaveFile) -> Result<LoadReport, SaveError> {
        let first = self.first_slots.get();
        save.slots = save.slots.or(Some(first.count() as i64));
        save.width = save.width.or(first.width().map(i64::from));
        self.restore(save)
    }

    /// As a part of the open change, makes the inventory what it is in a new game.
    pub fn reset(&self) -> Result<(), SaveError> {
        let (inventory, slots) = (self.inventory(), self.first_slots.get());
        let was_new = self.contents.is_blank() && inventory.tree().layout().slots == slots;
        self.restore_as_new(SaveFile::of(Vec::new()))?;
        inventory.regardless_of_save(|| self.host.restock());
        // Start items can be made again, so they need no save until something happens to them.
        self.is_restoring.set(!was_new || !self.contents.is_blank());
        Ok(())
    }

    pub fn end_restore(&self) {
        self.is_restoring.set(false);
    }

    pub(super) fn start_saving(&self, report: Option<LoadReport>) {
        self.enter(Phase::Saving);
        self.provenance.set(Provenance::Stored);
        self.has_loaded_save.set(report.is_some());
        self.tell(SaverEvent::Loaded(report));
        self.key()
            .iter()
            .for_each(|key| self.saves().look_for_mail(key));
    }
}
