//! A saved game: saves whose keys outlive their inventories, with values and slots of their own.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::Duration;

use super::autosave::Autosave;
use super::format::writer;

use super::slot::{self, SaveSlot};
use super::store::{Key, MemoryStore, Store};
use super::{SaveError, Saver, Saves};
use crate::commit::{is_changing, transaction};
use crate::item::Catalog;
use crate::refusal::{Refusal, require};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// Each saver minds its own file, and nothing looks at keys that are not loaded.
    Loose,
    Game,
    /// The game was closed, and its last writes have not succeeded yet.
    Closing,
    Closed,
}

impl Saves {
    /// Begins a game in `store`. Every saver loads from it, whether or not it autosaves, and what
    /// one leaves behind is there for the next. It holds the store until it is [closed](Self::close).
    pub fn open(store: impl Store + 'static, catalog: Rc<dyn Catalog>) -> Rc<Self> {
        let saves = Self::new(store, catalog);
        saves.mode.set(Mode::Game);
        saves.mail.borrow_mut().listing = Some(Duration::ZERO);
        saves
    }

    /// Whether it is a game that is open.
    pub fn is_game(&self) -> bool {
        self.mode.get() == Mode::Game
    }

    /// Moves the savers of `others` here. Each saves where it was, and then loads. One whose key
    /// has no save here is new again, so that no item crosses from one game into another.
    pub fn take_over(self: &Rc<Self>, others: &[Rc<Self>]) -> Result<(), SaveError> {
        require(!is_changing(), Refusal::Busy)?;
        let mut savers: Vec<_> = others.iter().flat_map(|other| other.savers()).collect();
        savers.retain(|saver| saver.0.move_to(self));
        // Both may be in one folder. What fails is tried again, and told, by their ticks.
        others.iter().for_each(|other| drop(other.flush()));
        self.begin_game();
        savers.iter().for_each(|saver| saver.0.review_soon());
        Ok(())
    }

    /// Ends the game. Its inventories stay in play, and nothing saves them until another game
    /// [takes them over](Self::take_over). After a failure, each [`tick`](Self::tick) tries on.
    pub fn close(&self) -> Result<(), SaveError> {
        self.check_open()?;
        self.note_time(true);
        self.savers().iter().for_each(|saver| saver.0.detach());
        self.values.saver.take().iter().for_each(Saver::close);
        self.mode.set(Mode::Closing);
        let flushed = self.flush();
        self.let_go_of_store_if_closed();
        // A slow store is no failure.
        flushed.or_else(|error| (error == SaveError::NoAnswer).then_some(()).ok_or(error))
    }

    /// Whether it is a closed game that has nothing left to write, and no saver.
    pub fn is_finished(&self) -> bool {
        self.mode.get() == Mode::Closed
            && self.savers().is_empty()
            && self.flushes.borrow().is_empty()
    }

    pub(super) fn let_go_of_store_if_closed(&self) {
        if self.mode.get() == Mode::Closing
            && !self.autosave.borrow().is_busy()
            && self.loans.borrow().is_empty()
            && self.erasures.borrow().is_empty()
        {
            self.end_flushes();
            self.mode.set(Mode::Closed);
            self.autosave
                .replace(Autosave::new(Rc::new(MemoryStore::default())));
        }
    }

    /// Removes a key's save with the next write. If it is loaded, this is [`Saver::erase`].
    pub fn erase_key(&self, key: &str) -> Result<(), SaveError> {
        self.check_open()?;
        let key = Key::new(key);
        if let Some(holder) = self.holder(&key) {
            return holder.erase();
        }
        require(!self.loans.borrow().holds(&key), Refusal::NotAuthority)?;
        let erased = self.erase(&key);
        self.release_if_unheld(&key);
        erased
    }

    /// Replaces `slot` with every key of the game as it is now, loaded or not.
    pub fn save_slot(&self, slot: &SaveSlot) -> Result<(), SaveError> {
        self.check_open()?;
        self.note_time(false);
        let mut texts = slot::texts_of(&self.savers())?;
        let mut others = self.saved_keys("")?;
        others.retain(|key| !texts.contains_key(key));
        for key in &self.hold_keys(others).keys {
            if let Some(save) = self.parse(key, self.load(key)?)? {
                texts.insert(key.clone(), writer::rewrite(&save, None)?);
            }
        }
        slot.write(&texts)
    }

    /// Puts the whole game back as `slot` has it, in the store too. A key that it lacks is new again.
    pub fn load_slot(&self, slot: &SaveSlot) -> Result<(), SaveError> {
        self.check_open()?;
        require(self.loans.borrow().is_empty(), Refusal::NotAuthority)?;
        let mut saves = slot.read_saves()?;
        let mut keys: BTreeSet<_> = self.saved_keys("")?.into_iter().collect();
        saves.keys().for_each(|key| key.add_to(&mut keys));
        let texts = keys.iter().filter_map(|key| Some((key, saves.get(key)?)));
        let texts = texts
            .map(|(key, save)| Ok((key.clone(), writer::rewrite(save, self.stated_key(key))?)));
        let mut texts: BTreeMap<_, _> = texts.collect::<Result<_, SaveError>>()?;
        let held = self.hold_keys(keys);
        // A save that cannot be read can be replaced all the same.
        held.keys
            .iter()
            .try_for_each(|key| self.load(key).map(drop))?;

        let savers = self.savers();
        let moment = saves.get(&Key::of_game()).and_then(|save| save.clock);
        let loaded = transaction(|| {
            self.at_time(moment, || {
                let loaded = slot::restore(&savers, &mut saves, true)?;
                // Before any listener runs, so that what it changes is saved on top.
                for key in &held.keys {
                    self.put(key, texts.remove(key).map(Into::into));
                    self.autosave.borrow_mut().join(&held.keys[0], key);
                }
                loaded
                    .iter()
                    .for_each(|(saver, report)| saver.0.took_slot(*report));
                Ok::<_, SaveError>(loaded)
            })
        });
        savers.iter().for_each(|saver| saver.0.end_restore());
        held.keys
            .iter()
            .for_each(|key| self.note_letter(key.clone()));
        drop(held);
        let loaded = loaded?;
        // The game is back in any case. A write that fails is told and tried again like any other.
        let _ = self.flush();
        loaded.iter().for_each(|(saver, _)| saver.0.deliver());
        Ok(())
    }

    fn check_open(&self) -> Result<(), SaveError> {
        require(!is_changing(), Refusal::Busy)?;
        self.catch_up();
        self.is_game().then_some(()).ok_or(SaveError::NoGame)
    }
}
