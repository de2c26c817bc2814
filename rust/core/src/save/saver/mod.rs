//! The handle that keeps one inventory saved, and what it asks of the program around it.

mod bookkeeping;
mod events;
mod in_slot;
mod leaving;
mod life;
mod link;
mod loading;
mod receiving;
mod role;
mod sending;
mod settings;
mod shelf;
mod state;
mod status;
mod switching;
mod writing;

use std::any::Any;
use std::rc::Rc;

pub use self::events::SaverEvent;
pub use self::settings::{FileOwner, SaverSettings};
pub(super) use self::state::SaverState;
pub use self::status::SaveStatus;
use super::restore::Contents;
use super::store::Key;
use super::{Ground, LoadReport, Promise, SaveError, Saves};
use crate::access::{PeerId, SaveChannel};
use crate::commit::{Inventory, Standalone, is_changing};
use crate::refusal::Refusal;

/// The engine's side of one saver.
#[allow(unused_variables)]
pub trait SaverHost: Any {
    /// This program's peer.
    fn local_peer(&self) -> PeerId {
        PeerId::SERVER
    }

    /// The [`Network`](crate::Network) that its inventory is or was in.
    fn channel(&self) -> Option<Rc<dyn SaveChannel>> {
        None
    }

    /// As a part of the open change, gives an emptied inventory its start items again.
    fn restock(&self) {}

    /// A veto on a player's save, which is shown as a read-only copy.
    fn accept_loadout(&self, copy: &Inventory, report: LoadReport) -> Result<(), Refusal> {
        Ok(())
    }

    /// It may read, change or close anything.
    fn announce(&self, event: SaverEvent) {}
}

impl SaverHost for Standalone {}

/// Saves one inventory until it is closed.
#[derive(Clone)]
pub struct Saver(pub(super) Rc<SaverState>);

impl Saver {
    /// Loads at once if it can. Until it has, `inventory` is not ready: it takes start items until the
    /// next tick, and no other change.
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
        if contents.inventory.has_saver() {
            return Err(SaveError::InventoryTaken);
        }
        Ok(Self(SaverState::start(saves, contents, settings, host)))
    }

    /// Keeps the game's own values. It has loaded, or else failed.
    pub(super) fn for_game(saves: &Rc<Saves>, inventory: &Inventory) -> Result<Self, SaveError> {
        let saver = Self::start(saves, inventory, SaverSettings::new(""), Standalone)?;
        saver.0.load_as(Key::of_game())?;
        Ok(saver)
    }

    /// Keeps one letter, whose key must be ready to load. It may be inside a change.
    pub(super) fn for_letter(
        saves: &Rc<Saves>,
        inventory: &Inventory,
        key: Key,
    ) -> Result<Self, SaveError> {
        let saver = Self::start(saves, inventory, SaverSettings::new(""), Standalone)?;
        saver.0.load(&saver.0.claim_as(key)?)?;
        Ok(saver)
    }

    /// The inventory that it saves.
    pub fn inventory(&self) -> &Inventory {
        self.0.inventory()
    }

    /// A new key or file owner first saves under the old one, and then loads anew.
    pub fn configure(&self, settings: SaverSettings) {
        self.0.configure(settings);
    }

    /// Writes now, and returns when that is done. Every other save that has changed goes along,
    /// but for those that changed in a crowd.
    pub fn save_now(&self) -> Result<(), SaveError> {
        let saved = self
            .0
            .report(self.0.demand_write())
            .and_then(|key| self.flush(&key));
        self.announcing(saved)
    }

    /// Has it written without delay, and does not wait. The promise is kept when that is durable.
    pub fn save_soon(&self) -> Promise<()> {
        match self.0.demand_write() {
            Ok(key) => self.0.saves().flush_soon_of(Some(key)),
            Err(error) => Promise::of(Err(error)),
        }
    }

    /// Replaces the contents with the last save, and saves from then on. After
    /// [`SaveError::Loading`] that happens as soon as the store has answered.
    pub fn load_now(&self) -> Result<Option<LoadReport>, SaveError> {
        self.announcing(match self.0.reload() {
            pending @ Err(SaveError::Loading(_)) => pending,
            loaded => self.0.report(loaded),
        })
    }

    /// Removes the save, even one that cannot be read. The next change is saved again.
    pub fn erase(&self) -> Result<(), SaveError> {
        let erased = self
            .0
            .report(self.0.erase())
            .and_then(|()| match self.0.key() {
                Some(key) if !is_changing() => self.flush(&key),
                // The next tick does it.
                _ => Ok(()),
            });
        self.announcing(erased)
    }

    /// Where its save is, for people.
    pub fn describe(&self) -> String {
        self.0
            .saves()
            .describe(&self.0.key().unwrap_or_else(|| Key::new("")))
    }

    /// Has what is unsaved written without delay.
    pub fn hurry(&self) {
        self.0.hurry();
    }

    /// Saves one last time, and frees the key.
    pub fn close(&self) {
        self.0.close();
    }

    fn flush(&self, key: &Key) -> Result<(), SaveError> {
        let saves = self.0.saves();
        let flushed = saves.flush_key(key);
        let mut events = saves.take_write_events(key);
        // A failure that was told before is told again to whoever asks.
        let failure = flushed.clone().err().map(SaverEvent::Failed);
        events.extend(failure.filter(|failure| !events.contains(failure)));
        events.into_iter().for_each(|event| self.0.note(event));
        flushed
    }

    fn announcing<T>(&self, result: T) -> T {
        self.0.deliver();
        result
    }
}
