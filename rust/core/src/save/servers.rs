//! What other servers mean for a game: keys that they ask for or have taken, and the lease.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use super::store::database::LedgerLine;
use super::store::{Key, SharedStore, StoreNotice};
use super::{Promise, SaveError, Saves};
use crate::commit::transaction;
use crate::item::Uid;
use crate::refusal::Refusal;

#[derive(Default)]
pub(super) struct LeaseState {
    /// Taken by another server, and not yet given up here.
    lost: RefCell<BTreeSet<Key>>,
    is_frozen: Cell<bool>,
}

impl Saves {
    /// False while another server may have taken its keys, so that their inventories take no change.
    /// It is always true for a store that is not shared.
    pub fn has_lease(&self) -> bool {
        !self.lease.is_frozen.get()
    }

    /// What the ledger has about one item, oldest first.
    pub fn find_history(&self, uid: Uid) -> Promise<Vec<LedgerLine>> {
        match self.store().as_shared() {
            Some(store) => store.find_history(uid),
            None => Promise::of(Err(SaveError::NoLedger)),
        }
    }

    pub(super) fn follow_other_servers(&self, store: &SharedStore) {
        self.autosave.borrow_mut().take_completions();
        let mut wanted = Vec::new();
        for notice in store.take_notices() {
            match notice {
                StoreNotice::Wanted(key) => wanted.push(key),
                StoreNotice::Lost(key) => drop(self.lease.lost.borrow_mut().insert(key)),
                StoreNotice::Letter(letter) => self.note_letter(letter),
                StoreNotice::Trouble(error) => self.report_unheard(error),
            }
        }
        self.give_up_lost_keys();
        let has_lease = store.has_lease();
        let is_frozen = !has_lease || !self.lease.lost.borrow().is_empty();
        if self.lease.is_frozen.replace(is_frozen) != is_frozen {
            self.savers().iter().for_each(|saver| saver.0.update_gate());
            match has_lease {
                true => self.forget_unheard(),
                false => self.report_unheard(SaveError::LeaseRanOut),
            }
        }
        // It may have been taken already. If not, the next renewal tells of the wish again.
        if !is_frozen {
            wanted
                .iter()
                .filter(|key| store.holds(key))
                .for_each(|key| self.hand_over(key));
        }
    }

    fn hand_over(&self, key: &Key) {
        self.notice_removed_drops();
        self.join_recent();
        // A saver that has not loaded yet stays, and asks for the key again.
        let holder = self.holder(key).filter(|it| it.has_loaded());
        holder.iter().for_each(|saver| saver.leave(true));
        self.autosave.borrow_mut().hand_over(key);
        if let Some(saver) = holder {
            let _ = transaction(|| saver.empty());
        }
    }

    /// Puts all that depended on a lost key back to its last write, as a crash would.
    fn give_up_lost_keys(&self) {
        if self.lease.lost.borrow().is_empty() {
            return;
        }
        self.notice_removed_drops();
        self.join_recent();
        let (mut gone, mut partners, mut carriers) = (Vec::new(), Vec::new(), Vec::new());
        let lost = self.lease.lost.take();
        for key in &lost {
            let Some(undone) = self.autosave.borrow_mut().abandon(key) else {
                self.lease.lost.borrow_mut().insert(key.clone());
                continue;
            };
            self.fail_flushes(&undone, &SaveError::Lost(key.to_string()));
            carriers.extend(self.partners.borrow().take_carriers(&undone));
            let others = undone.iter().filter(|it| !lost.contains(it));
            partners.extend(others.filter_map(|it| Some((self.holder(it)?, key))));
            match self.holder(key).filter(|it| it.has_loaded()) {
                Some(_) if key.is_games() => self.lose_game_values(),
                Some(saver) => {
                    saver.leave(false);
                    gone.push(saver);
                }
                None if undone.is_empty() => {}
                None => self.report_unheard(SaveError::Lost(key.to_string())),
            }
        }
        // As one change, so that no listener sees an item twice.
        let _ = transaction(|| {
            for saver in &gone {
                let _ = saver.empty();
            }
            partners
                .iter()
                .for_each(|(saver, lost)| saver.roll_back(lost));
            for carrier in carriers.iter().filter(|it| it.is_kept_by_nobody()) {
                let _ = carrier.wipe();
            }
            Ok::<_, Refusal>(())
        });
        partners.iter().for_each(|(saver, _)| saver.end_restore());
    }
}
