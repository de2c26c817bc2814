//! Decides when the saves of one folder are written.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::time::Duration;

use super::outbox::{Outbox, Receipt};
use super::subject::Subject;
use super::{Keeper, KeeperEvent, KeeperState, SaveError, Store};
use crate::commit::is_changing;
use crate::{Catalog, Refusal};

const RETRY_INTERVAL: Duration = Duration::from_secs(1);

/// The keepers of one [`Store`]. Whenever one is due, all that have changed are written as one
/// batch, so that no crash doubles or loses an item that moved between two of them. Dropping
/// it writes what is unsaved, but only [`flush`](Self::flush) can tell of a failure.
///
/// ```
/// # use ns_backpack_core::*;
/// # use std::{collections::HashMap, rc::Rc};
/// # let folder = std::env::temp_dir().join(format!("ns-backpack-{}", std::process::id()));
/// let gem = Definition::from(Draft { id: "gem".into(), ..Draft::default() }.compile()?);
/// let catalog = Rc::new(HashMap::from([(gem.id.clone(), gem.clone())]));
/// for run in 0..3 {
///     let saves = Saves::new(Store::new(Folder::new(&folder)), catalog.clone());
///     let chest = Inventory::new(Slots::list(8)?);
///     let _keeper = Keeper::start(&saves, &chest, KeeperSettings::new("chest"), Standalone)?;
///     assert_eq!(chest.tree().count(&gem), run);
///     chest.add(&gem, &Data::default(), 1)?;
/// }
/// # std::fs::remove_dir_all(folder)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Saves {
    pub(super) catalog: Rc<dyn Catalog>,
    /// By the order in which they started.
    keepers: RefCell<BTreeMap<u64, Weak<KeeperState>>>,
    last_number: Cell<u64>,
    /// The keepers that the next tick visits. An idle one is in neither list, and costs nothing.
    calling: RefCell<Vec<Weak<KeeperState>>>,
    /// The keepers that the next write visits.
    dirty: RefCell<Vec<Weak<KeeperState>>>,
    holders: RefCell<BTreeMap<String, Weak<KeeperState>>>,
    /// Those whose keeper has let go of their key, and whose last state is still to be taken.
    leaving: RefCell<Vec<(String, Subject)>>,
    outbox: RefCell<Outbox>,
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
            catalog,
            keepers: RefCell::default(),
            last_number: Cell::default(),
            calling: RefCell::default(),
            dirty: RefCell::default(),
            holders: RefCell::default(),
            leaving: RefCell::default(),
            outbox: RefCell::new(Outbox::new(store)),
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
        if !self.outbox.borrow().is_busy() {
            // The keepers hear of a failure.
            let _ = self.finish_write();
            if self.due.get().is_some_and(|due| due <= now) && self.not_before.get() <= now {
                self.start_write();
            }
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
    pub(super) fn release(&self, key: &str, unsaved: Option<Subject>) {
        self.holders.borrow_mut().remove(key);
        if let Some(subject) = unsaved {
            self.leaving.borrow_mut().push((key.to_owned(), subject));
            self.schedule(Duration::ZERO);
            if !is_changing() {
                self.capture_leaving();
            }
        }
    }

    /// The newest text of a key, whether or not it has reached the disk.
    pub(super) fn read(&self, key: &str) -> Result<Option<String>, SaveError> {
        self.capture_leaving();
        self.outbox.borrow().read(key)
    }

    /// The full name of a key's file.
    pub(super) fn describe(&self, key: &str) -> String {
        self.outbox.borrow().store.describe(key)
    }

    /// Puts the newest text of a key, or with `None` its erasure, into the next write.
    pub(super) fn put(&self, key: &str, text: Option<String>) {
        self.leaving.borrow_mut().retain(|(other, _)| other != key);
        self.outbox.borrow_mut().put(key.to_owned(), text);
        self.schedule(Duration::ZERO);
    }

    fn capture_leaving(&self) {
        for (key, subject) in self.leaving.take() {
            match subject.serialize() {
                Ok(text) => self.outbox.borrow_mut().put(key, Some(text)),
                Err(error) => self.unheard.borrow_mut().push(error),
            }
        }
    }

    fn start_write(&self) {
        self.due.set(None);
        self.delay.set(None);
        self.capture_leaving();
        for keeper in self.dirty.take().iter().filter_map(Weak::upgrade) {
            if let Some((key, text)) = keeper.capture() {
                self.outbox.borrow_mut().put(key, Some(text));
            }
        }
        self.outbox.borrow_mut().start();
    }

    /// Waits for the running write, and tells its keepers how it went.
    fn finish_write(&self) -> Result<(), SaveError> {
        let Some(Receipt { batch, result }) = self.outbox.borrow_mut().finish() else {
            return Ok(());
        };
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
            self.due.set(Some(Duration::ZERO));
        }
        let retry = result.is_err().then(|| self.now.get() + RETRY_INTERVAL);
        self.not_before.set(retry.unwrap_or_default());
        result
    }
}

impl Drop for Saves {
    fn drop(&mut self) {
        let _ = self.flush();
    }
}

fn keep_least(least: &Cell<Option<Duration>>, other: Duration) {
    least.set(Some(least.get().map_or(other, |it| it.min(other))));
}
