//! A saver's state: its phase, its role and its hold on a key.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::loading::Wait;
use super::receiving::Receiving;
use super::role::SaveRole;
use super::sending::Sending;
use super::{FileOwner, SaverEvent, SaverHost, SaverSettings};
use crate::commit::{Gate, Inventory, SharedGate};
use crate::item::Item;
use crate::save::game::Mode;
use crate::save::restore::Contents;
use crate::save::store::{Key, SaveText};
use crate::save::{SaveError, Saves};
use crate::tree::Slots;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    /// For a key, for the store, or for the other peer. The inventory is not ready.
    Waiting,
    /// The save cannot be read. It is left alone, and the inventory is not ready.
    Unreadable,
    Saving,
    /// The inventory is in play, but this peer writes nothing.
    Stopped,
    /// As `Stopped`, until its owner lives again. The key is free for the player's next body.
    Dead,
    /// As `Stopped`, because its game was closed.
    Detached,
    /// Another server has its key. The inventory is empty, and not ready.
    Away,
    Closed,
}

/// Where the inventory's contents have come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Provenance {
    /// The game has put them there, and no save has them.
    Fresh,
    /// Its key's save has them, or is going to.
    Stored,
    /// They belong to another game, so they go if its key has no save in this one.
    OtherGame,
    /// A server sent them, and they are not this peer's to save.
    Server,
}

pub(in crate::save) struct SaverState {
    pub contents: Contents,
    pub(super) host: Box<dyn SaverHost>,
    pub(super) this: Weak<Self>,
    /// With its number there.
    pub(super) saves: RefCell<(Rc<Saves>, u64)>,
    pub(super) settings: RefCell<SaverSettings>,
    pub(super) key: RefCell<Option<Key>>,
    holds_key: Cell<bool>,
    pub(super) role: Cell<SaveRole>,
    pub(super) phase: Cell<Phase>,
    pub(super) provenance: Cell<Provenance>,
    gate: SharedGate,
    /// It waits for its first load from a store that may take seconds.
    pub(super) is_withheld: Cell<bool>,
    /// No tick has passed since it started, so the game is still building its scene.
    pub(super) is_in_setup: Cell<bool>,
    pub(super) has_loaded_save: Cell<bool>,
    /// The size that a new inventory has.
    pub(super) first_slots: Cell<Slots>,
    pub(super) wait: Cell<Option<Wait>>,
    /// The autosave knows that its text is out of date.
    pub(super) is_stale: Cell<bool>,
    /// Its save was erased, and it has not changed since.
    pub(super) is_erased: Cell<bool>,
    /// The tick in which it last changed.
    pub(super) changed_in: Cell<Option<u64>>,
    /// The next commit is a restore, which needs no saving.
    pub(super) is_restoring: Cell<bool>,
    /// What is kept on death waits in the overflow list, and belongs to the save.
    pub(super) has_shelf: Cell<bool>,
    /// The text that its key had after the death.
    pub(super) left_by_death: RefCell<SaveText>,
    /// Its owner lives again, and the store has yet to give its key back.
    pub(super) is_reviving: Cell<bool>,
    pub(super) needs_review: Cell<bool>,
    pub(super) is_visit_due: Cell<bool>,
    pub(super) sending: RefCell<Sending>,
    pub(super) receiving: RefCell<Receiving>,
    pub(super) events: RefCell<Vec<SaverEvent>>,
}

fn key_of(settings: &SaverSettings) -> Option<Key> {
    (!settings.key.is_empty()).then(|| Key::new(&settings.key))
}

impl SaverState {
    pub(super) fn start(
        saves: &Rc<Saves>,
        contents: Contents,
        settings: SaverSettings,
        host: Box<dyn SaverHost>,
    ) -> Rc<Self> {
        let inventory = contents.inventory.clone();
        let state = Rc::new_cyclic(|this: &Weak<Self>| Self {
            saves: RefCell::new((
                saves.clone(),
                saves.enroll(this.clone(), contents.ground.is_some()),
            )),
            contents,
            host,
            this: this.clone(),
            key: RefCell::new(key_of(&settings)),
            settings: RefCell::new(settings),
            holds_key: Cell::new(false),
            role: Cell::new(SaveRole::None),
            phase: Cell::new(Phase::Waiting),
            provenance: Cell::new(Provenance::Fresh),
            gate: SharedGate::default(),
            is_withheld: Cell::default(),
            is_in_setup: Cell::new(true),
            first_slots: Cell::new(inventory.tree().layout().slots),
            has_loaded_save: Cell::default(),
            wait: Cell::default(),
            is_stale: Cell::default(),
            is_erased: Cell::default(),
            changed_in: Cell::default(),
            is_restoring: Cell::default(),
            has_shelf: Cell::default(),
            left_by_death: RefCell::default(),
            is_reviving: Cell::default(),
            needs_review: Cell::default(),
            is_visit_due: Cell::default(),
            sending: RefCell::default(),
            receiving: RefCell::default(),
            events: RefCell::default(),
        });
        state.attach_to(&inventory);
        state.attach_to_drops(inventory.tree().items());
        state.review_soon();
        state
    }

