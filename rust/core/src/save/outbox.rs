//! Texts on their way to the disk, and the thread that takes them there.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use super::{Batch, SaveError, Store};

struct Write {
    batch: Arc<Batch>,
    /// `None` on a platform without threads.
    thread: Option<JoinHandle<Result<(), SaveError>>>,
}

/// A write that has ended.
pub(super) struct Receipt {
    pub batch: Arc<Batch>,
    pub result: Result<(), SaveError>,
}

/// At most one write runs at a time.
pub(super) struct Outbox {
    pub store: Store,
    unwritten: Batch,
    running: Option<Write>,
}

impl Outbox {
    pub fn new(store: Store) -> Self {
        Self {
            store,
            unwritten: Batch::new(),
            running: None,
        }
    }

    /// The newest text of a key, whether or not it has reached the disk.
    pub fn read(&self, key: &str) -> Result<Option<String>, SaveError> {
        let on_its_way = || self.running.as_ref()?.batch.get(key);
        match self.unwritten.get(key).or_else(on_its_way) {
            Some(text) => Ok(text.clone()),
            None => self.store.read(key),
        }
    }

    /// Puts the newest text of a key, or with `None` its erasure, into the next write.
    pub fn put(&mut self, key: String, text: Option<String>) {
        self.unwritten.insert(key, text);
    }

    /// Whether [`finish`](Self::finish) would have to wait for the thread.
    pub fn is_busy(&self) -> bool {
        let thread = self.running.as_ref().and_then(|it| it.thread.as_ref());
        thread.is_some_and(|thread| !thread.is_finished())
    }

    /// Starts to write all that has been put, unless the last write has not been finished.
    pub fn start(&mut self) {
        if self.unwritten.is_empty() || self.running.is_some() {
            return;
        }
        let batch = Arc::new(std::mem::take(&mut self.unwritten));
        let (store, texts) = (self.store.clone(), batch.clone());
        let thread = thread::Builder::new().name("ns_backpack saves".to_owned());
        let thread = thread.spawn(move || store.commit(&texts)).ok();
        self.running = Some(Write { batch, thread });
    }

    /// Waits for the running write. If it failed, its texts go into the next one.
    pub fn finish(&mut self) -> Option<Receipt> {
        let Write { batch, thread } = self.running.take()?;
        let joined = thread.and_then(|thread| thread.join().ok());
        let result = joined.unwrap_or_else(|| self.store.commit(&batch));
        if result.is_err() {
            for (key, text) in batch.iter() {
                let newer = self.unwritten.entry(key.clone());
                newer.or_insert_with(|| text.clone());
            }
        }
        Some(Receipt { batch, result })
    }
}
