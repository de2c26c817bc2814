//! Decides when the saves of one folder are written.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::time::Duration;

use super::contents::Contents;
use super::outbox::{Outbox, Receipt};
use super::{SaveError, Saver, SaverEvent, SaverState, Store};
use crate::commit::is_changing;
use crate::item::Catalog;
use crate::refusal::Refusal;

const RETRY_INTERVAL: Duration = Duration::from_secs(1);

/// The savers of one [`Store`]. Whenever one is due, all that have changed are written as one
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
///     let _saver = Saver::start(&saves, &chest, SaverSettings::new("chest"), Standalone)?;
///     assert_eq!(chest.tree().count(&gem), run);
///     chest.add(&gem, &Data::default(), 1)?;
/// }
/// # std::fs::remove_dir_all(folder)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Saves {
    pub(super) catalog: Rc<dyn Catalog>,
    /// By the order in which they started.
    savers: RefCell<BTreeMap<u64, Weak<SaverState>>>,
    last_number: Cell<u64>,
    /// The savers that the next tick visits. An idle one is in neither list, and costs nothing.
    calling: RefCell<Vec<Weak<SaverState>>>,
    /// The savers that the next write visits.
    dirty: RefCell<Vec<Weak<SaverState>>>,
    holders: RefCell<BTreeMap<String, Weak<SaverState>>>,
    /// Those whose saver has let go of their key, and whose last state is still to be taken.
    leaving: RefCell<Vec<(String, Contents)>>,
    outbox: RefCell<Outbox>,
    /// The shortest delay that was asked for since the last tick, whose time may be long past.
    delay: Cell<Option<Duration>>,
    due: Cell<Option<Duration>>,
    not_before: Cell<Duration>,
    now: Cell<Duration>,
    /// Failures whose saver is gone.
    unheard: RefCell<Vec<SaveError>>,
}

impl Saves {
    /// Nothing is read until a saver loads.
    pub fn new(store: Store, catalog: Rc<dyn Catalog>) -> Rc<Self> {
        Rc::new(Self {
            catalog,
            savers: RefCell::default(),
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

    /// Every saver that is open, oldest first.
    pub fn savers(&self) -> Vec<Saver> {
        let savers = self.savers.borrow();
        let alive = savers.values().filter_map(Weak::upgrade);
        alive.map(Saver).collect()
    }

    /// Loads what has become ready, starts a write that is due, and tells savers what happened.
    /// Gives the failures that no saver is left to hear.
    pub fn tick(&self, now: Duration) -> Vec<SaveError> {
        self.now.set(now);
        if is_changing() {
            return Vec::new();
        }
        let calling = self.calling.borrow().clone();
        for saver in calling.iter().filter_map(Weak::upgrade) {
            saver.review();
        }
        if let Some(delay) = self.delay.take() {
            keep_least(&self.due, now.saturating_add(delay));
        }
        if !self.outbox.borrow().is_busy() {
            // The savers hear of a failure.
            let _ = self.finish_write();
            if self.due.get().is_some_and(|due| due <= now) && self.not_before.get() <= now {
                self.start_write();
            }
        }
        for saver in self.calling.take().iter().filter_map(Weak::upgrade) {
            saver.answer_call();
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

    /// Gives a new saver its number.
    pub(super) fn enroll(&self, saver: Weak<SaverState>) -> u64 {
        let number = self.last_number.get() + 1;
        self.last_number.set(number);
        self.savers.borrow_mut().insert(number, saver);
        number
    }

    pub(super) fn dismiss(&self, number: u64) {
        self.savers.borrow_mut().remove(&number);
    }

    /// Has the next tick visit `saver`.
    pub(super) fn call(&self, saver: Weak<SaverState>) {
        self.calling.borrow_mut().push(saver);
    }

    /// Has a write take the text of `saver` within `delay`.
    pub(super) fn note_dirty(&self, saver: Weak<SaverState>, delay: Duration) {
        self.dirty.borrow_mut().push(saver);
        self.schedule(delay);
    }

    pub(super) fn is_held(&self, key: &str) -> bool {
        self.holder(key).is_some()
    }

    fn holder(&self, key: &str) -> Option<Rc<SaverState>> {
        self.holders.borrow().get(key)?.upgrade()
    }

    /// Gives `key` to `saver`, unless another has it.
    pub(super) fn claim(&self, key: &str, saver: Weak<SaverState>) -> Result<(), SaveError> {
        if self.is_held(key) {
            return Err(SaveError::KeyTaken(key.to_owned()));
        }
        self.holders.borrow_mut().insert(key.to_owned(), saver);
        Ok(())
    }

    /// Frees a key. `unsaved` is written under it one last time.
    pub(super) fn release(&self, key: &str, unsaved: Option<Contents>) {
        self.holders.borrow_mut().remove(key);
        if let Some(contents) = unsaved {
            self.leaving.borrow_mut().push((key.to_owned(), contents));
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
        for (key, contents) in self.leaving.take() {
            match contents.serialize() {
                Ok(text) => self.outbox.borrow_mut().put(key, Some(text)),
                Err(error) => self.unheard.borrow_mut().push(error),
            }
        }
    }

    fn start_write(&self) {
        self.due.set(None);
        self.delay.set(None);
        self.capture_leaving();
        for saver in self.dirty.take().iter().filter_map(Weak::upgrade) {
            if let Some((key, text)) = saver.capture() {
                self.outbox.borrow_mut().put(key, Some(text));
            }
        }
        self.outbox.borrow_mut().start();
    }

    /// Waits for the running write, and tells its savers how it went.
    fn finish_write(&self) -> Result<(), SaveError> {
        let Some(Receipt { batch, result }) = self.outbox.borrow_mut().finish() else {
            return Ok(());
        };
        let mut was_heard = false;
        for (key, text) in batch.iter() {
            match (&result, self.holder(key)) {
                (Ok(()), Some(saver)) if text.is_some() => saver.tell(SaverEvent::Saved),
                (Err(error), Some(saver)) => {
                    saver.tell(SaverEvent::Failed(error.clone()));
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
