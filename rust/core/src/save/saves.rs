//! The keys of one store, and the savers that hold them.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::{Rc, Weak};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::autosave::{Allowance, Autosave, Budget, WriteEvent};
use super::flushing::Flush;
use super::format::writer::Unnamed;
use super::format::{SaveFile, text};
use super::game::Mode;
use super::game_values::GameValues;
use super::loans::Loans;
use super::mail::MailQueue;
use super::partners::Partners;
use super::restore::Contents;
use super::servers::LeaseState;
use super::store::{Key, SaveText, Store};
use super::{SaveError, Saver, SaverEvent, SaverState};
use crate::commit::{Clock, is_changing};
use crate::item::Catalog;
use crate::limits;

/// The saves of one [`Store`]. Keys that have exchanged items are written together, so that no
/// crash doubles or loses one. Dropping it writes what is unsaved, but only
/// [`flush`](Self::flush) can tell of a failure.
///
/// ```
/// # use ns_backpack_core::*;
/// # use std::{collections::HashMap, rc::Rc};
/// # let folder = std::env::temp_dir().join(format!("ns-backpack-{}", std::process::id()));
/// let gem = Definition::from(Draft { id: "gem".into(), ..Draft::default() }.compile()?);
/// let catalog = Rc::new(HashMap::from([(gem.id.clone(), gem.clone())]));
/// for run in 0..3 {
///     let saves = Saves::new(FolderStore::new(Folder::new(&folder)), catalog.clone());
///     let chest = Inventory::new(Slots::list(8)?);
///     let _saver = Saver::start(&saves, &chest, SaverSettings::new("chest"), Standalone)?;
///     assert_eq!(chest.tree().count(&gem), run);
///     chest.add(&gem, &Data::default(), 1)?;
/// }
/// # std::fs::remove_dir_all(folder)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Saves {
    pub(super) catalog: Rc<dyn Catalog>,
    pub(super) mode: Cell<Mode>,
    pub(super) autosave: RefCell<Autosave>,
    pub(super) partners: RefCell<Partners>,
    pub(super) loans: RefCell<Loans>,
    pub(super) values: GameValues,
    pub(super) lease: LeaseState,
    pub(super) mail: RefCell<MailQueue>,
    pub(super) flushes: RefCell<Vec<Flush>>,
    /// The keys to erase once the store has answered for them.
    pub(super) erasures: RefCell<BTreeSet<Key>>,
    pub(super) keeps_ledger: bool,
    pub(super) ledger_order: Cell<u64>,
    pub(super) clock: RefCell<Option<Rc<Clock>>>,
    /// Outside a game: the keys that were loaded and are not any more.
    pub(super) unloaded: RefCell<BTreeSet<Key>>,
    /// By the order in which they started.
    savers: RefCell<BTreeMap<u64, Weak<SaverState>>>,
    grounds: RefCell<Vec<Weak<SaverState>>>,
    holders: RefCell<FxHashMap<Key, Weak<SaverState>>>,
    /// The savers that the next tick visits. An idle one is not among them, and costs nothing.
    to_visit: RefCell<Vec<Weak<SaverState>>>,
    /// Work that needs a text, and came up while a change was open.
    after_change: RefCell<Vec<AfterChange>>,
    budget: Cell<Budget>,
    last_number: Cell<u64>,
    now: Cell<Duration>,
    ticks: Cell<u64>,
    /// Failures that no saver is left to hear.
    unheard: RefCell<Vec<SaveError>>,
    last_unheard: RefCell<Option<SaveError>>,
}

type AfterChange = Box<dyn FnOnce(&Saves)>;

impl Saves {
    /// Saves that are no [game](Self::open): a slot has only the keys that are loaded. Nothing is
    /// read until a saver loads.
    pub fn new(store: impl Store + 'static, catalog: Rc<dyn Catalog>) -> Rc<Self> {
        Rc::new(Self {
            catalog,
            mode: Cell::new(Mode::Loose),
            keeps_ledger: store.as_shared().is_some_and(|it| it.terms().keeps_ledger),
            ledger_order: Cell::default(),
            autosave: RefCell::new(Autosave::new(Rc::new(store))),
            partners: RefCell::default(),
            loans: RefCell::default(),
            values: GameValues::default(),
            lease: LeaseState::default(),
            mail: RefCell::default(),
            flushes: RefCell::default(),
            erasures: RefCell::default(),
            clock: RefCell::default(),
            unloaded: RefCell::default(),
            savers: RefCell::default(),
            grounds: RefCell::default(),
            holders: RefCell::default(),
            to_visit: RefCell::default(),
            after_change: RefCell::default(),
            budget: Cell::default(),
            last_number: Cell::default(),
            now: Cell::default(),
            ticks: Cell::default(),
            unheard: RefCell::default(),
            last_unheard: RefCell::default(),
        })
    }

