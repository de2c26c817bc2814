//! The handle that keeps one inventory saved, and what it asks of the program around it.

mod duty;
mod events;
mod in_slot;
mod loading;
mod loadout;
mod settings;
mod state;
mod writing;

use std::any::Any;
use std::rc::Rc;
use std::time::Duration;

pub use self::events::KeeperEvent;
pub use self::settings::{Custody, KeeperSettings};
pub(crate) use self::state::KeeperState;
use super::subject::Subject;
use super::{Ground, LoadReport, SaveError, Saves};
use crate::{Agent, Inventory, PeerId, Request, RequestNumber};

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
        let (inventory, ground) = (inventory.clone(), None);
        Self::keep(
            saves,
            Subject { inventory, ground },
            settings,
            Box::new(host),
        )
    }

    /// Like [`start`](Self::start), for the drops that `roster` has an entry for. The server keeps
    /// the file, whatever the settings say.
    pub fn start_on_ground(
        saves: &Rc<Saves>,
        roster: &Inventory,
        ground: Rc<dyn Ground>,
        settings: KeeperSettings,
        host: impl KeeperHost,
    ) -> Result<Self, SaveError> {
        let (inventory, ground) = (roster.clone(), Some(ground));
        Self::keep(
            saves,
            Subject { inventory, ground },
            settings,
            Box::new(host),
        )
    }

    fn keep(
        saves: &Rc<Saves>,
        subject: Subject,
        settings: KeeperSettings,
        host: Box<dyn KeeperHost>,
    ) -> Result<Self, SaveError> {
        if subject.inventory.keeper().is_some() {
            return Err(SaveError::InventoryTaken);
        }
        Ok(Self(KeeperState::start(saves, subject, settings, host)))
    }

    /// The inventory that it saves.
    pub fn inventory(&self) -> &Inventory {
        &self.0.inventory
    }

    /// A new key or custody first saves under the old one, and then loads anew.
    pub fn configure(&self, settings: KeeperSettings) {
        self.0.configure(settings);
    }

    /// Writes now, along with every other save that has changed, and returns when that is done.
    pub fn save_now(&self) -> Result<(), SaveError> {
        let handed_over = self.0.report(self.0.hand_over());
        // A write that fails is told to every keeper in it, this one too.
        self.announcing(handed_over.and_then(|()| self.0.saves.flush()))
    }

    /// Replaces the contents with the last save, and saves from then on.
    pub fn load_now(&self) -> Result<Option<LoadReport>, SaveError> {
        self.announcing(self.0.report(self.0.reload()))
    }

    /// Removes the file, even one that cannot be read. The next change is saved again.
    pub fn erase(&self) -> Result<(), SaveError> {
        let erased = self.0.report(self.0.erase());
        // Inside an open change, the next tick does it.
        let flush = |()| match crate::is_changing() {
            true => Ok(()),
            false => self.0.saves.flush(),
        };
        self.announcing(erased.and_then(flush))
    }

    /// The full name of its file.
    pub fn describe(&self) -> String {
        self.0.saves.describe(&self.0.key())
    }

    /// Has what is unsaved written without delay.
    pub fn hurry(&self) {
        if self.0.is_dirty.get() {
            self.0.saves.schedule(Duration::ZERO);
        }
    }

    /// Saves one last time, and frees the key.
    pub fn close(&self) {
        self.0.close();
    }

    fn announcing<T>(&self, result: T) -> T {
        self.0.deliver();
        result
    }
}
