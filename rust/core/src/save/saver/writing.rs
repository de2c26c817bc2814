//! What a saver tells the autosave: that its inventory has changed, and with whom.

use std::time::Duration;

use super::SaverState;
use super::role::SaveRole;
use super::state::{Phase, Provenance};
use crate::commit::{Change, Observer, is_changing};
use crate::refusal::{Refusal, require};
use crate::save::SaveError;
use crate::save::format::writer::Unnamed;
use crate::save::restore::Contents;
use crate::save::store::{Key, SaveText};

impl Observer for SaverState {
    fn committed(&self, commit: &[Change], index: usize) {
        let (change, inventory) = (&commit[index], self.inventory());
        let is_roster = self.contents.ground.is_some() && change.inventory == *inventory;
        if is_roster {
            let new = change.items.iter().filter(|it| it.before.is_none());
            self.attach_to_drops(new.filter_map(|it| Some(&it.after.as_ref()?.item)));
        }
        if inventory.is_replica() && self.role.get() != SaveRole::Sender {
            self.provenance.set(Provenance::Server);
        } else if self.provenance.get() == Provenance::Server {
            self.provenance.set(Provenance::Fresh);
        }
        if self.is_restoring.get() {
            // A ground's restore is one commit of many inventories.
            let is_own = |later: &Change| later.inventory.is_kept_by(self);
            return self
                .is_restoring
                .set(self.contents.ground.is_some() && commit[index + 1..].iter().any(is_own));
        }
        self.note_change_for_player();
        self.mark_stale();
        self.note_partners(commit, index, is_roster);
        self.note_for_ledger(commit, index);
    }

    fn audience_changed(&self) {
        self.request_review();
    }
}

impl SaverState {
    /// A game that loaded offline may have joined a server since its role was last reviewed.
    pub(super) fn may_write(&self) -> bool {
        let is_displaced = match self.role.get() {
            SaveRole::Local => self.inventory().is_replica(),
            SaveRole::Sender => self.sending.borrow().is_partial,
            SaveRole::Receiver | SaveRole::None => false,
        };
        self.phase.get() == Phase::Saving && !is_displaced
    }

    /// Whether its changes are changes of its key's save. Those of an inventory that never
    /// autosaves are not, until it has loaded or written that save.
    pub(super) fn is_recording(&self) -> bool {
        self.may_write()
            && (self.settings.borrow().autosave || self.provenance.get() == Provenance::Stored)
    }

    /// Outside a game no clock is saved, so an item is as old after a restart as its last text says.
    pub fn note_ageing(&self) {
        let has_aged =
            self.inventory().tree().next_spoil_time().is_some() || self.contents.has_ageing_drops();
        if has_aged && !self.saves().is_game() && self.settings.borrow().autosave {
            self.mark_stale();
        }
    }

    pub fn mark_stale(&self) {
        self.is_erased.set(false);
        if self.is_stale.get() || !self.is_recording() {
            return;
        }
        if let Some(key) = self.held_key() {
            self.is_stale.set(true);
            self.saves().autosave.borrow_mut().mark_stale(&key);
            self.schedule(&key, self.settings.borrow().delay);
        }
    }

    fn schedule(&self, key: &Key, delay: Duration) {
        if self.settings.borrow().autosave {
            let is_players = !self.inventory().owners().is_empty();
            self.saves()
                .autosave
                .borrow_mut()
                .schedule(key, delay, is_players);
        }
    }

    pub(super) fn hurry(&self) {
        if let Some(key) = self.held_key().filter(|_| self.is_stale.get()) {
            self.schedule(&key, Duration::ZERO);
        }
    }

    fn note_partners(&self, commit: &[Change], index: usize, is_roster: bool) {
        let key = self.key.borrow();
        let Some(key) = key.as_ref().filter(|_| self.is_stale.get()) else {
            return;
        };
        let saves = &self.saves.borrow().0;
        let (mut partners, change) = (saves.partners.borrow_mut(), &commit[index]);
        if saves.is_game() && self.changed_in.replace(Some(saves.ticks())) != Some(saves.ticks()) {
            partners.note_change(key);
        }
        if is_roster {
            let entries = change
                .items
                .iter()
                .filter(|it| it.before.is_none() || it.after.is_none());
            entries.for_each(|entry| partners.note_flow(key, None, entry.before.is_none()));
        } else if commit.len() == 1 {
            return partners.note_units(key, change);
        }
        // Each saver of a commit looks as far as the next one, so together they see it once.
        let autosave = &mut *saves.autosave.borrow_mut();
        let sides: [&mut dyn Iterator<Item = &Change>; 2] = [
            &mut commit[..index].iter().rev(),
            &mut commit[index + 1..].iter(),
        ];
        for side in sides {
            for other in side {
                match other.inventory.recorded_key() {
                    Some(partner) => {
                        autosave.join(key, &partner);
                        break;
                    }
                    None => partners.note_carrier(autosave, &other.inventory, key),
                }
            }
        }
    }

