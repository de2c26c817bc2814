//! What every [`Store`] must do. A new store joins with one line.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use crate::support::*;

pub fn check(store: impl Store) -> Result<(), StoreFault> {
    let mut check = pin!(check_store(&store));
    let poll = |_| match check.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(checked) => Some(checked),
        Poll::Pending => None,
    };
    (0..1000).find_map(poll).expect("the store answers")
}

/// `written` is what it makes of each text.
struct Texts {
    texts: RefCell<BTreeMap<Key, SaveText>>,
    written: fn(&SaveText) -> SaveText,
}

impl Backend for Texts {
    fn load(&self, key: &Key) -> Promise<SaveText> {
        Promise::of(Ok(self.texts.borrow().get(key).cloned().flatten()))
    }

    fn commit(&self, writes: &[KeyWrite]) -> Promise<()> {
        let texts = writes
            .iter()
            .map(|it| (it.key.clone(), (self.written)(&it.text)));
        self.texts.borrow_mut().extend(texts);
        Promise::of(Ok(()))
    }

    fn release(&self, _: &Key) {}

    fn list(&self) -> Promise<Vec<Key>> {
        let texts = self.texts.borrow();
        Promise::of(Ok(texts
            .iter()
            .filter(|it| it.1.is_some())
            .map(|it| it.0.clone())
            .collect()))
    }
}

fn custom(written: fn(&SaveText) -> SaveText) -> CustomStore {
    CustomStore::new(Texts {
        texts: RefCell::default(),
        written,
    })
}

#[test]
fn each_store_conforms() {
    let scratch = Scratch::new("conformance");
    assert_eq!(check(MemoryStore::default()), Ok(()));
    assert_eq!(check(FolderStore::new(Folder::new(&scratch.0))), Ok(()));
    assert_eq!(check(store_on(&Disk::default())), Ok(()));
    assert_eq!(check(custom(Clone::clone)), Ok(()));
}

#[test]
fn a_store_that_falls_short_is_told_where() {
    let trims = custom(|text| text.as_ref().map(|it| it.trim().into()));
    let never_erases = custom(|text| text.clone().or(Some("".into())));

    assert_eq!(
        check(trims),
        Err(StoreFault::Broken(
            "each text of a commit comes back exactly"
        ))
    );
    assert_eq!(
        check(never_erases),
        Err(StoreFault::Broken("an erased key has no save"))
    );
}
