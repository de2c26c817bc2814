//! The handle that keeps one inventory saved, and what it asks of the program around it.

mod events;
mod in_slot;
mod link;
mod loading;
mod loadout;
mod role;
mod settings;
mod state;
mod writing;

use std::any::Any;
use std::rc::Rc;
use std::time::Duration;

pub use self::events::SaverEvent;
pub use self::settings::{FileOwner, SaverSettings};
pub(crate) use self::state::SaverState;
use super::contents::Contents;
use super::{Ground, LoadReport, SaveError, Saves};
use crate::access::{Agent, LoadoutListener, LoadoutPart, PeerId};
use crate::commit::Inventory;

/// The engine's side of one saver.
#[allow(unused_variables)]
pub trait SaverHost: Any {
    /// This program's peer.
    fn local_peer(&self) -> PeerId {
        PeerId::SERVER
    }

    /// Passes it to [`Network::send_loadout`](crate::Network::send_loadout). False if there is no network.
    fn send_loadout(
        &self,
        agent: &Agent,
        target: &Inventory,
        part: LoadoutPart,
        listener: LoadoutListener,
    ) -> bool {
        false
    }

    /// A veto on a player's save, which is shown as a read-only copy.
    fn accept_loadout(&self, copy: &Inventory, report: LoadReport) -> bool {
        true
    }

    /// It may read, change or close anything.
    fn announce(&self, event: SaverEvent) {}
}

impl SaverHost for crate::commit::Standalone {}

/// Saves one inventory until it is closed.
#[derive(Clone)]
pub struct Saver(pub(super) Rc<SaverState>);

impl Saver {
    /// Loads at once if it can. Until it has, requests for `inventory` are refused as not ready.
    pub fn start(
        saves: &Rc<Saves>,
        inventory: &Inventory,
        settings: SaverSettings,
        host: impl SaverHost,
    ) -> Result<Self, SaveError> {
        let (inventory, ground) = (inventory.clone(), None);
        Self::keep(
            saves,
            Contents { inventory, ground },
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
        settings: SaverSettings,
        host: impl SaverHost,
    ) -> Result<Self, SaveError> {
        let (inventory, ground) = (roster.clone(), Some(ground));
        Self::keep(
            saves,
            Contents { inventory, ground },
            settings,
            Box::new(host),
        )
    }

    fn keep(
        saves: &Rc<Saves>,
        contents: Contents,
        settings: SaverSettings,
        host: Box<dyn SaverHost>,
    ) -> Result<Self, SaveError> {
        if contents.inventory.saver().is_some() {
            return Err(SaveError::InventoryTaken);
        }
        Ok(Self(SaverState::start(saves, contents, settings, host)))
    }

    /// The inventory that it saves.
    pub fn inventory(&self) -> &Inventory {
        &self.0.inventory
    }

    /// A new key or file_owner first saves under the old one, and then loads anew.
    pub fn configure(&self, settings: SaverSettings) {
        self.0.configure(settings);
    }

    /// Writes now, along with every other save that has changed, and returns when that is done.
    pub fn save_now(&self) -> Result<(), SaveError> {
        let handed_over = self.0.report(self.0.hand_over());
        // A write that fails is told to every saver in it, this one too.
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
        let flush = |()| match crate::commit::is_changing() {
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