    /// How much of a [`tick`](Self::tick) autosaving may take.
    pub fn set_budget(&self, budget: Budget) {
        self.budget.set(budget);
    }

    /// Every saver that is open, oldest first.
    pub fn savers(&self) -> Vec<Saver> {
        let savers = self.savers.borrow();
        savers
            .values()
            .filter_map(Weak::upgrade)
            .map(Saver)
            .collect()
    }

    /// Where a key's save is, for people.
    pub fn describe(&self, key: &Key) -> String {
        self.store().describe(key)
    }

    pub(super) fn store(&self) -> Rc<dyn Store> {
        self.autosave.borrow().store()
    }

    /// Loads what has become ready, works on the writes that are due, and tells savers what
    /// happened. Gives the failures that no saver is left to hear.
    pub fn tick(self: &Rc<Self>, now: Duration) -> Vec<SaveError> {
        self.now.set(now);
        if is_changing() {
            return Vec::new();
        }
        self.catch_up();
        let store = self.store();
        store
            .as_shared()
            .iter()
            .for_each(|it| self.follow_other_servers(it));
        if self.is_game() {
            self.review_game_values();
        }
        self.erase_what_has_loaded();
        self.note_time(false);
        let visited: Vec<_> = self
            .to_visit
            .take()
            .iter()
            .filter_map(Weak::upgrade)
            .collect();
        visited.iter().for_each(|saver| saver.visit());
        if self.is_game() {
            self.deliver_mail();
        }
        self.begin_flushes();

        let mut allowance = Allowance::new(self.budget.get());
        self.join_recent();
        // What a key has just gained may be from a drop that the game has freed.
        if self.autosave.borrow_mut().begin_tick(now) || self.partners.borrow().has_recent_gain() {
            self.notice_removed_drops();
        }
        (self.autosave.borrow_mut()).tick(&|key| self.capture(key), &mut allowance);
        self.partners.borrow_mut().end_tick(&self.autosave.borrow());
        self.ticks.update(|ticks| ticks + 1);
        store.advance(false);
        self.end_flushes();

        visited.iter().for_each(|saver| saver.deliver());
        while self.deliver_write_event() && allowance.spend() {}
        self.let_go_of_store_if_closed();
        self.unheard.take()
    }

    pub(super) fn join_recent(&self) {
        self.partners
            .borrow()
            .join_recent(&mut self.autosave.borrow_mut());
    }

    pub(super) fn notice_removed_drops(&self) {
        let grounds: Vec<_> = self
            .grounds
            .borrow()
            .iter()
            .filter_map(Weak::upgrade)
            .collect();
        if grounds
            .iter()
            .filter(|it| it.notice_removed_drops())
            .count()
            > 0
        {
            self.join_recent();
        }
    }

    pub(super) fn capture(&self, key: &Key) -> Result<SaveText, SaveError> {
        self.holder(key).ok_or(SaveError::NotSaving)?.capture()
    }

    /// False if there was none.
    fn deliver_write_event(&self) -> bool {
        let Some((key, event)) = self.autosave.borrow_mut().events.pop_front() else {
            return false;
        };
        match (self.holder(&key).filter(|_| !key.is_games()), event) {
            (Some(saver), event) => {
                saver.note(event.into());
                saver.deliver();
            }
            (None, WriteEvent::Failed(error)) => self.report_unheard(error),
            (None, WriteEvent::Saved) => {}
        }
        true
    }

    /// What has become of the writes of one key, ahead of its turn.
    pub(super) fn take_write_events(&self, key: &Key) -> Vec<SaverEvent> {
        let events = &mut self.autosave.borrow_mut().events;
        let (own, others): (Vec<_>, Vec<_>) = events.drain(..).partition(|(other, _)| other == key);
        events.extend(others);
        own.into_iter().map(|(_, event)| event.into()).collect()
    }

    /// A write that keeps failing in the same way is told once.
    pub(super) fn report_unheard(&self, error: SaveError) {
        if self.last_unheard.replace(Some(error.clone())).as_ref() != Some(&error) {
            self.unheard.borrow_mut().push(error);
        }
    }

    /// The trouble is over, so it is told if it comes again.
    pub(super) fn forget_unheard(&self) {
        self.last_unheard.take();
    }

    pub(super) fn now(&self) -> Duration {
        self.now.get()
    }

    pub(super) fn ticks(&self) -> u64 {
        self.ticks.get()
    }

