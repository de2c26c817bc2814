//! A saver's life: its phase, its role and its hold on a key.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::loadout::Upload;
use super::role::SaveRole;
use super::{FileOwner, SaverEvent, SaverHost, SaverSettings};
use crate::commit::{Change, Inventory, Observer};
use crate::item::Item;
use crate::save::contents::Contents;
use crate::save::{Ground, SaveError, Saves};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    /// For a key, for the file, or for the other peer.
    Waiting,
    Saving,
    /// The file could not be read. It is left alone, and the inventory is not ready.
    Blocked,
    /// The inventory is in play, but this peer writes nothing.
    Stopped,
    /// As `Stopped`, but the key is free for the player's next body.
    Dead,
    Closed,
}

pub(crate) struct SaverState {
    pub(super) inventory: Inventory,
    /// Present if `inventory` is a roster.
    pub(super) ground: Option<Rc<dyn Ground>>,
    pub(super) saves: Rc<Saves>,
    pub(super) host: Box<dyn SaverHost>,
    pub(super) settings: RefCell<SaverSettings>,
    pub(super) role: Cell<SaveRole>,
    pub(super) phase: Cell<Phase>,
    pub(super) upload: RefCell<Upload>,
    pub(super) is_dirty: Cell<bool>,
    pub(super) held_key: RefCell<Option<String>>,
    pub(super) this: Weak<Self>,
    number: u64,
    /// The next commit is the restore, which needs no saving.
    pub(super) is_restoring: Cell<bool>,
    /// The contents have come from a server, and are not this peer's to save.
    pub(super) has_followed: Cell<bool>,
    pub(super) needs_review: Cell<bool>,
    /// The next tick is going to visit it.
    pub(super) has_called: Cell<bool>,
    pub(super) ticks_without_key: Cell<u8>,
    pub(super) events: RefCell<Vec<SaverEvent>>,
}

impl SaverState {
    pub(super) fn start(
        saves: &Rc<Saves>,
        Contents { inventory, ground }: Contents,
        settings: SaverSettings,
        host: Box<dyn SaverHost>,
    ) -> Rc<Self> {
        let state = Rc::new_cyclic(|this| Self {
            inventory: inventory.clone(),
            ground,
            saves: saves.clone(),
            host,
            settings: RefCell::new(settings),
            role: Cell::new(SaveRole::None),
            phase: Cell::new(Phase::Waiting),
            upload: RefCell::default(),
            is_dirty: Cell::default(),
            this: this.clone(),
            number: saves.enroll(this.clone()),
            held_key: RefCell::default(),
            is_restoring: Cell::default(),
            has_followed: Cell::default(),
            needs_review: Cell::default(),
            has_called: Cell::default(),
            ticks_without_key: Cell::default(),
            events: RefCell::default(),
        });
        inventory.set_save_link(Some(state.this.clone()));
        inventory.observe(state.this.clone());
        state.watch_drops(inventory.tree().items());
        state.review_soon();
        state
    }

    pub(super) fn configure(&self, settings: SaverSettings) {
        let old = self.settings.replace(settings.clone());
        let is_another_save = (old.key, old.file_owner) != (settings.key, settings.file_owner);
        let is_receiving =
            self.role.get() == SaveRole::Receiver && settings.file_owner == FileOwner::Player;
        if is_another_save && !is_receiving && self.phase.get() != Phase::Closed {
            self.let_go(Phase::Waiting);
            self.review_soon();
        } else if !settings.autosave {
            self.is_dirty.set(false);
        } else if !old.autosave {
            self.mark_dirty();
        }
    }

    pub(super) fn close(&self) {
        if self.phase.get() != Phase::Closed {
            self.let_go(Phase::Closed);
            self.role.set(SaveRole::None);
            self.inventory.set_save_link(None);
            self.saves.dismiss(self.number);
            self.events.take();
        }
    }

    pub(in crate::save) fn contents(&self) -> Contents {
        Contents {
            inventory: self.inventory.clone(),
            ground: self.ground.clone(),
        }
    }

    /// A drop can change while its entry does not, as when a part of it is picked up.
    fn watch_drops<'a>(&self, entries: impl IntoIterator<Item = &'a Item>) {
        let Some(ground) = &self.ground else {
            return;
        };
        for (_, inventory) in entries.into_iter().filter_map(|it| ground.find_drop(it)) {
            inventory.observe(self.this.clone());
            if !inventory.has_saver() {
                inventory.set_save_link(Some(self.this.clone()));
            }
        }
    }

    /// The ground is no player's.
    pub(super) fn file_owner(&self) -> FileOwner {
        match self.ground {
            Some(_) => FileOwner::Server,
            None => self.settings.borrow().file_owner,
        }
    }

    pub(in crate::save) fn key(&self) -> String {
        self.settings.borrow().key.clone()
    }

    pub(super) fn update_role(&self) {
        // A body that loses its agent, as when its player leaves, does not become the host's.
        let is_abandoned =
            self.role.get() == SaveRole::Receiver && self.inventory.owners().is_empty();
        if is_abandoned || self.phase.get() == Phase::Closed {
            return;
        }
        let role = SaveRole::of(self.host.local_peer(), &self.inventory, self.file_owner());
        if self.role.get() != role && self.phase.get() != Phase::Dead {
            let has_received = role == SaveRole::Receiver && self.upload.borrow().is_spent;
            self.let_go(if has_received {
                Phase::Stopped
            } else {
                Phase::Waiting
            });
            // A client's drops arrived before their nodes existed.
            self.watch_drops(self.inventory.tree().unordered_items());
            self.audience_changed();
        }
        self.role.set(role);
    }

    pub(super) fn claim_key(&self) -> Result<String, SaveError> {
        let key = self.key();
        if key.is_empty() {
            return Err(SaveError::NoKey);
        }
        if self.held_key.borrow().is_none() {
            self.saves.claim(&key, self.this.clone())?;
            self.held_key.replace(Some(key.clone()));
            self.ticks_without_key.set(0);
        }
        Ok(key)
    }

    /// Hands over what is unsaved, and frees the key.
    pub(super) fn let_go(&self, next: Phase) {
        let is_unsaved = self.is_dirty.replace(false) && self.may_write();
        self.phase.set(next);
        self.upload.borrow_mut().abandon();
        if let Some(key) = self.held_key.take() {
            let unsaved = is_unsaved.then(|| self.contents());
            self.saves.release(&key, unsaved);
        }
    }
}

impl Drop for SaverState {
    fn drop(&mut self) {
        self.close();
    }
}

impl Observer for SaverState {
    fn committed(&self, change: &Change) {
        if change.inventory == self.inventory {
            let new = change.items.iter().filter(|it| it.before.is_none());
            self.watch_drops(new.filter_map(|it| Some(&it.after.as_ref()?.item)));
        }
        self.has_followed.set(self.inventory.is_replica());
        if !self.is_restoring.replace(false) {
            self.mark_dirty();
        }
    }

    fn audience_changed(&self) {
        self.needs_review.set(true);
        self.call();
    }
}
