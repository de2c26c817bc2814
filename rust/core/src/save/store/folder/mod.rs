//! The store that is a folder: a file for each key, which people can read and edit.

mod browser;
mod disk;
mod file_lock;
mod log;
mod seat;
mod storage;
mod system;
mod worker;
mod writer;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Poll;

pub use self::browser::{BrowserFolder, BrowserTab};
pub use self::disk::Folder;
use rustc_hash::FxHashMap;

use self::log::Texts;
use self::seat::Seat;
pub use self::storage::{LockGuard, Storage};
pub(in crate::save) use self::storage::{read_text, replace_file};
use self::worker::Worker;
use super::{CommitError, CommitId, Completion, Key, KeyWrite, Record, Revision, SaveText, Store};
use crate::limits;
use crate::save::SaveError;
use crate::save::format::text;

/// The steps that one poll takes where a thread cannot be started.
const STEPS_WITHOUT_THREAD: usize = 32;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A folder that cannot be written can still be read. Tells whether the step was done.
fn if_writable(step: Result<(), SaveError>) -> Result<bool, SaveError> {
    match step {
        Err(SaveError::Io { .. }) => Ok(false),
        step => step.map(|()| true),
    }
}

/// Keeps each key in a file of one [`Storage`], which several programs may share.
pub struct FolderStore {
    storage: Arc<dyn Storage>,
    /// Present if it never starts a thread.
    steps_per_poll: Option<usize>,
    /// Present once it has a seat, which it cannot get in a folder that is read-only.
    worker: RefCell<Option<Arc<Worker>>>,
    /// Texts that count although their files do not show them yet; `None` until the log is read.
    unplaced: RefCell<Option<Arc<Mutex<Texts>>>>,
    revisions: RefCell<FxHashMap<Key, Revision>>,
    /// The keys that it could load but not claim, with their texts. Nothing kept other programs off.
    unclaimed: RefCell<Texts>,
    unfinished: RefCell<Vec<(CommitId, Vec<Key>)>>,
    refused: RefCell<Vec<Completion>>,
}

impl FolderStore {
    /// Touches nothing yet. It writes on a thread of its own.
    pub fn new(storage: impl Storage + 'static) -> Self {
        Self {
            storage: Arc::new(storage),
            steps_per_poll: None,
            worker: RefCell::default(),
            unplaced: RefCell::default(),
            revisions: RefCell::default(),
            unclaimed: RefCell::default(),
            unfinished: RefCell::default(),
            refused: RefCell::default(),
        }
    }

    /// Starts no thread, and works on about `steps` files in each [`poll`](Store::poll). The same
    /// calls then always touch the disk in the same order.
    pub fn without_thread(mut self, steps: usize) -> Self {
        self.steps_per_poll = Some(steps);
        self
    }

    /// Makes the folder if it is missing, and fails if nothing can be written to it.
    pub fn check_writable(&self) -> Result<(), SaveError> {
        let lock = self.storage.lock(storage::FOLDER_LOCK);
        self.storage.check("write to", "", lock).map(drop)
    }

    fn worker(&self) -> Result<Arc<Worker>, SaveError> {
        if let Some(worker) = &*self.worker.borrow() {
            return Ok(worker.clone());
        }
        let (seat, writer) = Seat::take(&self.storage)?;
        self.unplaced.replace(Some(writer.unplaced()));
        let has_log = !writer.log.is_absent();
        let worker = Worker::new(seat, writer);
        if has_log {
            self.wake(&worker);
        }
        self.worker.replace(Some(worker.clone()));
        Ok(worker)
    }

    fn wake(&self, worker: &Arc<Worker>) {
        worker.wake(self.steps_per_poll.is_none());
    }

    fn unplaced(&self) -> Result<Arc<Mutex<Texts>>, SaveError> {
        let mut unplaced = self.unplaced.borrow_mut();
        Ok(match &*unplaced {
            Some(known) => known.clone(),
            None => unplaced
                .insert(Arc::new(Mutex::new(log::read_all(&*self.storage)?)))
                .clone(),
        })
    }

    /// The last save of a key, whoever holds it.
    pub fn read(&self, key: &Key) -> Result<SaveText, SaveError> {
        if let Some(text) = lock(&*self.unplaced()?).get(key) {
            return Ok(text.clone());
        }
        let text = read_text(&*self.storage, &key.file_name(), limits::SAVE_BYTES)?;
        Ok(text.map(Arc::from))
    }

    fn claim(worker: &Worker, key: &Key) -> Result<(), SaveError> {
        let mut seat_state = lock(&worker.seat_state);
        seat_state.released.remove(key);
        seat_state.seat.claim(key)
    }

    fn take_hold(&self, key: &Key) -> Result<Record, SaveError> {
        let is_claimed = if_writable(self.worker().and_then(|it| Self::claim(&it, key)))?;
        let (text, mut unclaimed) = (self.read(key), self.unclaimed.borrow_mut());
        match is_claimed {
            true => unclaimed.remove(key),
            false => unclaimed.insert(key.clone(), text.clone().unwrap_or_default()),
        };
        let revision = *self.revisions.borrow_mut().entry(key.clone()).or_default();
        Ok(Record { revision, text })
    }

