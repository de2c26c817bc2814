//! A saver as agents and replication see it. Each drop is linked to the saver of its ground.

use std::any::Any;
use std::rc::Rc;

use super::SaverState;
use super::role::SaveRole;
use super::state::Phase;
use crate::access::{LoadoutPart, LoadoutProgress, PeerId, SaveLink, Sight};
use crate::commit::Inventory;
use crate::item::{Catalog, Name};
use crate::refusal::{Refusal, require};
use crate::save::store::Key;

impl SaveLink for SaverState {
    fn is_ready(&self) -> bool {
        !self.is_loading() && !self.is_frozen()
    }

    fn is_withheld(&self, inventory: &Inventory) -> bool {
        self.is_withheld.get() && inventory == self.inventory()
    }

    fn local_key(&self) -> Option<Name> {
        let key = self.settings.borrow().key.clone();
        (self.role.get() == SaveRole::Local && !key.is_empty()).then(|| key.into())
    }

    fn owner_changed_life(&self, inventory: &Inventory, alive: bool) {
        if inventory == self.inventory() {
            self.follow_life(alive);
        }
    }

    /// Only the whole of a player's own inventory may reach their file, so in any other case what
    /// is unsaved is taken first.
    fn expect_snapshot(&self, sight: Sight) {
        let is_lent = self.role.get() == SaveRole::Sender;
        let goes_on = is_lent && sight == Sight::Full;
        if let Some(key) = self.held_key().filter(|_| self.is_stale.get() && !goes_on) {
            match self.take_unsaved(&key).map(|_| self.capture()) {
                Some(Ok(text)) => self.saves().autosave.borrow_mut().put(&key, text),
                Some(Err(_)) => self.saves().autosave.borrow_mut().discard(&key),
                None => {}
            }
        }
        if is_lent {
            self.sending.borrow_mut().is_partial = !goes_on;
        } else if self.phase.get() == Phase::Saving {
            self.let_go(Phase::Stopped);
        }
        // The file may have a text from the server, even if the snapshot changes nothing here.
        if goes_on {
            self.mark_stale();
        }
    }

    fn receive_loadout(
        &self,
        inventory: &Inventory,
        sender: PeerId,
        part: &LoadoutPart,
    ) -> Result<LoadoutProgress, Refusal> {
        require(inventory == self.inventory(), Refusal::NotAllowed)?;
        self.receive(sender, part)
    }
}

impl Inventory {
    /// Whether a [`Saver`](crate::Saver) looks after it.
    pub fn has_saver(&self) -> bool {
        self.linked_saver()
            .is_some_and(|saver| saver.inventory() == self)
    }

    /// If its overflow list has what belongs to its owner's next body, the catalogue that tells which.
    pub(in crate::save) fn shelf_catalog(&self) -> Option<Rc<dyn Catalog>> {
        let saver = self.linked_saver().filter(|saver| saver.has_shelf.get())?;
        Some(saver.saves().catalog.clone())
    }

    /// Its own saver, or that of the ground which it lies on.
    pub(super) fn linked_saver(&self) -> Option<Rc<SaverState>> {
        let link: Rc<dyn Any> = self.save_link()?;
        link.downcast().ok()
    }

    /// Whether its items only stand for the drops of a saved ground.
    pub(super) fn is_saved_roster(&self) -> bool {
        self.linked_saver()
            .is_some_and(|saver| saver.contents.ground.is_some() && saver.inventory() == self)
    }

    pub(super) fn is_kept_by(&self, saver: &SaverState) -> bool {
        self.linked_saver()
            .is_some_and(|linked| std::ptr::eq(&*linked, saver))
    }

    /// The key whose save its changes go into.
    pub(in crate::save) fn recorded_key(&self) -> Option<Key> {
        self.linked_saver()
            .filter(|saver| saver.is_recording())?
            .held_key()
    }
}
