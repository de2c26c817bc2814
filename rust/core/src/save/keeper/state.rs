//! When a keeper loads, when it writes, and when it must not.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::duty::Duty;
use super::loadout::Upload;
use super::{Custody, KeeperEvent, KeeperHost, KeeperSettings};
use crate::commit::{Change, is_changing};
use crate::inventory::Observer;
use crate::refusal::require;
use crate::save::{LoadReport, SaveError, Saves};
use crate::{Inventory, Refusal, Sight};

/// The ticks that a keeper waits for a taken key before it says so. A level that is being replaced
/// lets go of its keys within that time.
const PATIENCE: u8 = 3;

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

pub(crate) struct KeeperState {
    pub(in crate::save) inventory: Inventory,
    pub(super) saves: Rc<Saves>,
    pub(super) host: Box<dyn KeeperHost>,
    pub(super) settings: RefCell<KeeperSettings>,
    pub(super) duty: Cell<Duty>,
    pub(super) phase: Cell<Phase>,
    pub(super) upload: RefCell<Upload>,
    pub(super) is_dirty: Cell<bool>,
    pub(super) held_key: RefCell<Option<String>>,
    this: Weak<Self>,
    number: u64,
    /// The next commit is the restore, which needs no saving.
    is_restoring: Cell<bool>,
    /// The contents have come from a server, and are not this peer's to save.
    has_followed: Cell<bool>,
    needs_review: Cell<bool>,
    /// The next tick is going to visit it.
    has_called: Cell<bool>,
    ticks_without_key: Cell<u8>,
    events: RefCell<Vec<KeeperEvent>>,
}

