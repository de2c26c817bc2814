//! On the server: the save that a player keeps, on loan.
//!
//! The player writes their file from their replica. Whenever that cannot show a change, as when the
//! body is out of the tree or has just been freed, the server sends the text itself.

use std::time::Duration;

use super::role::SaveRole;
use super::state::Phase;
use super::{SaverEvent, SaverState};
use crate::access::{Agent, LoadoutPart, LoadoutProgress, LoanId, PeerId, SaveUpdate};
use crate::commit;
use crate::limits;
use crate::refusal::{Refusal, require};
use crate::save::format::text;
use crate::save::format::writer::Unnamed;
use crate::save::restore::{Size, Source};
use crate::save::{LoadReport, SaveError};

/// The longest pause between two texts for a player who has no replica.
const UPDATE_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Receiving {
    /// The parts that have arrived, and from whom.
    bytes: Vec<u8>,
    sender: Option<PeerId>,
    /// This body has had its one loadout.
    pub is_spent: bool,
    /// Present once that was accepted.
    loan: Option<LoanId>,
    /// Who is sent its updates.
    recipient: Option<PeerId>,
    /// It has changed since the recipient was last sent its text.
    has_news: bool,
    next_update: Duration,
    is_dead: bool,
}

impl Receiving {
    /// Whether `next` can be the same player's. Another player must not empty a corpse by naming a uid.
    pub fn is_for(&self, next: &Self) -> bool {
        self.recipient.is_none() || self.recipient == next.recipient
    }

    /// Gives the whole text once it has arrived, or has grown too large.
    fn gather(&mut self, sender: PeerId, part: &LoadoutPart) -> Option<Vec<u8>> {
        if self.sender != Some(sender) || part.bytes.is_empty() {
            (self.bytes, self.sender) = (Vec::new(), Some(sender));
        }
        self.bytes.extend(&part.bytes);
        self.is_spent = part.is_last || self.bytes.len() > limits::LOADOUT_BYTES;
        self.is_spent.then(|| std::mem::take(&mut self.bytes))
    }
}

impl SaverState {
    /// Validates a player's save, shows it to the game, and only then lets it in.
    pub(super) fn take_loadout(&self, text: &str, size: Size) -> Result<LoadReport, SaveError> {
        let (save, inventory) = (
            text::read_save(text, limits::LOADOUT_BYTES)?,
            self.inventory(),
        );
        let restored = inventory.draft(save, &*self.saves().catalog, Source::Loadout, size)?;
        commit::ask(|| self.host.accept_loadout(&restored.draft, restored.report))
            .map_err(SaveError::rejected)?;
        inventory.regardless_of_save(|| inventory.adopt(&restored))
    }

    pub(super) fn receive(
        &self,
        sender: PeerId,
        part: &LoadoutPart,
    ) -> Result<LoadoutProgress, Refusal> {
        self.update_role();
        require(self.role.get() == SaveRole::Receiver, Refusal::NotAllowed)?;
        if self.receiving.borrow().loan == Some(part.loan) {
            self.start_loan(sender, part.loan);
            if self.receiving.borrow().is_dead {
                self.send_update(false);
            }
            return Ok(LoadoutProgress::Loaded { moved: 0 });
        }
        // A corpse takes no loadout, but can still be asked whether it has a loan.
        if !self.inventory().owners().iter().any(Agent::is_alive) {
            require(part.bytes.is_empty() && !part.is_last, Refusal::NoAccess)?;
            return Ok(LoadoutProgress::Incomplete);
        }
        let is_expected = self.phase.get() == Phase::Waiting && !self.receiving.borrow().is_spent;
        require(is_expected, Refusal::NotAllowed)?;
        let Some(bytes) = self.receiving.borrow_mut().gather(sender, part) else {
            return Ok(LoadoutProgress::Incomplete);
        };
        self.enter(Phase::Stopped);
        // A listener may free the body, and the player must then be told of that.
        let loaded = commit::transaction(|| {
            let report = match bytes.len() {
                0 => None,
                1..=limits::LOADOUT_BYTES => {
                    Some(self.take_loadout(&text::decode(bytes)?, Size::Present)?)
                }
                _ => return Err(SaveError::TooLarge(limits::LOADOUT_BYTES)),
            };
            require(self.phase.get() == Phase::Stopped, Refusal::NotFound)?;
            self.start_loan(sender, part.loan);
            Ok(report)
        });
        let report = self.report(loaded).map_err(|error| match error {
            SaveError::RejectedFor(reason) => reason,
            _ => Refusal::NotAllowed,
        })?;
        self.discard_shelves_that_it_has();
        self.tell(SaverEvent::Loaded(report));
        let moved = report.unwrap_or_default().moved;
        Ok(LoadoutProgress::Loaded { moved })
    }

