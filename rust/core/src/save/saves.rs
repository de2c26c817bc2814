//! Decides when the saves of one folder are written, and writes them off the calling thread.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::{Batch, Keeper, KeeperEvent, KeeperState, SaveError, Store};
use crate::commit::is_changing;
use crate::{Catalog, Inventory, Refusal};

const RETRY_INTERVAL: Duration = Duration::from_secs(1);

struct Write {
    batch: Arc<Batch>,
    /// Or why no thread could be started.
    thread: std::io::Result<JoinHandle<Result<(), SaveError>>>,
}

/// The keepers of one [`Store`]. Whenever one is due, all that have changed are written as one
/// batch, so that no crash doubles or loses an item that moved between two of them.
pub struct Saves {
    pub(super) store: Store,
    pub(super) catalog: Rc<dyn Catalog>,
    /// By the order in which they started.
    keepers: RefCell<BTreeMap<u64, Weak<KeeperState>>>,
    last_number: Cell<u64>,
    /// The keepers that the next tick visits. An idle one is in neither list, and costs nothing.
    calling: RefCell<Vec<Weak<KeeperState>>>,
    /// The keepers that the next write visits.
    dirty: RefCell<Vec<Weak<KeeperState>>>,
    holders: RefCell<BTreeMap<String, Weak<KeeperState>>>,
    /// Inventories whose keeper has let go of their key, and whose last state is still to be taken.
    leaving: RefCell<Vec<(String, Inventory)>>,
    unwritten: RefCell<Batch>,
    writing: RefCell<Option<Write>>,
    /// The shortest delay that was asked for since the last tick, whose time may be long past.
    delay: Cell<Option<Duration>>,
    due: Cell<Option<Duration>>,
    not_before: Cell<Duration>,
    now: Cell<Duration>,
    /// Failures whose keeper is gone.
    unheard: RefCell<Vec<SaveError>>,
}

impl Saves {
    /// Nothing is read until a keeper loads.
    pub fn new(store: Store, catalog: Rc<dyn Catalog>) -> Rc<Self> {
        Rc::new(Self {
            store,
            catalog,
            keepers: RefCell::default(),
            last_number: Cell::default(),
            calling: RefCell::default(),
            dirty: RefCell::default(),
            holders: RefCell::default(),
            leaving: RefCell::default(),
            unwritten: RefCell::default(),
            writing: RefCell::default(),
            delay: Cell::default(),
            due: Cell::default(),
            not_before: Cell::default(),
            now: Cell::default(),
            unheard: RefCell::default(),
        })
    }

    /// Every keeper that is open, oldest first.
    pub fn keepers(&self) -> Vec<Keeper> {
        let keepers = self.keepers.borrow();
        let alive = keepers.values().filter_map(Weak::upgrade);
        alive.map(Keeper).collect()
    }

    /// Loads what has become ready, starts a write that is due, and tells keepers what happened.
    /// Gives the failures that no keeper is left to hear.
    pub fn tick(&self, now: Duration) -> Vec<SaveError> {
        self.now.set(now);
        if is_changing() {
            return Vec::new();
        }
        let calling = self.calling.borrow().clone();
        for keeper in calling.iter().filter_map(Weak::upgrade) {
            keeper.review();
        }
        if let Some(delay) = self.delay.take() {
            keep_least(&self.due, now.saturating_add(delay));
        }
        let is_finished = |write: &Write| write.thread.iter().all(JoinHandle::is_finished);
        if self.writing.borrow().as_ref().is_some_and(is_finished) {
            let _ = self.finish_write();
        }
        let is_due = self.due.get().is_some_and(|due| due <= now) && self.not_before.get() <= now;
        if is_due && self.writing.borrow().is_none() {
            self.start_write();
        }
        for keeper in self.calling.take().iter().filter_map(Weak::upgrade) {
            keeper.answer_call();
        }
        self.unheard.take()
    }

    /// Writes everything that has changed, and returns when it is on the disk.
    pub fn flush(&self) -> Result<(), SaveError> {
        crate::refusal::require(!is_changing(), Refusal::Busy)?;
        // What fails here is tried again in the next line.
        let _ = self.finish_write();
        self.start_write();
        self.finish_write()
    }

    /// Makes sure that a write starts within `delay`.
    pub(super) fn schedule(&self, delay: Duration) {
        keep_least(&self.delay, delay);
    }

    /// Gives a new keeper its number.
    pub(super) fn enroll(&self, keeper: Weak<KeeperState>) -> u64 {
        let number = self.last_number.get() + 1;
        self.last_number.set(number);
        self.keepers.borrow_mut().insert(number, keeper);
        number
    }

    pub(super) fn dismiss(&self, number: u64) {
        self.keepers.borrow_mut().remove(&number);
    }

