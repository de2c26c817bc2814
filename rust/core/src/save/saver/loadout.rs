//! A save that a player keeps, on its way from their file into the server's inventory.

use std::ops::Range;
use std::rc::Rc;

use super::role::{SaveRole, owner_on};
use super::state::Phase;
use super::{SaverEvent, SaverState};
use crate::access::{LoadoutPart, LoadoutProgress, PeerId};
use crate::commit;
use crate::limits;
use crate::refusal::{Refusal, require};
use crate::save::restore::Source;
use crate::save::{LoadReport, SaveError, text};

/// Each part waits for the answer to the one before, so that no transport's buffer overflows.
const PART_BYTES: usize = limits::DATA_BYTES;

/// Either end of a transfer. An empty text says that the player has no save. A text of several
/// parts begins with an empty one, which clears what an interrupted transfer has left.
#[derive(Default)]
pub(super) struct Upload {
    bytes: Vec<u8>,
    /// On the client: the latest part.
    part: Range<usize>,
    /// On the client: present while it waits for an answer. One to an abandoned part finds it gone.
    awaited: Option<Rc<()>>,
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
            is_spent: self.is_spent,
            ..Self::default()
        };
    }

    fn advance(&mut self) {
        self.part = self.part.end..self.bytes.len().min(self.part.end + PART_BYTES);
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

impl SaverState {
    /// Validates a player's save, shows it to the game, and only then lets it in.
    pub(super) fn take_loadout(&self, text: &str) -> Result<LoadReport, SaveError> {
        let save = text::read(text, limits::LOADOUT_BYTES)?;
        let restored = (self.inventory).draft(save, &*self.saves.catalog, Source::Loadout)?;
        if !commit::ask(|| self.host.accept_loadout(&restored.draft, restored.report)) {
            return Err(SaveError::Rejected);
        }
        self.inventory.adopt(&restored)
    }

    /// On the server.
    pub(super) fn receive_upload(
        &self,
        sender: PeerId,
        part: &LoadoutPart,
    ) -> Result<LoadoutProgress, Refusal> {
        self.update_role();
        let is_expected =
            self.role.get() == SaveRole::Receiver && self.phase.get() == Phase::Waiting;
        let is_spent = self.upload.borrow().is_spent;
        require(is_expected && !is_spent, Refusal::NotAllowed)?;

        let Some(bytes) = self
            .upload
            .borrow_mut()
            .receive(Some(sender), &part.bytes, part.is_last)
        else {
            return Ok(LoadoutProgress::Incomplete);
        };
        self.phase.set(Phase::Stopped);
        let loaded = match bytes.len() {
            0 => Ok(None),
            1..=limits::LOADOUT_BYTES => {
                let text = text::decode(bytes);
                commit::act_as(None, || self.take_loadout(&text?).map(Some))
            }
            _ => Err(SaveError::TooLarge(limits::LOADOUT_BYTES)),
        };
        let report = self.report(loaded).map_err(|_| Refusal::NotAllowed)?;
        self.tell(SaverEvent::Loaded(report));
        let moved = report.unwrap_or_default().moved;
        Ok(LoadoutProgress::Loaded { moved })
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

    fn take_answer(&self, answer: Result<LoadoutProgress, Refusal>) {
        self.upload.borrow_mut().awaited = None;
        match answer {
            Ok(LoadoutProgress::Loaded { moved }) => self.finish_sending(moved),
            Ok(LoadoutProgress::Incomplete) => {
                self.upload.borrow_mut().advance();
                self.send_part();
            }
            Err(Refusal::TooFrequent | Refusal::NotReady) => self.send_part(),
            Err(Refusal::Disconnected) => self.let_go(Phase::Waiting),
            Err(_) => {
                self.upload.take();
                self.phase.set(Phase::Stopped);
                self.tell(SaverEvent::Failed(SaveError::Rejected));
            }
        }
        let owner = owner_on(self.host.local_peer(), &self.inventory);
        self.follow_life(owner.is_none_or(|agent| agent.is_alive()));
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
        let upload = self.upload.borrow();
        let part = LoadoutPart {
            bytes: upload.bytes[upload.part.clone()].to_vec(),
            is_last: upload.part.end == upload.bytes.len(),
        };
        drop(upload);
        let token = Rc::new(());
        let (this, awaited) = (self.this.clone(), Rc::downgrade(&token));
        let listener = Box::new(move |answer| {
            if let Some(this) = this.upgrade().filter(|_| awaited.strong_count() > 0) {
                this.take_answer(answer);
            }
        });
        let agent = owner_on(self.host.local_peer(), &self.inventory);
        let is_sent = agent.is_some_and(|agent| {
            self.host
                .send_loadout(&agent, &self.inventory, part, listener)
        });
        self.upload.borrow_mut().awaited = is_sent.then_some(token);
    }
}