    fn check_write(&self, worker: &Worker, write: &KeyWrite) -> Result<(), SaveError> {
        let key = &write.key;
        let mut is_current = self.revisions.borrow().get(key) == Some(&write.revision);
        let loaded = self.unclaimed.borrow().get(key).cloned();
        if let Some(loaded) = loaded {
            Self::claim(worker, key)?;
            is_current &= self.read(key).unwrap_or_default() == loaded;
        }
        if !is_current {
            return Err(SaveError::Conflict(key.to_string()));
        }
        self.unclaimed.borrow_mut().remove(key);
        Ok(())
    }

    fn begin(&self, id: CommitId, writes: Vec<KeyWrite>) -> Result<(), CommitError> {
        let worker = self.worker()?;
        for write in &writes {
            self.check_write(&worker, write).map_err(|error| {
                let is_folders = matches!(error, SaveError::Io { .. });
                let key = (!is_folders).then(|| write.key.clone());
                CommitError { error, key }
            })?;
        }
        let keys = writes.iter().map(|write| write.key.clone()).collect();
        self.unfinished.borrow_mut().push((id, keys));
        lock(&worker.mailbox).commits.push((id, writes));
        self.wake(&worker);
        Ok(())
    }

    fn note_completion(&self, (id, result): &Completion) {
        let (mut unfinished, mut revisions) =
            (self.unfinished.borrow_mut(), self.revisions.borrow_mut());
        for (_, keys) in unfinished
            .extract_if(.., |(other, _)| other == id)
            .filter(|_| result.is_ok())
        {
            for key in keys {
                revisions.entry(key).and_modify(|it| *it = it.next());
            }
        }
    }

    fn unnamed_keys(&self) -> Result<BTreeSet<Key>, SaveError> {
        let recover = |worker: Arc<Worker>| lock(&worker.seat_state).seat.recover_neighbors();
        if_writable(self.worker().and_then(recover))?;
        // Before the files, since a text that is being placed moves from here to there.
        let unplaced = lock(&*self.unplaced()?).clone();
        let names = self.storage.check("read", "", self.storage.list())?;
        let mut keys: BTreeSet<_> = names
            .iter()
            .filter_map(|it| Key::from_file_name(it))
            .collect();
        for (key, text) in unplaced {
            match text {
                Some(_) => keys.replace(key),
                None => keys.take(&key),
            };
        }
        Ok(keys)
    }

    /// A file's name does not give the key's away, but the save may state it.
    fn with_name(&self, key: Key) -> Key {
        let text = key
            .name()
            .is_none()
            .then(|| self.read(&key).ok()?)
            .flatten();
        match text.and_then(|text| text::stated_key(&text)) {
            Some(name) => key.named(&name),
            None => key,
        }
    }
}

impl Store for FolderStore {
    fn load(&self, key: &Key) -> Poll<Result<Record, SaveError>> {
        // A game reads its own values as soon as it has opened. Their first write checks the claim.
        if !key.is_games() && !self.storage.knows_lock_holders() {
            return Poll::Pending;
        }
        Poll::Ready(self.take_hold(key))
    }

    fn release(&self, key: &Key) {
        self.revisions.borrow_mut().remove(key);
        self.unclaimed.borrow_mut().remove(key);
        if let Some(worker) = &*self.worker.borrow() {
            lock(&worker.seat_state).released.insert(key.clone());
            self.wake(worker);
        }
    }

    fn commit(&self, id: CommitId, writes: Vec<KeyWrite>) {
        if let Err(error) = self.begin(id, writes) {
            self.refused.borrow_mut().push((id, Err(error)));
        }
    }

    fn poll(&self) -> Vec<Completion> {
        let mut completions = self.refused.take();
        if let Some(worker) = &*self.worker.borrow() {
            worker.help(self.steps_per_poll.unwrap_or(STEPS_WITHOUT_THREAD));
            completions.append(&mut lock(&worker.mailbox).completions);
        }
        completions.iter().for_each(|it| self.note_completion(it));
        completions
    }

    fn wait(&self) {
        if let Some(worker) = self
            .worker
            .borrow()
            .as_ref()
            .filter(|_| self.refused.borrow().is_empty())
        {
            worker.wait_until(|mailbox| !mailbox.completions.is_empty());
        }
    }

    fn finish(&self) {
        self.worker
            .borrow()
            .iter()
            .for_each(|worker| worker.wait_until(|_| false));
    }

    fn keys(&self) -> Result<Vec<Key>, SaveError> {
        let keys = self.unnamed_keys()?;
        Ok(keys.into_iter().map(|key| self.with_name(key)).collect())
    }

    fn letters(&self) -> Result<Vec<Key>, SaveError> {
        Ok(self
            .unnamed_keys()?
            .into_iter()
            .filter(Key::is_letter)
            .collect())
    }

    fn describe(&self, key: &Key) -> String {
        self.storage.describe(&key.file_name())
    }
}

impl Drop for FolderStore {
    fn drop(&mut self) {
        self.finish();
        self.worker.take().iter().for_each(|worker| worker.vacate());
    }
}