    /// Gives a new saver its number.
    pub(super) fn enroll(&self, saver: Weak<SaverState>, is_ground: bool) -> u64 {
        self.last_number.update(|number| number + 1);
        self.grounds
            .borrow_mut()
            .extend(is_ground.then(|| saver.clone()));
        self.savers
            .borrow_mut()
            .insert(self.last_number.get(), saver);
        self.last_number.get()
    }

    pub(super) fn dismiss(&self, number: u64) {
        if let Some(saver) = self.savers.borrow_mut().remove(&number) {
            self.grounds.borrow_mut().retain(|it| !it.ptr_eq(&saver));
        }
    }

    pub(super) fn visit_soon(&self, saver: Weak<SaverState>) {
        self.to_visit.borrow_mut().push(saver);
    }

    pub(super) fn holder(&self, key: &Key) -> Option<Rc<SaverState>> {
        self.holders.borrow().get(key)?.upgrade()
    }

    /// Gives `key` to `saver`, unless another has it.
    pub(super) fn claim(&self, key: &Key, saver: Weak<SaverState>) -> Result<(), SaveError> {
        if self.holder(key).is_some() {
            return Err(SaveError::KeyTaken(key.to_string()));
        }
        self.holders.borrow_mut().insert(key.clone(), saver);
        self.unloaded.borrow_mut().remove(key);
        Ok(())
    }

    /// Frees a key for the next saver. What is `unsaved` is taken as its text first.
    pub(super) fn release(&self, key: Key, unsaved: Option<Contents>) {
        self.holders.borrow_mut().remove(&key);
        self.when_settled(move |saves| {
            if let Some(contents) = unsaved {
                saves.take_last_text(&key, &contents);
            }
            saves.release_if_unheld(&key);
        });
    }

    pub(super) fn release_if_unheld(&self, key: &Key) {
        let is_needed = self.loans.borrow().holds(key) || self.erasures.borrow().contains(key);
        if self.holder(key).is_none() && !is_needed {
            self.autosave.borrow_mut().release(key);
        }
    }

    /// An item that cannot be saved goes with its inventory, and must not hold the rest back for ever.
    fn take_last_text(&self, key: &Key, contents: &Contents) {
        let text = self.serialize(key, contents, Unnamed::Refuse).or_else(|_| {
            let text = self.serialize(key, contents, Unnamed::LeaveOut)?;
            self.report_unheard(SaveError::LeftOut(key.to_string()));
            Ok(text)
        });
        match text {
            Ok(text) => self.autosave.borrow_mut().put(key, text),
            Err(error) => self.report_unheard(error),
        }
    }

    /// A game must be able to list its keys, so its saves state theirs.
    pub(super) fn stated_key<'a>(&self, key: &'a Key) -> Option<&'a str> {
        key.name().filter(|_| self.is_game())
    }

    pub(super) fn serialize(
        &self,
        key: &Key,
        contents: &Contents,
        unnamed: Unnamed,
    ) -> Result<SaveText, SaveError> {
        if key.is_letter() && contents.is_blank() {
            return Ok(None);
        }
        Ok(Some(
            contents.serialize(self.stated_key(key), unnamed)?.into(),
        ))
    }

    /// Does `work` now, unless what inventories hold now may still be undone.
    pub(super) fn when_settled(&self, work: impl FnOnce(&Self) + 'static) {
        self.after_change.borrow_mut().push(Box::new(work));
        self.catch_up();
    }

    pub(super) fn catch_up(&self) {
        if !is_changing() {
            self.after_change
                .take()
                .into_iter()
                .for_each(|work| work(self));
        }
    }

    /// Reads a key's text, and names its file if that is what is wrong.
    pub(super) fn parse(
        &self,
        key: &Key,
        loaded: Result<SaveText, SaveError>,
    ) -> Result<Option<SaveFile>, SaveError> {
        let save = loaded.and_then(|it| {
            it.map(|it| text::read_save(&it, limits::SAVE_BYTES))
                .transpose()
        });
        save.map_err(|error| error.in_file(self.describe(key)))
    }

    /// Gives a key its newest text, or erases it, without delay.
    pub(super) fn put(&self, key: &Key, text: SaveText) {
        let mut autosave = self.autosave.borrow_mut();
        autosave.put(key, text);
        autosave.schedule(key, Duration::ZERO, true);
    }
}

impl From<WriteEvent> for SaverEvent {
    fn from(event: WriteEvent) -> Self {
        match event {
            WriteEvent::Saved => Self::Saved,
            WriteEvent::Failed(error) => Self::Failed(error),
        }
    }
}

impl Drop for Saves {
    fn drop(&mut self) {
        let _ = self.flush();
    }
}
