//! A store that remembers what it has said is safe, which is what `Saved` promises.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::task::Poll;

use ns_backpack_core::*;

/// The text of each key's last commit that succeeded.
pub type Written = Rc<RefCell<BTreeMap<Key, SaveText>>>;

pub struct Witness {
    store: FolderStore,
    unfinished: RefCell<BTreeMap<CommitId, Vec<KeyWrite>>>,
    written: Written,
}

impl Witness {
    pub fn new(store: FolderStore, written: Written) -> Self {
        Self {
            store,
            unfinished: RefCell::default(),
            written,
        }
    }
}

impl Store for Witness {
    fn load(&self, key: &Key) -> Poll<Result<Record, SaveError>> {
        self.store.load(key)
    }

    fn release(&self, key: &Key) {
        self.store.release(key);
    }

    fn commit(&self, id: CommitId, writes: Vec<KeyWrite>) {
        self.unfinished.borrow_mut().insert(id, writes.clone());
        self.store.commit(id, writes);
    }

    fn poll(&self) -> Vec<Completion> {
        let completions = self.store.poll();
        for (id, result) in &completions {
            let writes = self.unfinished.borrow_mut().remove(id).unwrap();
            let safe = writes.into_iter().filter(|_| result.is_ok());
            (self.written.borrow_mut()).extend(safe.map(|it| (it.key, it.text)));
        }
        completions
    }

    fn wait(&self) {
        self.store.wait();
    }

    fn finish(&self) {
        self.store.finish();
    }

    fn keys(&self) -> Result<Vec<Key>, SaveError> {
        self.store.keys()
    }

    fn describe(&self, key: &Key) -> String {
        self.store.describe(key)
    }
}
