//! On a client: a player's save on its way from their file into the server's inventory.

use std::ops::Range;
use std::rc::Rc;

use super::role::owner_on;
use super::state::Phase;
use super::{SaverEvent, SaverState};
use crate::access::{LoadoutPart, LoadoutProgress, LoanId};
use crate::limits;
use crate::refusal::Refusal;
use crate::save::format::{SaveFile, text};
use crate::save::loans::new_loan_id;
use crate::save::store::Key;
use crate::save::{LoadReport, SaveError, Saves};

/// Each part waits for the answer to the one before, so that no transport's buffer overflows.
const PART_BYTES: usize = limits::DATA_BYTES;

#[derive(Default)]
pub(super) struct Sending {
    /// It outlasts a lost connection, so that the same body can carry on.
    pub loan: Option<LoanId>,
    step: SendStep,
    /// Its replica shows only the outside of the inventory.
    pub is_partial: bool,
}

#[derive(Default)]
enum SendStep {
    #[default]
    Idle,
    /// The answer to an abandoned part finds this gone.
    Awaiting {
        _upload: Rc<Upload>,
    },
    /// Its key has this loan to another body, which the server has yet to free.
    Queued(LoanId),
    Lent,
}

struct Upload {
    loan: LoanId,
    bytes: Rc<[u8]>,
    part: Range<usize>,
    kind: UploadKind,
}

#[derive(Clone, Copy, PartialEq)]
enum UploadKind {
    Save,
    /// Its file cannot be used, so it joins without it and leaves it alone.
    StandIn,
    /// The key is on loan already. It asks whether that is to this body.
    Inquiry,
}

impl Sending {
    pub fn is_awaiting(&self) -> bool {
        matches!(self.step, SendStep::Awaiting { .. })
    }

    pub fn is_lent(&self) -> bool {
        matches!(self.step, SendStep::Lent)
    }

    pub fn abandon(&mut self) {
        self.step = SendStep::Idle;
    }
}

impl Upload {
    /// A text of several parts begins with an empty one, which clears what an interrupted upload
    /// has left on the server.
    fn new(loan: LoanId, bytes: &[u8], kind: UploadKind) -> Self {
        let end = if bytes.len() <= PART_BYTES {
            bytes.len()
        } else {
            0
        };
        Self {
            loan,
            bytes: bytes.into(),
            part: 0..end,
            kind,
        }
    }

    fn with_part(&self, part: Range<usize>) -> Self {
        Self {
            bytes: self.bytes.clone(),
            part,
            ..*self
        }
    }

    fn next(&self) -> Self {
        self.with_part(self.part.end..self.bytes.len().min(self.part.end + PART_BYTES))
    }
}

impl SaverState {
    /// It reads its file itself first, since only it can tell the player the line.
    pub(super) fn start_sending(&self, key: &Key) -> Result<(), SaveError> {
        let saves = self.saves();
        let loaded = saves.load(key)?;
        if let Some(loan) = self.loan_of_key() {
            self.send(Upload::new(loan, &[], UploadKind::Inquiry));
            return Ok(());
        }
        let checked = loaded.and_then(|save| {
            let check = |it: &str| text::read::<SaveFile>(it, limits::LOADOUT_BYTES).map(drop);
            save.as_deref().map_or(Ok(()), check).and(Ok(save))
        });
        let checked = self.report(checked.map_err(|error| error.in_file(saves.describe(key))));
        let loan = *self
            .sending
            .borrow_mut()
            .loan
            .get_or_insert_with(new_loan_id);
        self.send(match checked {
            Ok(save) => Upload::new(loan, save.unwrap_or_default().as_bytes(), UploadKind::Save),
            Err(_) => Upload::new(loan, &[], UploadKind::StandIn),
        });
        Ok(())
    }

    fn send(&self, upload: Upload) {
        let agent = owner_on(self.host.local_peer(), self.inventory());
        let Some((agent, channel)) = agent.zip(self.host.channel()) else {
            return self.sending.borrow_mut().abandon();
        };
        let (saves, loan, kind) = (self.saves(), upload.loan, upload.kind);
        let is_last = upload.part.end == upload.bytes.len() && kind != UploadKind::Inquiry;
        // From here on the server may have the save, whatever becomes of this saver.
        let lends = is_last && kind == UploadKind::Save;
        if let Some((key, this)) = self.key().zip(self.this.upgrade()).filter(|_| lends) {
            saves.lend(loan, key, &this, &channel);
        }
        let bytes = upload.bytes[upload.part.clone()].to_vec();
        let upload = Rc::new(upload);
        let (this, awaited, saves) = (
            self.this.clone(),
            Rc::downgrade(&upload),
            Rc::downgrade(&saves),
        );
        self.sending.borrow_mut().step = SendStep::Awaiting { _upload: upload };
        let listener = Box::new(move |answer: Result<_, _>| {
            if lends && answer.is_err() {
                saves
                    .upgrade()
                    .iter()
                    .for_each(|it: &Rc<Saves>| it.end_loan(loan));
            }
            if let Some((this, upload)) = this.upgrade().zip(awaited.upgrade()) {
                this.take_answer(&upload, answer);
            }
        });
        let part = LoadoutPart {
            loan,
            bytes,
            is_last,
        };
        channel.send_loadout(&agent, self.inventory(), part, listener);
    }