    pub(super) fn configure(&self, settings: SaverSettings) {
        if self.phase.get() == Phase::Closed {
            return;
        }
        let old = self.settings.borrow().clone();
        let is_another_save = (&old.key, old.file_owner) != (&settings.key, settings.file_owner);
        let is_receiving =
            self.role.get() == SaveRole::Receiver && settings.file_owner == FileOwner::Player;
        let starts_anew = is_another_save && !is_receiving && self.phase.get() != Phase::Detached;
        if starts_anew {
            self.let_go(Phase::Waiting);
            self.sending.take();
            self.provenance.update(|it| {
                if it == Provenance::Stored {
                    Provenance::Fresh
                } else {
                    it
                }
            });
        }
        if is_another_save {
            self.key.replace(key_of(&settings));
        }
        let autosave = settings.autosave;
        self.settings.replace(settings);
        if starts_anew {
            self.review_soon();
        } else if autosave != old.autosave {
            self.follow_autosave_switch(autosave);
        }
        self.update_loan();
        self.update_gate();
    }

    pub(super) fn close(&self) {
        if self.phase.get() != Phase::Closed {
            self.let_go(Phase::Closed);
            self.role.set(SaveRole::None);
            self.inventory().set_save_link(None);
            self.saves().dismiss(self.saves.borrow().1);
            self.events.take();
        }
    }

    pub fn inventory(&self) -> &Inventory {
        &self.contents.inventory
    }

    pub(super) fn saves(&self) -> Rc<Saves> {
        self.saves.borrow().0.clone()
    }

    pub(super) fn key(&self) -> Option<Key> {
        self.key.borrow().clone()
    }

    pub(super) fn held_key(&self) -> Option<Key> {
        self.key().filter(|_| self.holds_key())
    }

    pub fn holds_key(&self) -> bool {
        self.holds_key.get()
    }

    fn attach_to(&self, inventory: &Inventory) {
        inventory.set_save_link(Some(self.this.clone()));
        inventory.set_gate(Some(self.gate.clone()));
        inventory.observe(self.this.clone());
    }