    /// The tick of its last change, if it is in play and could take an item now.
    pub fn ready_for_mail(&self) -> Option<u64> {
        let is_ready = self.may_write()
            && self.role.get() == SaveRole::Local
            && self.contents.ground.is_none();
        is_ready.then(|| self.changed_in.get().unwrap_or(0))
    }

    /// Whether the game has removed a drop behind the roster's back.
    pub fn notice_removed_drops(&self) -> bool {
        let has_removed = self
            .contents
            .ground
            .as_ref()
            .is_some_and(|it| it.take_removals());
        if let Some(key) = self
            .held_key()
            .filter(|_| has_removed && self.is_recording())
        {
            self.mark_stale();
            self.saves()
                .partners
                .borrow_mut()
                .note_flow(&key, None, false);
        }
        has_removed
    }

    /// Its text, for the autosave.
    pub fn capture(&self) -> Result<SaveText, SaveError> {
        let key = self
            .held_key()
            .filter(|_| self.may_write())
            .ok_or(SaveError::NotSaving)?;
        let text = self
            .saves()
            .serialize(&key, &self.contents, Unnamed::Refuse)?;
        self.is_stale.set(false);
        Ok(text)
    }

    pub(super) fn discard_change(&self, key: &Key) {
        if self.is_stale.replace(false) {
            self.saves().autosave.borrow_mut().discard(key);
        }
    }

    fn is_needed_by_partner(&self, key: &Key) -> bool {
        let saves = self.saves();
        self.is_stale.get() && {
            saves.join_recent();
            saves.autosave.borrow_mut().is_needed_by_partner(key)
        }
    }

    /// A partner is going to save what it got from here, so that cannot be taken back by a load.
    pub(super) fn keep_exchange(&self, key: &Key) -> Result<(), SaveError> {
        if self.is_needed_by_partner(key) {
            let text = self.capture()?;
            self.saves().autosave.borrow_mut().put(key, text);
        }
        Ok(())
    }

    /// What must still be saved under `key`, as the saver lets go of it.
    pub(super) fn take_unsaved(&self, key: &Key) -> Option<Contents> {
        self.notice_removed_drops();
        self.note_ageing();
        let is_wanted = || {
            self.settings.borrow().autosave
                || self.saves().is_game()
                || self.is_needed_by_partner(key)
        };
        if !(self.is_stale.get() && self.may_write() && is_wanted()) {
            self.discard_change(key);
            return None;
        }
        self.hurry();
        self.is_stale.set(false);
        Some(self.contents.clone())
    }

    pub(super) fn follow_autosave_switch(&self, is_on: bool) {
        let Some(key) = self.held_key().filter(|_| self.may_write()) else {
            return self.request_review();
        };
        let needs_change = self.saves().is_game() || self.is_needed_by_partner(&key);
        if !is_on && !needs_change {
            self.discard_change(&key);
        } else if is_on && self.report(self.take_over_save(&key)).is_ok() {
            self.is_stale.set(false);
            self.mark_stale();
        }
    }

    /// Makes the present contents the ones that its key's save is to have.
    pub(super) fn take_over_save(&self, key: &Key) -> Result<(), SaveError> {
        if self.provenance.get() != Provenance::Stored {
            let _replaced = self.saves().load(key).inspect_err(|_| {
                if self.settings.borrow().autosave {
                    self.enter(Phase::Stopped);
                }
            })?;
            self.provenance.set(Provenance::Stored);
        }
        Ok(())
    }

    /// Has its text written with the next flush, whether or not it has changed.
    pub(super) fn demand_write(&self) -> Result<Key, SaveError> {
        require(!is_changing(), Refusal::Busy)?;
        self.review();
        self.key().ok_or(SaveError::NoKey)?;
        let key = self
            .held_key()
            .filter(|_| self.may_write())
            .ok_or(SaveError::NotSaving)?;
        self.take_over_save(&key)?;
        self.mark_stale();
        Ok(key)
    }

    pub fn erase(&self) -> Result<(), SaveError> {
        self.update_role();
        require(self.role.get().has_file(), Refusal::NotAuthority)?;
        if self.phase.get() == Phase::Away {
            return Err(SaveError::NotSaving);
        }
        self.saves().erase(&self.claim_key()?)?;
        self.is_stale.set(false);
        match self.phase.get() {
            Phase::Unreadable | Phase::Stopped => {
                self.enter(Phase::Saving);
                self.provenance.set(Provenance::Stored);
            }
            Phase::Dead => self.let_go(Phase::Dead),
            Phase::Waiting | Phase::Saving | Phase::Detached | Phase::Away | Phase::Closed => {}
        }
        self.is_erased.set(true);
        Ok(())
    }
}
