//! A save that a player keeps, on its way from their file into the server's inventory.

use std::ops::Range;

use super::duty::{Duty, owner_on};
use super::state::Phase;
use super::{KeeperEvent, KeeperState};
use crate::refusal::require;
use crate::save::restore::Source;
use crate::save::{LoadReport, SaveError, text};
use crate::{Outcome, PeerId, Refusal, Request, RequestNumber, commit, limits};

/// Each part waits for the answer to the one before, so that no transport's buffer overflows.
const PART_BYTES: usize = limits::DATA_BYTES;

/// Either end of a transfer. An empty text says that the player has no save. A text of several
/// parts begins with an empty one, which clears what an interrupted transfer has left.
#[derive(Default)]
pub(super) struct Upload {
    bytes: Vec<u8>,
    /// On the client: the latest part, and the request that carries it.
    part: Range<usize>,
    awaited: Option<RequestNumber>,
    /// On the client: the last request of a transfer that it gave up.
    forgotten: Option<RequestNumber>,
    /// On the client: its file could not be used, so it joins without it and leaves it alone.
    is_stand_in: bool,
    /// On the server: whose bytes these are.
    sender: Option<PeerId>,
    /// On the server: this body has had its one loadout.
    pub is_spent: bool,
}

impl Upload {
    pub fn abandon(&mut self) {
        *self = Self {
            forgotten: self.awaited.or(self.forgotten),
            is_spent: self.is_spent,
            ..Self::default()
        };
    }

    /// Gives the whole text once it has arrived, or has grown too large.
    fn receive(&mut self, sender: Option<PeerId>, part: &[u8], is_last: bool) -> Option<Vec<u8>> {
        if self.sender != sender || part.is_empty() {
            (self.bytes, self.sender) = (Vec::new(), sender);
        }
        self.bytes.extend(part);
        self.is_spent = is_last || self.bytes.len() > limits::LOADOUT_BYTES;
        self.is_spent.then(|| std::mem::take(&mut self.bytes))
    }
}

impl KeeperState {
    /// Validates a player's save, shows it to the game, and only then lets it in.
    pub(super) fn take_loadout(&self, text: &str) -> Result<LoadReport, SaveError> {
        let save = text::read(text, limits::LOADOUT_BYTES)?;
        let restored = (self.inventory).draft(save, &*self.saves.catalog, Source::Loadout)?;
        if !commit::ask(|| self.host.accept_loadout(&restored.draft, restored.report)) {
            return Err(SaveError::Rejected);
        }
        self.inventory.adopt(&restored)
    }

    /// On the server. The answer to the last part is minus the number of stacks that were moved.
    pub(crate) fn receive_upload(&self, part: &[u8], is_last: bool) -> Result<Outcome, Refusal> {
        self.update_duty();
        let is_expected = self.duty.get() == Duty::Receive && self.phase.get() == Phase::Waiting;
        let is_spent = self.upload.borrow().is_spent;
        require(is_expected && !is_spent, Refusal::NotAllowed)?;
        let sender = commit::actor().map(|actor| actor.agent.peer());
        let Some(bytes) = self.upload.borrow_mut().receive(sender, part, is_last) else {
            return Ok(Outcome::OK);
        };
        self.phase.set(Phase::Stopped);
        let loaded = match bytes.len() {
            0 => Ok(None),
            1..=limits::LOADOUT_BYTES => {
                let text = text::decode(bytes);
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
        let text = self.report(self.read_checked(key, limits::LOADOUT_BYTES));
        let is_stand_in = text.is_err();
        let bytes = text.ok().flatten().unwrap_or_default().into_bytes();
        let is_one_part = bytes.len() <= PART_BYTES;
        let mut upload = self.upload.borrow_mut();
        upload.part = 0..if is_one_part { bytes.len() } else { 0 };
        (upload.bytes, upload.is_stand_in) = (bytes, is_stand_in);
        drop(upload);
        self.send_part();
    }

    /// On the client. Whether this answers one of its parts, which the game is not told of.
    pub(crate) fn take_answer(&self, number: RequestNumber, outcome: Outcome) -> bool {
        let mut upload = self.upload.borrow_mut();
        if upload.awaited.take_if(|it| *it == number).is_none() {
            return upload.forgotten.take_if(|it| *it == number).is_some();
        }
        let refusal = Refusal::from_code(outcome.0);
        let rest = upload.part.end..upload.bytes.len();
        if refusal.is_none() {
            upload.part = rest.start..rest.end.min(rest.start + PART_BYTES);
        }
        drop(upload);
        match refusal {
            Some(Refusal::TooFrequent | Refusal::NotReady) => self.send_part(),
            Some(Refusal::Disconnected) => self.let_go(Phase::Waiting),
            Some(_) => {
                self.upload.take();
                self.phase.set(Phase::Stopped);
                self.tell(KeeperEvent::Failed(SaveError::Rejected));
            }
            None if rest.is_empty() => self.finish_sending(outcome.0.unsigned_abs() as usize),
            None => self.send_part(),
        }
        let owner = owner_on(self.host.local_peer(), &self.inventory);
        self.owner_changed_life(owner.is_none_or(|agent| agent.is_alive()));
        true
    }

    fn finish_sending(&self, moved: usize) {
        let upload = self.upload.take();
        if upload.is_stand_in {
            return self.phase.set(Phase::Stopped);
        }
        let overflow = self.inventory.tree().overflow().len();
        self.start_saving((!upload.bytes.is_empty()).then_some(LoadReport { moved, overflow }));
        // The server may have changed it between taking it and answering.
        self.mark_dirty();
    }

    fn send_part(&self) {
        let request = {
            let upload = self.upload.borrow();
            Request::Upload {
                target: self.inventory.clone(),
                part: upload.bytes[upload.part.clone()].to_vec(),
                is_last: upload.part.end == upload.bytes.len(),
            }
        };
        let agent = owner_on(self.host.local_peer(), &self.inventory);
        let awaited = agent.and_then(|agent| self.host.request(&agent, request));
        self.upload.borrow_mut().awaited = awaited;
    }
}
