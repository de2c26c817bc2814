//! Gathers the changes of one watched inventory until the next tick.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use smallvec::SmallVec;

use super::changes::{Changes, Shown};
use crate::access::PeerId;
use crate::commit::{Change, Inventory, Observer};
use crate::net::Address;
use crate::tree::OwnState;

/// What all feeds of one server share.
#[derive(Default)]
pub(super) struct Feeds {
    /// The addresses of those that have news. An idle inventory is not even looked at.
    pub dirty: RefCell<Vec<Address>>,
    /// The client whose request is being carried out.
    pub serving: Cell<Option<PeerId>>,
}

/// What happened since the last tick.
#[derive(Default)]
pub(super) struct News {
    pub changes: Changes,
    /// These two are too rare for a patch to say.
    pub new_layout: bool,
    pub new_overflow: bool,
    /// Another inventory changed along with it.
    pub is_linked: bool,
    /// The clients whose requests brought it about.
    pub causes: SmallVec<[PeerId; 2]>,
}

pub(super) struct Feed {
    pub inventory: Inventory,
    /// What watchers with outward sight may know.
    pub outward: RefCell<Shown>,
    address: Address,
    feeds: Rc<Feeds>,
    news: RefCell<Option<Box<News>>>,
    has_complained: Cell<bool>,
}

impl Feed {
    pub fn start(inventory: &Inventory, address: Address, feeds: &Rc<Feeds>) -> Rc<Self> {
        let feed = Rc::new(Self {
            inventory: inventory.clone(),
            outward: RefCell::default(),
            address,
            feeds: feeds.clone(),
            news: RefCell::new(None),
            has_complained: Cell::new(false),
        });
        inventory.observe(Rc::<Self>::downgrade(&feed));
        // The tree is first read in a tick: a change that may yet be undone can be open now.
        feed.note(|_| {});
        feed
    }

    fn note(&self, update: impl FnOnce(&mut News)) {
        let mut news = self.news.borrow_mut();
        let news = news.get_or_insert_with(|| {
            self.feeds.dirty.borrow_mut().push(self.address);
            Box::default()
        });
        let cause = self
            .feeds
            .serving
            .get()
            .filter(|it| !news.causes.contains(it));
        news.causes.extend(cause);
        update(news);
    }

    pub fn take_news(&self) -> Option<News> {
        self.news.take().map(|news| *news)
    }

    /// True the first time only.
    pub fn should_complain(&self) -> bool {
        !self.has_complained.replace(true)
    }
}

impl Observer for Feed {
    fn committed(&self, commit: &[Change], index: usize) {
        let change = &commit[index];
        let is_news = |old: &&OwnState| old.public() != self.inventory.tree().own_state().public();
        self.note(|news| {
            news.new_layout |= change.old_layout.is_some();
            news.new_overflow |= change.old_overflow.is_some();
            news.is_linked |= commit.len() > 1;
            news.changes
                .note_own_state(change.old_own_state.as_ref().filter(is_news));
            news.changes.fits.extend(change.fits.iter().cloned());
            for item in &change.items {
                news.changes.note(item.id, || {
                    item.before.as_ref().map(|state| state.item.clone())
                });
            }
        });
    }

    fn audience_changed(&self) {
        self.note(|_| {});
    }
}
