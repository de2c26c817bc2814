//! Keeps one inventory saved: which peer has its file, when it loads, and when it must not write.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use super::loadout::Upload;
use super::{LoadReport, SaveError, Saves};
use crate::commit::{Change, is_changing};
use crate::inventory::Observer;
use crate::refusal::require;
use crate::{Agent, Inventory, PeerId, Refusal, Request, RequestNumber};

/// The ticks that a keeper waits for a taken key before it says so. A level that is being replaced
/// lets go of its keys within that time.
const PATIENCE: u8 = 3;

/// Who has the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Custody {
    /// The server.
    #[default]
    Server,
    /// The player whose agent owns the inventory, who sends it on joining.
    Player,
}

/// How a [`Keeper`] behaves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeeperSettings {
    /// Names the save. Nothing is loaded or written while it is empty.
    pub key: String,
    /// From the first unsaved change to the write.
    pub delay: Duration,
    /// Who has the file.
    pub custody: Custody,
    /// Whether its owner's death erases the save and stops the keeper.
    pub erase_on_death: bool,
}

/// What a keeper tells its host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum KeeperEvent {
    /// The inventory is ready. `None` if there was no save, so that it kept what it had.
    Loaded(Option<LoadReport>),
    /// Its text is on the disk.
    Saved,
    /// Nothing was changed or lost.
    Failed(SaveError),
}

/// The engine's side of one keeper.
#[allow(unused_variables)]
pub trait KeeperHost: Any {
    /// This program's peer.
    fn local_peer(&self) -> PeerId {
        PeerId::SERVER
    }

    /// Passes a request to [`Network::request`](crate::Network::request).
    fn request(&self, agent: &Agent, request: Request<Inventory>) -> Option<RequestNumber> {
        None
    }

    /// A veto on a player's save, which is shown as a read-only copy.
    fn accept_loadout(&self, copy: &Inventory, report: LoadReport) -> bool {
        true
    }

    /// It may read, change or close anything.
    fn announce(&self, event: KeeperEvent) {}
}

impl KeeperHost for crate::Standalone {}

/// What this peer has to do with the save.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Duty {
    /// It has both the inventory and the file.
    Keep,
    /// It is the server, and a client has the file.
    Receive,
    /// It is the client that has the file.
    Send,
    None,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    /// For a key, for the file, or for the other peer.
    Waiting,
    Saving,
    /// The file could not be read. It is left alone, and the inventory is not ready.
    Blocked,
    /// The inventory is in play, but this peer writes nothing.
    Stopped,
}

pub(crate) struct KeeperState {
    pub(super) saves: Rc<Saves>,
    pub(super) inventory: Inventory,
    pub(super) host: Box<dyn KeeperHost>,
    pub(super) settings: RefCell<KeeperSettings>,
    pub(super) duty: Cell<Duty>,
    pub(super) phase: Cell<Phase>,
    pub(super) held_key: RefCell<Option<String>>,
    pub(super) upload: RefCell<Upload>,
    is_dirty: Cell<bool>,
    /// The next commit is the restore, which needs no saving.
    is_restoring: Cell<bool>,
    needs_review: Cell<bool>,
    ticks_without_key: Cell<u8>,
    events: RefCell<Vec<KeeperEvent>>,
}

/// Saves one inventory until it is closed.
#[derive(Clone)]
pub struct Keeper(pub(super) Rc<KeeperState>);

impl Keeper {
    /// Loads at once if it can. Until it has, requests for `inventory` are refused as not ready.
    pub fn start(
        saves: &Rc<Saves>,
        inventory: &Inventory,
        settings: KeeperSettings,
        host: impl KeeperHost,
    ) -> Result<Self, SaveError> {
        if inventory.keeper().is_some() {
            return Err(SaveError::InventoryTaken);
        }
        let state = Rc::new(KeeperState {
            saves: saves.clone(),
            inventory: inventory.clone(),
            host: Box::new(host),
            settings: RefCell::new(settings),
            duty: Cell::new(Duty::None),
            phase: Cell::new(Phase::Waiting),
            held_key: RefCell::default(),
            upload: RefCell::default(),
            is_dirty: Cell::new(false),
            is_restoring: Cell::new(false),
            needs_review: Cell::new(true),
            ticks_without_key: Cell::new(0),
            events: RefCell::default(),
        });
        inventory.sharing().keeper.replace(Rc::downgrade(&state));
        inventory.observe(Rc::<KeeperState>::downgrade(&state));
        saves.keepers.borrow_mut().push(Rc::downgrade(&state));
        state.review_soon();
        Ok(Self(state))
    }

    /// The inventory that it saves.
    pub fn inventory(&self) -> &Inventory {
        &self.0.inventory
    }