    /// A drop can change while its entry does not, as when a part of it is picked up.
    pub(super) fn attach_to_drops<'a>(&self, entries: impl IntoIterator<Item = &'a Item>) {
        let Some(ground) = &self.contents.ground else {
            return;
        };
        for (_, drop) in entries.into_iter().filter_map(|it| ground.find_drop(it)) {
            match drop.has_saver() {
                true => drop.observe(self.this.clone()),
                false => self.attach_to(&drop),
            }
        }
    }

    /// The ground is no player's.
    pub(super) fn file_owner(&self) -> FileOwner {
        match self.contents.ground {
            Some(_) => FileOwner::Server,
            None => self.settings.borrow().file_owner,
        }
    }

    pub(super) fn enter(&self, phase: Phase) {
        self.phase.set(phase);
        self.wait.set(None);
        self.is_reviving.set(false);
        self.is_erased.set(false);
        self.update_gate();
    }

    /// Whether the inventory waits for a save on this peer, or on one that will send it here.
    pub(super) fn is_loading(&self) -> bool {
        // A replica is writable while a preview or a prediction rehearses on it.
        let is_servers =
            || self.inventory().check_writable().is_err() || self.inventory().is_replica();
        let is_elsewhere = || self.role.get() == SaveRole::None && is_servers();
        matches!(self.phase.get(), Phase::Waiting | Phase::Unreadable) && !is_elsewhere()
    }

    /// Whether another server has its key, or may have.
    pub(super) fn is_frozen(&self) -> bool {
        match self.phase.get() {
            Phase::Saving => !self.saves.borrow().0.has_lease(),
            phase => phase == Phase::Away,
        }
    }

    pub fn update_gate(&self) {
        let is_withheld = self.phase.get() == Phase::Waiting
            && self.provenance.get() == Provenance::Fresh
            && self.file_owner() == FileOwner::Server
            && self.saves().store().is_remote();
        if self.is_withheld.replace(is_withheld) != is_withheld {
            self.inventory().audience_changed();
        }
        if self.is_frozen() {
            return self.gate.set(Gate::Closed);
        }
        let is_sure = self.phase.get() == Phase::Unreadable || self.wait.get().is_some();
        let will_be_replaced =
            self.is_loading() && (self.loads_unasked() || self.phase.get() == Phase::Unreadable);
        self.gate
            .set(match (will_be_replaced, self.is_in_setup.get()) {
                (false, _) => Gate::Open,
                (true, true) if is_sure => Gate::LayoutOnly,
                (true, true) => Gate::StartItems,
                (true, false) => Gate::Closed,
            });
    }

    pub(super) fn update_role(&self) {
        if self.phase.get() == Phase::Closed || self.keeps_its_role() {
            return;
        }
        let role = SaveRole::of(self.host.local_peer(), self.inventory(), self.file_owner());
        if self.role.get() != role
            && !matches!(
                self.phase.get(),
                Phase::Dead | Phase::Detached | Phase::Away
            )
        {
            let has_received = role == SaveRole::Receiver && self.receiving.borrow().is_spent;
            self.let_go(if has_received {
                Phase::Stopped
            } else {
                Phase::Waiting
            });
            // A client's drops arrived before their nodes existed.
            self.attach_to_drops(self.inventory().tree().unordered_items());
            self.request_review();
        }
        self.role.set(role);
        self.update_gate();
    }

    fn keeps_its_role(&self) -> bool {
        match self.role.get() {
            // A body that has had its loadout, or that loses its agent, does not become the host's.
            SaveRole::Receiver => {
                let is_spent = self.receiving.borrow().is_spent;
                (is_spent && self.inventory().check_writable().is_ok())
                    || self.inventory().owners().is_empty()
            }
            // It may be out of the tree for a moment. The server says when the loan is over.
            SaveRole::Sender => self.sending.borrow().is_lent(),
            SaveRole::Local | SaveRole::None => false,
        }
    }

    /// Makes sure that no other saver of this program has its key.
    pub(super) fn claim_key(&self) -> Result<Key, SaveError> {
        let (key, saves) = (self.key().ok_or(SaveError::NoKey)?, self.saves());
        if self.holds_key() {
            return Ok(key);
        }
        if matches!(saves.mode.get(), Mode::Closing | Mode::Closed) {
            return Err(SaveError::NoGame);
        }
        if self.role.get() != SaveRole::Sender && saves.loans.borrow().holds(&key) {
            return Err(SaveError::KeyTaken(key.to_string()));
        }
        saves.claim(&key, self.this.clone())?;
        saves.end_erased_loans(&key, self.sending.borrow().loan);
        self.holds_key.set(true);
        Ok(key)
    }

    /// Hands over what is unsaved, and frees the key.
    pub(super) fn let_go(&self, next: Phase) {
        self.end_receiving();
        if next != Phase::Dead {
            self.sending.borrow_mut().abandon();
            self.discard_shelf();
        }
        if let Some(key) = self.held_key() {
            let saves = self.saves();
            if self.may_write() && !saves.is_game() {
                saves.unloaded.borrow_mut().insert(key.clone());
            }
            let unsaved = self.take_unsaved(&key);
            self.holds_key.set(false);
            saves.release(key, unsaved);
        }
        self.enter(next);
    }

    pub(super) fn visit_soon(&self) {
        if !self.is_visit_due.replace(true) {
            self.saves().visit_soon(self.this.clone());
        }
    }

    pub(super) fn request_review(&self) {
        self.needs_review.set(true);
        self.visit_soon();
    }

    /// Its turn in a tick.
    pub fn visit(&self) {
        self.is_visit_due.set(false);
        if self.is_in_setup.replace(false) {
            if !self.has_loaded_save.get() {
                self.first_slots.set(self.inventory().tree().layout().slots);
            }
            self.update_gate();
        }
        self.review();
        self.send_update_if_due();
    }
}

impl Drop for SaverState {
    fn drop(&mut self) {
        self.close();
    }
}
