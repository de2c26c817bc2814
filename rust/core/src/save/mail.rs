//! Items on their way to a key that is not loaded here.
//!
//! A letter is a save of its own, whose key names its recipient. To send an item is to move it into
//! a letter, and to deliver it is to move it out. Both are exchanges like any other, so both sides are
//! written together or not at all, in any store.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::Rc;
use std::time::Duration;

use super::restore::DraftHost;
use super::store::Key;
use super::{SaveError, Saver, SaverEvent, SaverState, Saves};
use crate::commit::{Inventory, transaction};
use crate::item::{ItemId, Stack};
use crate::refusal::{Refusal, require};
use crate::tree::Slots;

/// Enough for a stack whose limit has been lowered since it was sent.
const LETTER_SLOTS: i64 = 64;
/// The oldest letters to one key that are tried. The rest wait behind them.
const LETTERS_AT_ONCE: usize = 64;
/// Between two attempts, after something has been in the way.
const MAIL_RETRY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct MailQueue {
    /// Every letter that is known, by recipient.
    letters: BTreeMap<Key, BTreeMap<Key, LetterState>>,
    /// The recipients that may be loaded and have letters.
    due: BTreeMap<Key, Duration>,
    /// When to ask the store for its letters, unless that has been done.
    pub listing: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq)]
enum LetterState {
    Due,
    /// It did not fit in this tick, and is tried when its recipient has changed.
    Refused(u64),
}

impl Saves {
    /// Mails `units` of an item, or all of it, to the key called `to`. It arrives once, when that key
    /// is loaded and has room. A transaction undoes this like any move.
    pub fn send(
        self: &Rc<Self>,
        to: &str,
        from: &Inventory,
        id: ItemId,
        units: Option<u64>,
    ) -> Result<(), SaveError> {
        self.is_game().then_some(()).ok_or(SaveError::NoGame)?;
        require(!to.is_empty(), Refusal::Invalid)?;
        require(self.has_lease() && !self.is_opening(), Refusal::NotReady)?;
        from.check_writable()?;
        let key = Key::new(to).new_letter();
        self.store().expect_new(&key);
        let letter = self
            .open_letter(&key, from)
            .inspect_err(|_| self.store().release(&key))?;
        let sent = transaction(|| {
            let wanted = units.or(from.tree().item(id).map(|it| it.quantity().units()));
            require(
                Some(from.transfer(id, units, letter.inventory())?) == wanted,
                Refusal::NoRoom,
            )?;
            // An item that has no id would be left out of the letter's text.
            letter.inventory().serialize().map(drop)
        });
        self.when_settled(move |saves| {
            if !letter.inventory().tree().is_empty() {
                saves.note_letter(key);
            }
            close(&letter);
        });
        sent
    }

    fn open_letter(self: &Rc<Self>, key: &Key, other: &Inventory) -> Result<Saver, SaveError> {
        let slots = Slots::list(LETTER_SLOTS).or(Err(Refusal::Invalid))?;
        let inventory = Inventory::with_host(slots, DraftHost(other.clone()));
        inventory.set_replicated(false);
        Saver::for_letter(self, &inventory, key.clone())
    }

    pub(super) fn note_letter(&self, letter: Key) {
        let Some(recipient) = letter.recipient_id().and_then(Key::from_id) else {
            return;
        };
        let mail = &mut *self.mail.borrow_mut();
        let letters = mail.letters.entry(recipient.clone()).or_default();
        if let Entry::Vacant(new) = letters.entry(letter) {
            new.insert(LetterState::Due);
            mail.due.insert(recipient, Duration::ZERO);
        }
    }

    /// For a key that has just been loaded.
    pub(super) fn look_for_mail(&self, key: &Key) {
        let mail = &mut *self.mail.borrow_mut();
        if let Some(letters) = mail.letters.get_mut(key) {
            letters.values_mut().for_each(|it| *it = LetterState::Due);
            mail.due.insert(key.clone(), Duration::ZERO);
        }
    }

    pub(super) fn deliver_mail(self: &Rc<Self>) {
        self.list_letters();
        let now = self.now();
        let mut mail = self.mail.borrow_mut();
        let due: Vec<_> = mail.due.extract_if(.., |_, due| *due <= now).collect();
        drop(mail);
        for (recipient, _) in due {
            if let Some(pause) = self.deliver_to(&recipient) {
                self.mail
                    .borrow_mut()
                    .due
                    .entry(recipient)
                    .or_insert(now + pause);
            }
        }
    }