    /// A new key or custody first saves under the old one, and then loads anew.
    pub fn configure(&self, settings: KeeperSettings) {
        let old = self.0.settings.replace(settings.clone());
        if (old.key, old.custody) != (settings.key, settings.custody) {
            self.0.let_go(Phase::Waiting);
            self.0.review_soon();
        }
    }

    /// Writes now, along with every other save that has changed, and returns when that is done.
    pub fn save_now(&self) -> Result<(), SaveError> {
        let state = &self.0;
        state.review();
        let checked = require(!is_changing(), Refusal::Busy).map_err(SaveError::from);
        let checked = checked.and_then(|()| match state.phase.get() {
            Phase::Saving => state.inventory.serialize().map(drop),
            _ if state.settings.borrow().key.is_empty() => Err(SaveError::NoKey),
            _ => Err(SaveError::NotSaving),
        });
        state.is_dirty.set(state.is_dirty.get() || checked.is_ok());
        // A write that fails is told to every keeper in it, this one too.
        let result = state.report(checked).and_then(|()| state.saves.flush());
        state.deliver();
        result
    }

    /// Replaces the contents with the last save, and saves from then on.
    pub fn load_now(&self) -> Result<Option<LoadReport>, SaveError> {
        let state = &self.0;
        state.update_duty();
        let result = match state.duty.get() {
            Duty::Keep if is_changing() => Err(Refusal::Busy.into()),
            Duty::Keep => state.claim_key().and_then(|key| state.load(&key)),
            _ => Err(Refusal::NotAuthority.into()),
        };
        let result = state.report(result);
        state.deliver();
        result
    }

    /// Removes the file, even one that cannot be read. The next change is saved again.
    pub fn erase(&self) -> Result<(), SaveError> {
        let state = &self.0;
        state.update_duty();
        let key = match state.duty.get() {
            Duty::Keep | Duty::Send => state.claim_key(),
            Duty::Receive | Duty::None => Err(Refusal::NotAuthority.into()),
        };
        let result = state.report(key).and_then(|key| {
            state.saves.erase(&key);
            state.is_dirty.set(false);
            if state.phase.get() == Phase::Blocked {
                state.phase.set(Phase::Saving);
            }
            if is_changing() {
                Ok(())
            } else {
                state.saves.flush()
            }
        });
        state.deliver();
        result
    }

    /// The full name of its file.
    pub fn describe(&self) -> String {
        self.0.saves.store.describe(&self.0.settings.borrow().key)
    }

    /// Has what is unsaved written without delay.
    pub fn hurry(&self) {
        if self.0.is_dirty.get() {
            self.0.saves.schedule(Duration::ZERO);
        }
    }

    /// Saves one last time, and frees the key.
    pub fn close(&self) {
        self.0.let_go(Phase::Stopped);
        self.0.duty.set(Duty::None);
        self.0.inventory.sharing().keeper.replace(Weak::new());
        self.0.events.take();
    }
}

impl KeeperState {
    pub(super) fn tick(self: &Rc<Self>) {
        if self.needs_review.get() {
            self.review();
        }
    }

    /// A player's body gets its peer in the frame that it is spawned, so that must wait for a tick.
    fn review_soon(self: &Rc<Self>) {
        self.needs_review.set(true);
        if self.settings.borrow().custody == Custody::Server {
            self.review();
        }
    }

    fn review(self: &Rc<Self>) {
        let is_open = self
            .inventory
            .keeper()
            .is_some_and(|it| Rc::ptr_eq(&it, self));
        if is_changing() || !is_open {
            return;
        }
        self.needs_review.set(false);
        self.update_duty();
        let duty = self.duty.get();
        let has_work = matches!(duty, Duty::Keep | Duty::Send) && !self.is_sending();
        if self.phase.get() != Phase::Waiting || !has_work {
            return;
        }
        match self.claim_key() {
            Ok(key) if duty == Duty::Send => self.send_loadout(&key),
            Ok(key) => drop(self.report(self.load(&key))),
            Err(SaveError::NoKey) => {}
            Err(taken) => {
                let waited = self.ticks_without_key.get();
                self.ticks_without_key.set(waited.saturating_add(1));
                self.needs_review.set(true);
                if waited == PATIENCE {
                    self.tell(KeeperEvent::Failed(taken));
                }
            }
        }
    }