    fn take_answer(&self, upload: &Upload, answer: Result<LoadoutProgress, Refusal>) {
        self.sending.borrow_mut().abandon();
        match answer {
            Ok(LoadoutProgress::Loaded { moved }) => self.finish_sending(upload, moved),
            Ok(LoadoutProgress::Incomplete) if upload.kind == UploadKind::Inquiry => {
                // The body that has the loan may get a new saver, which needs the key.
                self.let_go(Phase::Waiting);
                self.sending.borrow_mut().step = SendStep::Queued(upload.loan);
                self.request_review();
            }
            Ok(LoadoutProgress::Incomplete) => self.send(upload.next()),
            Err(Refusal::TooFrequent | Refusal::NotReady) => {
                self.send(upload.with_part(upload.part.clone()))
            }
            Err(Refusal::Disconnected) => self.let_go(Phase::Waiting),
            // The body was dead or out of the tree just then, and may be back already.
            Err(Refusal::NoAccess) => self.wait_for_key(SaveError::Rejected),
            Err(reason) => {
                self.sending.take();
                self.let_go(Phase::Stopped);
                self.tell(SaverEvent::Failed(SaveError::rejected(reason)));
            }
        }
    }

    pub(super) fn is_queued(&self) -> bool {
        matches!(self.sending.borrow().step, SendStep::Queued(loan) if self.loan_of_key() == Some(loan))
    }

    /// A corpse takes no loadout, and must not keep the key from the next body. It may have one already.
    pub(super) fn can_send(&self) -> bool {
        let owner = owner_on(self.host.local_peer(), self.inventory());
        owner.is_some_and(|agent| agent.is_alive()) || self.loan_of_key().is_some()
    }

    fn loan_of_key(&self) -> Option<LoanId> {
        self.saves().loans.borrow().of(&self.key()?)
    }

    fn finish_sending(&self, upload: &Upload, moved: usize) {
        let parts = (self.key(), self.this.upgrade(), self.host.channel());
        let (Some(key), Some(this), Some(channel)) = parts else {
            return;
        };
        if upload.kind == UploadKind::StandIn {
            self.sending.take();
            return self.enter(Phase::Stopped);
        }
        self.saves().lend(upload.loan, key, &this, &channel);
        self.sending.borrow_mut().loan = Some(upload.loan);
        self.sending.borrow_mut().step = SendStep::Lent;
        let overflow = self.inventory().tree().overflow().len();
        let had_save = !upload.bytes.is_empty() || upload.kind == UploadKind::Inquiry;
        self.start_saving(had_save.then_some(LoadReport { moved, overflow }));
        // The server may have changed it between taking it and answering. A replica that is not
        // following may lack the loadout itself, and the server sends the text instead.
        if self.inventory().is_following() {
            self.mark_stale();
        }
    }

    pub fn has_loan(&self, loan: LoanId) -> bool {
        let sending = self.sending.borrow();
        sending.loan == Some(loan) && sending.is_lent()
    }

    /// Without autosave, a player's file is written only when the game asks.
    pub fn takes_updates(&self) -> bool {
        self.settings.borrow().autosave
    }

    pub(super) fn update_loan(&self) {
        let sending = self.sending.borrow();
        if let Some(loan) = sending.loan.filter(|_| sending.is_lent()) {
            let is_erased = self.phase.get() == Phase::Dead;
            self.saves()
                .change_loan(loan, is_erased, self.erases_on_death());
        }
    }

    /// The server's text has taken the place of what its replica had.
    pub fn took_update(&self, is_erased: bool) {
        if is_erased {
            return self.stop_for_death(self.key_for_death().as_ref());
        }
        if self.phase.get() == Phase::Dead && self.claim_key().is_ok() {
            self.enter(Phase::Saving);
        }
        if self.takes_updates() {
            self.is_stale.set(false);
        }
        // A replica that follows may be ahead of that text.
        if self.inventory().is_following() {
            self.mark_stale();
        }
    }

    /// The server is done with the save, or else the connection is lost.
    pub fn loan_ended(&self, is_done: bool) {
        if let Some(key) = self.held_key().filter(|_| is_done) {
            self.is_stale.set(false);
            self.saves().autosave.borrow_mut().discard(&key);
        }
        self.let_go(if is_done {
            Phase::Stopped
        } else {
            Phase::Waiting
        });
        self.request_review();
    }
}