    fn list_letters(&self) {
        if self.mail.borrow().listing.is_none_or(|at| self.now() < at) {
            return;
        }
        let listed = self.store().letters();
        self.mail.borrow_mut().listing = listed.is_err().then(|| self.now() + MAIL_RETRY);
        listed
            .into_iter()
            .flatten()
            .for_each(|it| self.note_letter(it));
    }

    /// Gives the pause before the next attempt, if one is needed.
    fn deliver_to(self: &Rc<Self>, recipient: &Key) -> Option<Duration> {
        let oldest = |all: &BTreeMap<Key, LetterState>| {
            all.iter()
                .take(LETTERS_AT_ONCE)
                .map(|(key, it)| (key.clone(), *it))
                .collect()
        };
        let letters: Vec<_> = self.mail.borrow().letters.get(recipient).map(oldest)?;
        let mut pause = MAIL_RETRY;
        for (letter, delivery) in letters {
            // A listener may have closed it.
            let saver = self.holder(recipient);
            let Some((changed_in, saver)) = saver.and_then(|it| Some((it.ready_for_mail()?, it)))
            else {
                self.stop_mail_to(recipient);
                return None;
            };
            if !self.has_lease()
                || matches!(delivery, LetterState::Refused(tick) if changed_in < tick)
            {
                continue;
            }
            let next = match self.deliver(&letter, &saver) {
                Ok(true) => None,
                Ok(false) => Some(LetterState::Refused(self.ticks())),
                Err(SaveError::Loading(_)) => {
                    pause = Duration::ZERO;
                    Some(delivery)
                }
                // Its sender has not let go of it yet.
                Err(SaveError::KeyInUse(_) | SaveError::KeyTaken(_)) => Some(delivery),
                Err(error) => {
                    saver.tell(SaverEvent::Failed(error));
                    Some(LetterState::Refused(u64::MAX))
                }
            };
            let mut mail = self.mail.borrow_mut();
            let letters = mail.letters.get_mut(recipient)?;
            match next {
                Some(next) => letters.insert(letter, next),
                None => {
                    pause = Duration::ZERO;
                    letters.remove(&letter)
                }
            };
        }
        let mut mail = self.mail.borrow_mut();
        if mail.letters.get(recipient)?.is_empty() {
            mail.letters.remove(recipient);
            return None;
        }
        Some(pause)
    }

    /// Tells whether the letter is empty now.
    fn deliver(self: &Rc<Self>, key: &Key, recipient: &SaverState) -> Result<bool, SaveError> {
        let has_save = self.load(key)?.is_ok_and(|text| text.is_some());
        let letter = self.open_letter(key, recipient.inventory())?;
        let inventory = letter.inventory();
        let items: Vec<_> = inventory
            .tree()
            .children(ItemId::ROOT)
            .into_iter()
            .cloned()
            .collect();
        for item in items {
            let moved = inventory.transfer(item.id, None, recipient.inventory());
            if let Some(quantity) = moved.ok().and_then(|units| units.try_into().ok()) {
                recipient.tell(SaverEvent::MailReceived(Stack {
                    quantity,
                    ..item.stack
                }));
            }
        }
        let is_empty = letter.0.contents.is_blank();
        if is_empty && has_save {
            letter.0.mark_stale();
        }
        close(&letter);
        Ok(is_empty)
    }

    /// Gives up the letters that were being loaded. A shared store tells of them again.
    fn stop_mail_to(&self, recipient: &Key) {
        let mut mail = self.mail.borrow_mut();
        let letters = mail
            .letters
            .get(recipient)
            .into_iter()
            .flat_map(BTreeMap::keys);
        let letters: Vec<_> = letters.take(LETTERS_AT_ONCE).cloned().collect();
        if self.store().as_shared().is_some() && self.holder(recipient).is_none() {
            mail.letters.remove(recipient);
        }
        drop(mail);
        letters
            .iter()
            .for_each(|letter| self.release_if_unheld(letter));
    }
}

fn close(letter: &Saver) {
    letter.close();
    letter.inventory().close();
}