    pub(super) fn update_duty(&self) {
        let owners = self.inventory.owners();
        let is_ours = self.local_owner().is_some();
        let is_authority = self.inventory.check_writable().is_ok();
        let is_anothers = !is_ours && !owners.is_empty() && self.inventory.is_replicated();
        let duty = match (self.settings.borrow().custody, is_authority) {
            (Custody::Player, true) if is_anothers => Duty::Receive,
            (Custody::Player, false) if is_ours && self.inventory.is_following() => Duty::Send,
            (_, true) => Duty::Keep,
            (_, false) => Duty::None,
        };
        // A body that loses its agent, as when its player leaves, does not become the host's.
        let is_abandoned = self.duty.get() == Duty::Receive && owners.is_empty();
        if !is_abandoned && self.duty.replace(duty) != duty {
            self.let_go(Phase::Waiting);
        }
    }

    pub(super) fn local_owner(&self) -> Option<Agent> {
        let mut owners = self.inventory.owners().into_iter();
        owners.find(|agent| agent.peer() == self.host.local_peer())
    }

    fn claim_key(self: &Rc<Self>) -> Result<String, SaveError> {
        let key = self.settings.borrow().key.clone();
        if key.is_empty() {
            return Err(SaveError::NoKey);
        }
        self.saves.claim(&key, self)?;
        self.held_key.replace(Some(key.clone()));
        self.ticks_without_key.set(0);
        Ok(key)
    }

    /// Hands over what is unsaved, and frees the key.
    pub(super) fn let_go(&self, next: Phase) {
        let is_unsaved = self.is_dirty.replace(false) && self.phase.get() == Phase::Saving;
        self.phase.set(next);
        self.upload.borrow_mut().abandon();
        if let Some(key) = self.held_key.take() {
            let unsaved = is_unsaved.then(|| self.inventory.clone());
            self.saves.release(&key, unsaved);
        }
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
            self.start_saving(report);
            self.is_restoring.set(report.is_some());
            Ok(report)
        });
        self.is_restoring.set(false);
        if let Err(error) = &loaded {
            let was_refused = matches!(error, SaveError::Rejected);
            self.phase.set(if was_refused {
                Phase::Stopped
            } else {
                Phase::Blocked
            });
        }
        loaded
    }

    pub(super) fn start_saving(&self, report: Option<LoadReport>) {
        self.phase.set(Phase::Saving);
        self.is_dirty.set(false);
        // Whatever the game has put in since it began is in no file yet.
        if report.is_none() && !self.inventory.tree().is_empty() {
            self.mark_dirty();
        }
        self.tell(KeeperEvent::Loaded(report));
    }

    fn mark_dirty(&self) {
        if self.phase.get() == Phase::Saving && !self.is_dirty.replace(true) {
            self.saves.schedule(self.settings.borrow().delay);
        }
    }

    /// The key and text to write, if anything has changed.
    pub(super) fn capture(&self) -> Option<(String, String)> {
        if !self.is_dirty.replace(false) || self.phase.get() != Phase::Saving {
            return None;
        }
        let text = self.report(self.inventory.serialize()).ok()?;
        Some((self.held_key.borrow().clone()?, text))
    }

    /// Its key in a save slot, if it takes part in one.
    pub(super) fn slot_key(&self) -> Option<String> {
        let takes_part = self.duty.get() == Duty::Keep && self.phase.get() == Phase::Saving;
        self.held_key.borrow().clone().filter(|_| takes_part)
    }

    pub(crate) fn owner_changed_life(&self, alive: bool) {
        if alive || !self.settings.borrow().erase_on_death {
            return;
        }
        let key = self.held_key.borrow().clone();
        let key = key.filter(|_| self.phase.get() == Phase::Saving);
        self.is_dirty.set(false);
        self.let_go(Phase::Stopped);
        if let Some(key) = key {
            self.saves.erase(&key);
        }
    }

    pub(super) fn report<T>(&self, result: Result<T, SaveError>) -> Result<T, SaveError> {
        result.inspect_err(|error| self.tell(KeeperEvent::Failed(error.clone())))
    }

    pub(super) fn tell(&self, event: KeeperEvent) {
        self.events.borrow_mut().push(event);
    }

    pub(super) fn deliver(&self) {
        for event in self.events.take() {
            self.host.announce(event);
        }
    }
}

impl Observer for KeeperState {
    fn committed(&self, _: &Change) {
        if !self.is_restoring.replace(false) {
            self.mark_dirty();
        }
    }

    fn audience_changed(&self) {
        self.needs_review.set(true);
    }
}

impl Inventory {
    /// False while it waits for its save, which would replace anything that a player did with it.
    pub fn is_ready(&self) -> bool {
        self.keeper().is_none_or(|keeper| {
            let is_waiting = matches!(keeper.phase.get(), Phase::Waiting | Phase::Blocked);
            let is_elsewhere = keeper.duty.get() == Duty::None && !keeper.needs_review.get();
            !is_waiting || is_elsewhere
        })
    }

    pub(crate) fn keeper(&self) -> Option<Rc<KeeperState>> {
        self.sharing().keeper.borrow().upgrade()
    }
}
