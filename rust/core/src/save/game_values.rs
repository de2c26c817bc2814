//! The game's own values and its time, which one program at a time keeps.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use super::game_time::GameTime;
use super::store::{Key, SharedStore};
use super::{SaveError, Saver, Saves};
use crate::commit::Inventory;
use crate::item::Data;
use crate::tree::Slots;

/// Between two attempts to get hold of the values.
const RETRY_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct GameValues {
    /// Keeps them, from when they are first used.
    pub saver: RefCell<Option<Saver>>,
    /// The store has not answered for them yet.
    is_opening: Cell<bool>,
    /// When to ask for them again, after a failure or while another server keeps them.
    next_attempt: Cell<Duration>,
    /// What they were, while another server keeps them.
    copy: RefCell<Option<Data>>,
}

impl Saves {
    /// The game's own values.
    pub fn data(self: &Rc<Self>) -> Result<Data, SaveError> {
        if let Some(data) = &*self.values.copy.borrow() {
            return Ok(data.clone());
        }
        Ok(self.game_inventory()?.tree().own_data().clone())
    }

    /// Replaces the game's own values. It is a change like any other, which a transaction can undo,
    /// and it is written with all else that changes before the next tick.
    pub fn set_data(self: &Rc<Self>, data: Data) -> Result<(), SaveError> {
        Ok(self.game_inventory()?.set_own_data(data)?)
    }

    /// Whether the game still waits for its store's first answers. Nothing loads until then.
    pub fn is_opening(&self) -> bool {
        self.values.is_opening.get()
    }

    /// The values are the own data of an inventory without slots, so they need no rules of their own.
    fn game_inventory(self: &Rc<Self>) -> Result<Inventory, SaveError> {
        if !self.is_game() {
            return Err(SaveError::NoGame);
        }
        if let Some(saver) = &*self.values.saver.borrow() {
            return Ok(saver.inventory().clone());
        }
        if self.values.copy.borrow().is_some() {
            return Err(SaveError::KeyInUse(Key::of_game().to_string()));
        }
        if self.store().is_remote() {
            // A saver that fails lets go of its key, which would end the load.
            let _text = self.load(&Key::of_game())?;
        }
        let inventory = Inventory::with_host(Slots::NONE, GameTime::default());
        inventory.set_replicated(false);
        let saver = Saver::for_game(self, &inventory)?;
        self.values.saver.replace(Some(saver));
        Ok(inventory)
    }

    /// Loads the values, and sets the clock to the game's time.
    pub(super) fn begin_game(self: &Rc<Self>) {
        let store = self.store();
        if store.is_remote() {
            let _ = self.load(&Key::of_game());
            store.advance(true);
        } else if self.clock.borrow().is_none() {
            return;
        }
        let loaded = self.game_inventory();

        let is_opening = match (&loaded, store.as_shared()) {
            (Err(SaveError::KeyInUse(_)), Some(shared)) => self.copy_values(shared).is_err(),
            (Err(SaveError::Loading(_)), _) => true,
            (Err(error), _) => {
                self.report_unheard(error.clone());
                self.values.next_attempt.set(self.now() + RETRY_INTERVAL);
                // It may work later, and a game that began without its time would overwrite that.
                matches!(error, SaveError::Store(_) | SaveError::Unanswered)
            }
            (Ok(_), None) => store.is_remote() && store.keys_from("") == Err(SaveError::NoAnswer),
            (Ok(_), Some(_)) => false,
        };
        self.values.is_opening.set(is_opening);
        if !is_opening {
            self.resume_time(store.as_shared().map(|it| it.terms().moment));
        }
    }

    fn copy_values(&self, store: &SharedStore) -> Result<(), SaveError> {
        let key = Key::of_game();
        let save = self.parse(&key, Ok(store.read(&key)?)).unwrap_or_default();
        self.values
            .copy
            .replace(Some(save.map(|it| it.data).unwrap_or_default()));
        Ok(())
    }

    pub(super) fn lose_game_values(&self) {
        if let Some(saver) = self.values.saver.take() {
            saver.0.leave(false);
            self.values
                .copy
                .replace(Some(saver.inventory().tree().own_data().clone()));
        }
    }

    /// Goes on with what [`begin_game`](Self::begin_game) could not finish.
    pub(super) fn review_game_values(self: &Rc<Self>) {
        if self.now() < self.values.next_attempt.get() {
            return;
        }
        if self.is_opening() {
            return self.begin_game();
        }
        let Some(copy) = self.values.copy.take() else {
            return;
        };
        let Err(error) = self.game_inventory() else {
            return self.keep_present_time();
        };
        self.values.copy.replace(Some(copy));
        if !matches!(error, SaveError::Loading(_)) {
            self.values.next_attempt.set(self.now() + RETRY_INTERVAL);
        }
    }
}