    fn start_loan(&self, peer: PeerId, loan: LoanId) {
        let mut receiving = self.receiving.borrow_mut();
        (receiving.loan, receiving.recipient, receiving.has_news) = (Some(loan), Some(peer), true);
        self.visit_soon();
    }

    pub(super) fn note_change_for_player(&self) {
        let mut receiving = self.receiving.borrow_mut();
        if receiving.recipient.is_some() && !std::mem::replace(&mut receiving.has_news, true) {
            self.visit_soon();
        }
    }

    pub(super) fn tell_player_of_life(&self, alive: bool) {
        self.receiving.borrow_mut().is_dead = !alive;
        if alive {
            self.unshelve();
        } else if self.erases_on_death() && self.receiving.borrow().recipient.is_some() {
            self.shelve();
        }
        self.send_update(false);
        // A corpse takes no loadout, so nothing keeps it from being looted.
        match self.phase.get() {
            Phase::Waiting if !alive => self.enter(Phase::Dead),
            Phase::Dead if alive => self.enter(Phase::Waiting),
            _ => {}
        }
    }

    /// A body that is handed to another peer is no longer the first one's to save.
    pub(super) fn review_recipient(&self) {
        let Some(recipient) = self.receiving.borrow().recipient else {
            return;
        };
        let peers: Vec<_> = self.inventory().owners().iter().map(Agent::peer).collect();
        if !peers.is_empty() && !peers.contains(&recipient) {
            self.end_receiving();
        }
    }

    pub(super) fn end_receiving(&self) {
        self.send_update(true);
        let mut receiving = self.receiving.borrow_mut();
        (receiving.recipient, receiving.bytes) = (None, Vec::new());
    }

    pub(super) fn send_update_if_due(&self) {
        let receiving = self.receiving.borrow();
        let (recipient, next_update) = (
            receiving.recipient.filter(|_| receiving.has_news),
            receiving.next_update,
        );
        drop(receiving);
        let Some((peer, channel)) = recipient.and_then(|peer| Some((peer, self.host.channel()?)))
        else {
            return;
        };
        if channel.is_watched(self.inventory(), peer) {
            return;
        }
        match self.saves().now() < next_update {
            true => self.visit_soon(),
            false => self.send_update(false),
        }
    }

    fn send_update(&self, is_last: bool) {
        let (mut receiving, saves) = (self.receiving.borrow_mut(), self.saves());
        let Some((peer, loan)) = receiving.recipient.zip(receiving.loan) else {
            return;
        };
        receiving.has_news = false;
        receiving.next_update = saves.now() + self.settings.borrow().delay.min(UPDATE_INTERVAL);
        let (is_alive, contents) = (!receiving.is_dead, self.contents.clone());
        drop(receiving);
        if let Some(channel) = self.host.channel() {
            saves.when_settled(move |_| {
                let text = contents.serialize(None, Unnamed::LeaveOut).ok();
                channel.send_update(
                    peer,
                    SaveUpdate {
                        loan,
                        text,
                        is_alive,
                        is_last,
                    },
                );
            });
        }
    }
}