    /// Has the next tick visit `keeper`.
    pub(super) fn call(&self, keeper: Weak<KeeperState>) {
        self.calling.borrow_mut().push(keeper);
    }

    /// Has a write take the text of `keeper` within `delay`.
    pub(super) fn note_dirty(&self, keeper: Weak<KeeperState>, delay: Duration) {
        self.dirty.borrow_mut().push(keeper);
        self.schedule(delay);
    }

    pub(super) fn is_held(&self, key: &str) -> bool {
        self.holder(key).is_some()
    }

    fn holder(&self, key: &str) -> Option<Rc<KeeperState>> {
        self.holders.borrow().get(key)?.upgrade()
    }

    /// Gives `key` to `keeper`, unless another has it.
    pub(super) fn claim(&self, key: &str, keeper: Weak<KeeperState>) -> Result<(), SaveError> {
        if self.is_held(key) {
            return Err(SaveError::KeyTaken(key.to_owned()));
        }
        self.holders.borrow_mut().insert(key.to_owned(), keeper);
        Ok(())
    }

    /// Frees a key. `unsaved` is written under it one last time.
    pub(super) fn release(&self, key: &str, unsaved: Option<Inventory>) {
        self.holders.borrow_mut().remove(key);
        if let Some(inventory) = unsaved {
            self.leaving.borrow_mut().push((key.to_owned(), inventory));
            self.schedule(Duration::ZERO);
            if !is_changing() {
                self.capture_leaving();
            }
        }
    }

    /// The newest text of a key, whether or not it has reached the disk.
    pub(super) fn read(&self, key: &str) -> Result<Option<String>, SaveError> {
        self.capture_leaving();
        let (unwritten, writing) = (self.unwritten.borrow(), self.writing.borrow());
        let on_its_way = || writing.as_ref()?.batch.get(key);
        match unwritten.get(key).or_else(on_its_way) {
            Some(text) => Ok(text.clone()),
            None => self.store.read(key),
        }
    }

    /// Puts the newest text of a key, or with `None` its erasure, into the next write.
    pub(super) fn put(&self, key: &str, text: Option<String>) {
        self.leaving.borrow_mut().retain(|(other, _)| other != key);
        self.unwritten.borrow_mut().insert(key.to_owned(), text);
        self.schedule(Duration::ZERO);
    }

    fn capture_leaving(&self) {
        for (key, inventory) in self.leaving.take() {
            match inventory.serialize() {
                Ok(text) => drop(self.unwritten.borrow_mut().insert(key, Some(text))),
                Err(error) => self.unheard.borrow_mut().push(error),
            }
        }
    }

    fn start_write(&self) {
        self.due.set(None);
        self.delay.set(None);
        self.capture_leaving();
        let mut batch = self.unwritten.take();
        for keeper in self.dirty.take().iter().filter_map(Weak::upgrade) {
            batch.extend(keeper.capture().map(|(key, text)| (key, Some(text))));
        }
        if batch.is_empty() {
            return;
        }
        let batch = Arc::new(batch);
        let (store, texts) = (self.store.clone(), batch.clone());
        let thread = thread::Builder::new().name("ns_backpack saves".to_owned());
        let thread = thread.spawn(move || store.commit(&texts));
        self.writing.replace(Some(Write { batch, thread }));
    }

    /// Waits for the running write. If it failed, its texts go into the next one.
    fn finish_write(&self) -> Result<(), SaveError> {
        let Some(Write { batch, thread }) = self.writing.take() else {
            return Ok(());
        };
        // A platform without threads writes here.
        let joined = thread.ok().and_then(|thread| thread.join().ok());
        let result = joined.unwrap_or_else(|| self.store.commit(&batch));
        let mut was_heard = false;
        for (key, text) in batch.iter() {
            match (&result, self.holder(key)) {
                (Ok(()), Some(keeper)) if text.is_some() => keeper.tell(KeeperEvent::Saved),
                (Err(error), Some(keeper)) => {
                    keeper.tell(KeeperEvent::Failed(error.clone()));
                    was_heard = true;
                }
                _ => {}
            }
        }
        if let Err(error) = &result {
            let is_first_failure = self.not_before.get().is_zero();
            let unheard = (is_first_failure && !was_heard).then(|| error.clone());
            self.unheard.borrow_mut().extend(unheard);
            let mut unwritten = self.unwritten.borrow_mut();
            for (key, text) in Arc::unwrap_or_clone(batch) {
                unwritten.entry(key).or_insert(text);
            }
            self.due.set(Some(Duration::ZERO));
        }
        let retry = result.is_err().then(|| self.now.get() + RETRY_INTERVAL);
        self.not_before.set(retry.unwrap_or_default());
        result
    }
}

fn keep_least(least: &Cell<Option<Duration>>, other: Duration) {
    least.set(Some(least.get().map_or(other, |it| it.min(other))));
}
