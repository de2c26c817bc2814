//! On a client: the saves that it has lent to a server.
//!
//! The server may free a body before its last change has been replicated, and a client may free its
//! own copy first. So a loan belongs to the key, and lasts until the server's last word.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::rc::{Rc, Weak};

use super::Saves;
use super::format::writer;
use super::store::Key;
use crate::access::{LoanId, SaveChannel, SaveUpdate};

struct Loan {
    key: Key,
    erase_on_death: bool,
    /// Its body has died and the save is erased, so the next body may take the key.
    is_erased: bool,

    channel: Weak<dyn SaveChannel>,
    /// The saver that shows the body, unless that has gone.
    saver: Weak<super::SaverState>,
}

#[derive(Default)]
pub(super) struct Loans(BTreeMap<LoanId, Loan>);

impl Loans {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The loan that keeps other bodies from a key.
    pub fn of(&self, key: &Key) -> Option<LoanId> {
        self.0
            .iter()
            .find(|(_, it)| it.key == *key && !it.is_erased)
            .map(|(id, _)| *id)
    }

    pub fn holds(&self, key: &Key) -> bool {
        self.of(key).is_some()
    }
}

/// Nobody else can guess it, so it also proves to a server whose body is whose.
pub(super) fn new_loan_id() -> LoanId {
    LoanId(RandomState::new().hash_one(()))
}

impl Saves {
    /// Notes that the server may have the save of `key` from now on.
    pub(super) fn lend(
        self: &Rc<Self>,
        id: LoanId,
        key: Key,
        saver: &Rc<super::SaverState>,
        channel: &Rc<dyn SaveChannel>,
    ) {
        let saves = Rc::downgrade(self);
        let listener = move |update| {
            saves
                .upgrade()
                .iter()
                .for_each(|it| it.take_update(id, &update))
        };
        channel.listen(id, Some(Rc::new(listener)));
        let loan = Loan {
            key,
            erase_on_death: saver.erases_on_death(),
            is_erased: false,
            channel: Rc::downgrade(channel),
            saver: Rc::downgrade(saver),
        };
        self.loans.borrow_mut().0.insert(id, loan);
    }

    pub(super) fn end_loan(&self, id: LoanId) {
        let loan = self.loans.borrow_mut().0.remove(&id);
        if let Some(loan) = loan {
            loan.channel
                .upgrade()
                .iter()
                .for_each(|channel| channel.listen(id, None));
            self.release_if_unheld(&loan.key);
        }
    }

    /// Another body has taken the key, so a corpse that lives again must not write to it.
    pub(super) fn end_erased_loans(&self, key: &Key, except: Option<LoanId>) {
        let loans = self.loans.borrow();
        let erased = loans
            .0
            .iter()
            .filter(|(id, it)| it.key == *key && it.is_erased && Some(**id) != except);
        let ids: Vec<_> = erased.map(|(id, _)| *id).collect();
        drop(loans);
        ids.into_iter().for_each(|id| self.end_loan(id));
    }

    pub(super) fn change_loan(&self, id: LoanId, is_erased: bool, erase_on_death: bool) {
        if let Some(loan) = self.loans.borrow_mut().0.get_mut(&id) {
            (loan.is_erased, loan.erase_on_death) = (is_erased, erase_on_death);
        }
    }

    fn take_update(&self, id: LoanId, update: &Option<SaveUpdate>) {
        let loans = self.loans.borrow();
        let Some(Loan {
            key,
            erase_on_death,
            is_erased,
            saver,
            ..
        }) = loans.0.get(&id)
        else {
            return;
        };
        let (key, erase_on_death, was_erased) = (key.clone(), *erase_on_death, *is_erased);
        let saver = saver.upgrade().filter(|saver| saver.has_loan(id));
        drop(loans);
        if let Some(update) = update {
            let is_erased = !update.is_alive && erase_on_death;
            let is_wanted = saver.as_ref().is_none_or(|it| it.takes_updates());
            self.change_loan(id, is_erased, erase_on_death);
            if is_erased && !was_erased {
                let text = update.text.as_deref();
                if let Err(error) = self.erase_loan_for_death(&key, text, saver.as_deref()) {
                    self.report_unheard(error);
                }
            } else if !is_erased && is_wanted {
                self.write_update(&key, update);
            }
            saver.iter().for_each(|saver| saver.took_update(is_erased));
            self.release_if_unheld(&key);
        }
        if update.as_ref().is_none_or(|update| update.is_last) {
            saver
                .iter()
                .for_each(|saver| saver.loan_ended(update.is_some()));
            self.end_loan(id);
        }
    }

    fn write_update(&self, key: &Key, update: &SaveUpdate) {
        // The hold has lapsed if the body lives again.
        let written = self.load(key).and_then(|_| {
            let save = self.parse(key, Ok(update.text.as_deref().map(Into::into)))?;
            save.map(|save| writer::rewrite(&save, self.stated_key(key)))
                .transpose()
        });
        match written {
            Ok(None) => {}
            Ok(Some(text)) => {
                self.put(key, Some(text.into()));
                // A body's inventories come one by one, and may have exchanged items.
                [false, true]
                    .into_iter()
                    .for_each(|is_gain| self.partners.borrow_mut().note_flow(key, None, is_gain));
            }
            Err(error) => self.report_unheard(error),
        }
    }
}
