//! The store that many servers share: which keys this one holds, and for how long.

mod answers;
mod holdings;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::task::Poll;
use std::time::Duration;

use self::answers::Awaited;
use self::holdings::Holdings;
use super::database::{Database, LedgerLine, Query, Terms};
use super::{CommitId, Completion, Key, KeyWrite, Record, SaveText, Store};
use crate::item::Uid;
use crate::save::{Promise, SaveError};

/// Renewals in the time of one lease, so that several can fail.
const RENEWALS: u32 = 4;
/// A call that waits gives up after a lease, or after this if that is longer.
const LEAST_PATIENCE: Duration = Duration::from_secs(5);

/// What the store has to tell unasked.
#[derive(Debug)]
pub(in crate::save) enum StoreNotice {
    /// Another server asks for this key.
    Wanted(Key),
    /// Another server has taken this key. It takes no write, and cannot be loaded until released.
    Lost(Key),
    /// This letter waits for a key that is held.
    Letter(Key),
    Trouble(SaveError),
}

/// Keeps a game in a [`Database`]. No call waits for it, but for those that say so.
pub struct SharedStore {
    database: Box<dyn Database>,
    state: RefCell<SharedState>,
}

#[derive(Default)]
struct SharedState {
    holdings: Holdings,
    /// One for each query that has no answer yet, oldest first.
    awaited: VecDeque<Awaited>,
    /// When the last renewal that was answered was sent. The database began to count later.
    renewed_at: Duration,
    known_lapse: u64,
    /// A wait has been in vain, so the next one is not even begun.
    is_silent: bool,
    completions: Vec<Completion>,
    notices: Vec<StoreNotice>,
}

impl SharedStore {
    /// Holds no key yet.
    pub fn new(database: impl Database + 'static) -> Self {
        Self {
            database: Box::new(database),
            state: RefCell::default(),
        }
    }

    pub(in crate::save) fn terms(&self) -> &Terms {
        self.database.terms()
    }

    /// Whether no other server can have taken a key that this one believes it holds.
    pub(in crate::save) fn has_lease(&self) -> bool {
        self.database.elapsed() < self.state.borrow().renewed_at + self.terms().lease
    }

    pub(in crate::save) fn holds(&self, key: &Key) -> bool {
        self.state.borrow().holdings.fence_of(key).is_some()
    }

    /// Has the next loads of `key` ask its holder to hand it over.
    pub(in crate::save) fn ask_for(&self, key: &Key) {
        let now = self.database.elapsed();
        self.state.borrow_mut().holdings.ask(key, true, now);
    }

    pub(in crate::save) fn take_notices(&self) -> Vec<StoreNotice> {
        std::mem::take(&mut self.state.borrow_mut().notices)
    }

    /// The last save of a key, whoever holds it. It waits for the database.
    pub(in crate::save) fn read(&self, key: &Key) -> Result<SaveText, SaveError> {
        self.wait_for(Query::Read(key.clone()), Awaited::Text)
    }

    pub(in crate::save) fn find_history(&self, uid: Uid) -> Promise<Vec<LedgerLine>> {
        let promise = Promise::default();
        self.send(Query::History(uid), Awaited::History(promise.clone()));
        promise
    }

    fn wait_for<T>(
        &self,
        query: Query,
        awaited: fn(Promise<T>) -> Awaited,
    ) -> Result<T, SaveError> {
        let promise = Promise::default();
        if !self.state.borrow().is_silent {
            self.send(query, awaited(promise.clone()));
            self.advance(true);
        }
        promise.take().unwrap_or(Err(SaveError::NoAnswer))
    }

    fn send(&self, query: Query, awaited: Awaited) {
        self.state.borrow_mut().awaited.push_back(awaited);
        self.database.send(query);
    }

    /// All keys that were asked for or let go since the last call cost one query.
    fn send_gathered(&self) {
        let (now, mut state) = (self.database.elapsed(), self.state.borrow_mut());
        let is_renewing = || {
            state
                .awaited
                .iter()
                .any(|it| matches!(it, Awaited::Renewal(_)))
        };
        let is_due = now >= state.renewed_at + self.terms().lease / RENEWALS && !is_renewing();
        let (known_lapse, released) = (state.known_lapse, state.holdings.take_released());
        let (round, asked) = state.holdings.take_asked();
        drop(state);
        if is_due {
            self.send(Query::Renew { known_lapse }, Awaited::Renewal(now));
        }
        if !released.is_empty() {
            self.send(Query::Release(released), Awaited::Nothing);
        }
        if !asked.is_empty() {
            let keys = asked.iter().map(|(key, _)| key.clone()).collect();
            self.send(Query::Take(asked), Awaited::Taking(round, keys));
        }
    }

    /// False if `patience` has passed without an answer.
    fn receive_answer(&self, patience: Duration) -> bool {
        let end = self.database.elapsed() + patience;
        while let Some(report) =
            (self.database).receive(end.saturating_sub(self.database.elapsed()))
        {
            if self
                .state
                .borrow_mut()
                .take_report(report, self.database.elapsed())
            {
                return true;
            }
        }
        false
    }
}

impl Store for SharedStore {
    fn load(&self, key: &Key) -> Poll<Result<Record, SaveError>> {
        let (now, lease) = (self.database.elapsed(), self.terms().lease);
        // By then even a holder that has died has lost the key.
        self.state.borrow_mut().holdings.load(key, now, 2 * lease)
    }

    fn is_remote(&self) -> bool {
        true
    }

    fn expect_new(&self, key: &Key) {
        self.state.borrow_mut().holdings.hold_new(key);
    }

    fn release(&self, key: &Key) {
        self.state.borrow_mut().holdings.release(key);
    }

    fn commit(&self, id: CommitId, writes: Vec<KeyWrite>) {
        let texts = writes.iter().map(|it| (it.key.clone(), it.text.clone()));
        let awaited = Awaited::Commit(id, texts.collect());
        let fenced = self.state.borrow().holdings.add_fences(writes);
        match fenced {
            Ok(writes) => self.send(Query::Commit(writes), awaited),
            Err(error) => self.state.borrow_mut().completions.push((id, Err(error))),
        }
    }

    fn poll(&self) -> Vec<Completion> {
        while self.receive_answer(Duration::ZERO) {}
        std::mem::take(&mut self.state.borrow_mut().completions)
    }

    fn advance(&self, waits: bool) -> bool {
        self.send_gathered();
        let patience = self.terms().lease.max(LEAST_PATIENCE);
        let mut unanswered = self.state.borrow().awaited.len();
        while waits && unanswered > 0 && !self.state.borrow().is_silent {
            let is_answered = self.receive_answer(patience);
            self.state.borrow_mut().is_silent = !is_answered;
            unanswered -= usize::from(is_answered);
        }
        unanswered == 0
    }

    fn keys(&self) -> Result<Vec<Key>, SaveError> {
        self.keys_from("")
    }

    fn keys_from(&self, prefix: &str) -> Result<Vec<Key>, SaveError> {
        self.wait_for(Query::Keys(prefix.into()), Awaited::Keys)
    }

    /// It tells of each letter when its key is held.
    fn letters(&self) -> Result<Vec<Key>, SaveError> {
        Ok(Vec::new())
    }

    fn describe(&self, key: &Key) -> String {
        format!("{}#{}", self.terms().name, key.id())
    }

    fn as_shared(&self) -> Option<&SharedStore> {
        Some(self)
    }
}

impl Drop for SharedStore {
    fn drop(&mut self) {
        self.send_gathered();
        self.send(Query::Leave, Awaited::Nothing);
        self.advance(true);
    }
}