impl KeeperState {
    pub(super) fn start(
        saves: &Rc<Saves>,
        inventory: &Inventory,
        settings: KeeperSettings,
        host: Box<dyn KeeperHost>,
    ) -> Rc<Self> {
        let state = Rc::new_cyclic(|this| Self {
            inventory: inventory.clone(),
            saves: saves.clone(),
            host,
            settings: RefCell::new(settings),
            duty: Cell::new(Duty::None),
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
        inventory.sharing().keeper.replace(state.this.clone());
        inventory.observe(state.this.clone());
        state.review_soon();
        state
    }

    pub(super) fn configure(&self, settings: KeeperSettings) {
        let old = self.settings.replace(settings.clone());
        let is_another_save = (old.key, old.custody) != (settings.key, settings.custody);
        let is_receiving = self.duty.get() == Duty::Receive && settings.custody == Custody::Player;
        if is_another_save && !is_receiving && self.phase.get() != Phase::Closed {
            self.let_go(Phase::Waiting);
            self.review_soon();
        }
    }

    pub(super) fn close(&self) {
        if self.phase.get() != Phase::Closed {
            self.let_go(Phase::Closed);
            self.duty.set(Duty::None);
            self.inventory.sharing().keeper.take();
            self.saves.dismiss(self.number);
            self.events.take();
        }
    }

    pub(in crate::save) fn key(&self) -> String {
        self.settings.borrow().key.clone()
    }

    /// A player's body gets its peer in the frame that it is spawned, so that must wait for a tick.
    fn review_soon(&self) {
        self.audience_changed();
        if self.settings.borrow().custody == Custody::Server {
            self.review();
        }
    }

    /// Finds out what its duty is now, and loads if it can.
    pub(in crate::save) fn review(&self) {
        if is_changing() || !self.needs_review.replace(false) {
            return;
        }
        self.update_duty();
        let duty = self.duty.get();
        if self.phase.get() != Phase::Waiting || !duty.has_file() || self.is_sending() {
            return;
        }
        match self.claim_key() {
            Ok(key) if duty == Duty::Send => self.send_loadout(&key),
            Ok(key) => drop(self.report(self.load(&key))),
            Err(SaveError::NoKey) => {}
            Err(taken) => {
                let waited = self.ticks_without_key.get();
                self.ticks_without_key.set(waited.saturating_add(1));
                self.audience_changed();
                if waited == PATIENCE {
                    self.tell(KeeperEvent::Failed(taken));
                }
            }
        }
    }

    pub(super) fn update_duty(&self) {
        // A body that loses its agent, as when its player leaves, does not become the host's.
        let is_abandoned = self.duty.get() == Duty::Receive && self.inventory.owners().is_empty();
        if is_abandoned || self.phase.get() == Phase::Closed {
            return;
        }
        let custody = self.settings.borrow().custody;
        let duty = Duty::of(self.host.local_peer(), &self.inventory, custody);
        if self.duty.get() != duty && self.phase.get() != Phase::Dead {
            let has_received = duty == Duty::Receive && self.upload.borrow().is_spent;
            self.let_go(if has_received {
                Phase::Stopped
            } else {
                Phase::Waiting
            });
            self.audience_changed();
        }
        self.duty.set(duty);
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
            let unsaved = is_unsaved.then(|| self.inventory.clone());
            self.saves.release(&key, unsaved);
        }
    }

    /// A game that loaded offline may have joined a server since its duty was last reviewed.
    fn may_write(&self) -> bool {
        let is_displaced = self.duty.get() == Duty::Keep && self.inventory.is_replica();
        self.phase.get() == Phase::Saving && !is_displaced
    }

    pub(super) fn reload(&self) -> Result<Option<LoadReport>, SaveError> {
        require(!is_changing(), Refusal::Busy)?;
        self.update_duty();
        require(self.duty.get() == Duty::Keep, Refusal::NotAuthority)?;
        self.load(&self.claim_key()?)
    }

    fn load(&self, key: &str) -> Result<Option<LoadReport>, SaveError> {
        let custody = self.settings.borrow().custody;
        // Listeners hear of the restore once saving has begun, so what they change is saved.
        let loaded = crate::transaction(|| {
            let restore = |text: String| match custody {
                Custody::Server => self.inventory.deserialize(&text, &*self.saves.catalog),
                Custody::Player => self.take_loadout(&text),
            };
            let report = self.saves.read(key)?.map(restore).transpose()?;
            // The game's veto may have closed it, or given it another key.
            if self.held_key.borrow().as_deref() != Some(key) {
                return Err(SaveError::NotSaving);
            }
            self.start_saving(report);
            self.is_restoring.set(report.is_some());
            // Whatever the game has put in since it began is in no file yet.
            if !self.has_followed.take() && report.is_none() && !self.inventory.tree().is_empty() {
                self.mark_dirty();
            }
            Ok(report)
        });
        self.is_restoring.set(false);
        match &loaded {
            Ok(_) | Err(SaveError::NotSaving | SaveError::Refused(Refusal::Busy)) => {}
            Err(SaveError::Rejected) => self.phase.set(Phase::Stopped),
            Err(_) => self.phase.set(Phase::Blocked),
        }
        loaded.map_err(|error| error.in_file(self.saves.store.describe(key)))
    }

    pub(super) fn start_saving(&self, report: Option<LoadReport>) {
        self.phase.set(Phase::Saving);
        self.is_dirty.set(false);
        self.tell(KeeperEvent::Loaded(report));
    }

    pub(super) fn mark_dirty(&self) {
        if self.phase.get() == Phase::Saving && !self.is_dirty.replace(true) {
            let delay = self.settings.borrow().delay;
            self.saves.note_dirty(self.this.clone(), delay);
        }
    }

    /// The key and text to write, if anything has changed.
    pub(in crate::save) fn capture(&self) -> Option<(String, String)> {
        if !self.is_dirty.replace(false) || !self.may_write() {
            return None;
        }
        let text = self.report(self.inventory.serialize()).ok()?;
        Some((self.held_key.borrow().clone()?, text))
    }

    /// Puts its text into the next write, whether or not it has changed.
    pub(super) fn hand_over(&self) -> Result<(), SaveError> {
        require(!is_changing(), Refusal::Busy)?;
        self.review();
        match self.key().as_str() {
            "" => return Err(SaveError::NoKey),
            _ if !self.may_write() => return Err(SaveError::NotSaving),
            key => self.saves.put(key, Some(self.inventory.serialize()?)),
        }
        self.is_dirty.set(false);
        Ok(())
    }

    pub(super) fn erase(&self) -> Result<(), SaveError> {
        self.update_duty();
        require(self.duty.get().has_file(), Refusal::NotAuthority)?;
        self.saves.put(&self.claim_key()?, None);
        self.is_dirty.set(false);
        match self.phase.get() {
            Phase::Blocked | Phase::Stopped => self.phase.set(Phase::Saving),
            Phase::Dead => self.let_go(Phase::Dead),
            Phase::Waiting | Phase::Saving | Phase::Closed => {}
        }
        Ok(())
    }

    pub(crate) fn owner_changed_life(&self, alive: bool) {
        if alive || !self.settings.borrow().erase_on_death {
            return;
        }
        self.update_duty();
        // Only the answer tells whether a loadout that is on its way has gone into the dead body.
        if self.duty.get() == Duty::None || self.is_sending() {
            return;
        }
        let key = self.held_key.borrow().clone();
        let key = key.filter(|_| self.phase.get() == Phase::Saving);
        self.is_dirty.set(false);
        self.let_go(Phase::Dead);
        if let Some(key) = key {
            self.saves.put(&key, None);
        }
    }

    pub(super) fn report<T>(&self, result: Result<T, SaveError>) -> Result<T, SaveError> {
        result.inspect_err(|error| self.tell(KeeperEvent::Failed(error.clone())))
    }

    pub(in crate::save) fn tell(&self, event: KeeperEvent) {
        self.events.borrow_mut().push(event);
        self.call();
    }

    fn call(&self) {
        if !self.has_called.replace(true) {
            self.saves.call(self.this.clone());
        }
    }

    pub(in crate::save) fn answer_call(&self) {
        self.has_called.set(false);
        if self.needs_review.get() {
            self.call();
        }
        self.deliver();
    }

    pub(in crate::save) fn deliver(&self) {
        for event in self.events.take() {
            if self.phase.get() != Phase::Closed {
                self.host.announce(event);
            }
        }
    }
}

impl Drop for KeeperState {
    fn drop(&mut self) {
        self.close();
    }
}

impl Observer for KeeperState {
    fn committed(&self, _: &Change) {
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

impl Inventory {
    /// False while it waits for its save, which would replace anything that a player did with it.
    pub fn is_ready(&self) -> bool {
        self.keeper().is_none_or(|keeper| {
            let is_waiting = matches!(keeper.phase.get(), Phase::Waiting | Phase::Blocked);
            let is_elsewhere = || keeper.duty.get() == Duty::None && self.check_writable().is_err();
            !is_waiting || is_elsewhere()
        })
    }

    /// A server's state is about to replace the contents. Only the whole of a player's own
    /// inventory may reach their file, so in any other case what is unsaved is taken first.
    pub(crate) fn expect_snapshot(&self, sight: Sight) {
        let Some(keeper) = self.keeper() else {
            return;
        };
        let goes_on = keeper.duty.get() == Duty::Send && sight == Sight::Full;
        if keeper.phase.get() == Phase::Saving && !goes_on {
            if let Some((key, text)) = keeper.capture() {
                keeper.saves.put(&key, Some(text));
            }
            keeper.let_go(Phase::Stopped);
        }
    }

    pub(crate) fn keeper(&self) -> Option<Rc<KeeperState>> {
        self.sharing().keeper.borrow().upgrade()
    }
}
