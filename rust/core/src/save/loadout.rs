//! A save that a player keeps, on its way from their file into the server's inventory.

use super::format::{self, SaveFile};
use super::keeper::{Duty, Phase};
use super::restore::Source;
use super::{KeeperEvent, KeeperState, LoadReport, SaveError};
use crate::refusal::require;
use crate::{Outcome, Refusal, Request, RequestNumber, commit, limits};

/// Each part waits for the answer to the one before, so that no transport's buffer overflows.
const PART_BYTES: usize = limits::DATA_BYTES;

/// Either end of a transfer. An empty text says that the player has no save.
#[derive(Default)]
pub(crate) struct Upload {
    bytes: Vec<u8>,
    /// On the client: how much has gone, and the request that carries the latest part.
    sent: usize,
    awaited: Option<RequestNumber>,
    /// On the client: its file could not be used, so it joins without it and leaves it alone.
    is_stand_in: bool,
    /// On the server: this body has had its one loadout.
    is_spent: bool,
}

impl Upload {
    pub fn abandon(&mut self) {
        *self = Self {
            is_spent: self.is_spent,
            ..Self::default()
        };
    }
}

impl KeeperState {
    /// Validates a player's save, shows it to the game, and only then lets it in.
    pub(super) fn take_loadout(&self, text: &str) -> Result<LoadReport, SaveError> {
        let save = format::read(text, limits::LOADOUT_BYTES)?;
        let restored = (self.inventory).draft(save, &*self.saves.catalog, Source::Loadout)?;
        if !commit::ask(|| self.host.accept_loadout(&restored.draft, restored.report)) {
            return Err(SaveError::Rejected);
        }
        self.inventory.adopt(&restored)
    }

    /// On the server. The answer to the last part is minus the number of stacks that were moved.
    pub(crate) fn receive_upload(&self, part: &[u8], is_last: bool) -> Result<Outcome, Refusal> {
        self.update_duty();
        let mut upload = self.upload.borrow_mut();
        let is_expected = self.duty.get() == Duty::Receive && self.phase.get() == Phase::Waiting;
        require(is_expected && !upload.is_spent, Refusal::NotAllowed)?;
        upload.bytes.extend(part);
        if !is_last && upload.bytes.len() <= limits::LOADOUT_BYTES {
            return Ok(Outcome::OK);
        }
        upload.is_spent = true;
        let bytes = std::mem::take(&mut upload.bytes);
        drop(upload);

        self.phase.set(Phase::Stopped);
        let loaded = match bytes.len() {
            0 => Ok(None),
            1..=limits::LOADOUT_BYTES => {
                let text = format::decode(bytes);
                commit::acting(None, || self.take_loadout(&text?).map(Some))
            }
            _ => Err(SaveError::TooLarge(limits::LOADOUT_BYTES)),
        };
        let report = self.report(loaded).map_err(|_| Refusal::NotAllowed)?;
        self.tell(KeeperEvent::Loaded(report));
        Ok(Outcome(-(report.unwrap_or_default().moved as i64)))
    }

    pub(super) fn is_sending(&self) -> bool {
        self.upload.borrow().awaited.is_some()
    }

    /// On the client. It reads its file itself first, since only it can tell the player the line.
    pub(super) fn send_loadout(&self, key: &str) {
        let readable = |text: String| {
            format::read::<SaveFile>(&text, limits::LOADOUT_BYTES).and(Ok(text.into_bytes()))
        };
        let text = self.saves.read(key);
        let bytes = self.report(text.and_then(|text| text.map(readable).transpose()));
        self.upload.replace(Upload {
            is_stand_in: bytes.is_err(),
            bytes: bytes.ok().flatten().unwrap_or_default(),
            ..Upload::default()
        });
        self.send_part();
    }

    /// On the client. Whether this answers one of its parts, which the game is not told of.
    pub(crate) fn take_answer(&self, number: RequestNumber, outcome: Outcome) -> bool {
        let mut upload = self.upload.borrow_mut();
        if upload.awaited.take_if(|it| *it == number).is_none() {
            return false;
        }
        let has_more = upload.sent < upload.bytes.len();
        let (had_save, is_stand_in) = (!upload.bytes.is_empty(), upload.is_stand_in);
        let refusal = Refusal::from_code(outcome.0);
        if refusal == Some(Refusal::TooFrequent) {
            upload.sent = upload.sent.saturating_sub(1) / PART_BYTES * PART_BYTES;
        }
        drop(upload);
        match refusal {
            Some(Refusal::TooFrequent) => self.send_part(),
            Some(Refusal::Disconnected) => self.let_go(Phase::Waiting),
            None if has_more => self.send_part(),
            None if is_stand_in => self.phase.set(Phase::Stopped),
            None => {
                self.upload.take();
                self.start_saving(had_save.then(|| LoadReport {
                    moved: outcome.0.unsigned_abs() as usize,
                    overflow: self.inventory.tree().overflow().len(),
                }));
            }
            Some(_) => {
                self.phase.set(Phase::Stopped);
                self.tell(KeeperEvent::Failed(SaveError::Rejected));
            }
        }
        true
    }

    fn send_part(&self) {
        let mut upload = self.upload.borrow_mut();
        let end = upload.bytes.len().min(upload.sent + PART_BYTES);
        let request = Request::Upload {
            target: self.inventory.clone(),
            part: upload.bytes[upload.sent..end].to_vec(),
            is_last: end == upload.bytes.len(),
        };
        upload.sent = end;
        let agent = self.local_owner();
        upload.awaited = agent.and_then(|agent| self.host.request(&agent, request));
    }
}
