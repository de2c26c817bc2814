//! Gathers the changes of one watched inventory until the next tick.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::access::{PeerId, Sight};
use crate::commit::{Change, Fit, Inventory, Observer};
use crate::item::{Item, ItemId};
use crate::net::patch::{encode_patch, write_own_state};
use crate::net::{Address, NetError};
use crate::tree::OwnState;

/// The addresses of the feeds that have changes. An idle inventory is not even looked at.
pub(super) type DirtyFeeds = Rc<RefCell<Vec<Address>>>;

/// What happened since the last tick.
#[derive(Default)]
pub(super) struct PendingChanges {
    /// The state that watchers know of each item that was touched.
    known: BTreeMap<ItemId, Option<Item>>,
    /// These two are too rare for a patch to say.
    pub new_layout: bool,
    pub new_overflow: bool,
    new_own_state: bool,
    pub fits: Vec<Fit>,
}

pub(super) struct Feed {
    pub inventory: Inventory,
    address: Address,
    dirty_feeds: DirtyFeeds,
    changes: RefCell<Option<PendingChanges>>,
    /// What watchers with outward sight know.
    outward: RefCell<Vec<Item>>,
    has_complained: Cell<bool>,
}

impl Feed {
    pub fn start(inventory: &Inventory, address: Address, dirty_feeds: &DirtyFeeds) -> Rc<Self> {
        let feed = Rc::new(Self {
            inventory: inventory.clone(),
            address,
            dirty_feeds: dirty_feeds.clone(),
            changes: RefCell::new(None),
            outward: RefCell::default(),
            has_complained: Cell::new(false),
        });
        inventory.observe(Rc::<Self>::downgrade(&feed));
        // The tree is first read in a tick: a change that may yet be undone can be open now.
        feed.note(|_| {});
        feed
    }

    /// How much of the inventory `peer` may receive, if anything.
    pub fn sight(&self, peer: PeerId) -> Option<Sight> {
        let inventory = &self.inventory;
        inventory.is_replicated().then(|| inventory.sight(peer))
    }

    fn note(&self, update: impl FnOnce(&mut PendingChanges)) {
        update(self.changes.borrow_mut().get_or_insert_with(|| {
            self.dirty_feeds.borrow_mut().push(self.address);
            PendingChanges::default()
        }));
    }

    pub fn take_changes(&self) -> Option<PendingChanges> {
        self.changes.take()
    }

    pub fn full_patch(&self, changes: &PendingChanges) -> Result<Vec<u8>, NetError> {
        let tree = self.inventory.tree();
        let known = changes.known.iter();
        let mut patch = encode_patch(known.map(|(id, known)| (known.as_ref(), tree.item(*id))))?;
        if changes.new_own_state {
            write_own_state(&mut patch, tree.own_state());
        }
        Ok(patch)
    }

    /// Must be called once for all changes. It is empty if nothing outward changed, so that a hidden
    /// change does not cost a single byte.
    pub fn outward_patch(&self) -> Result<Vec<u8>, NetError> {
        let old = self.outward.replace(self.inventory.tree().outward_items());
        let new = self.outward.borrow();
        let mut pairs = BTreeMap::<_, (Option<&Item>, Option<&Item>)>::new();
        for item in &old {
            pairs.entry(item.id).or_default().0 = Some(item);
        }
        for item in new.iter() {
            pairs.entry(item.id).or_default().1 = Some(item);
        }
        encode_patch(pairs.into_values())
    }

    pub fn shows_outwardly(&self, id: ItemId) -> bool {
        self.outward.borrow().iter().any(|item| item.id == id)
    }

    /// True the first time only.
    pub fn should_complain(&self) -> bool {
        !self.has_complained.replace(true)
    }
}

impl Observer for Feed {
    fn committed(&self, commit: &[Change], index: usize) {
        let change = &commit[index];
        let is_news = |old: &OwnState| old.public() != self.inventory.tree().own_state().public();
        self.note(|changes| {
            changes.new_layout |= change.old_layout.is_some();
            changes.new_overflow |= change.old_overflow.is_some();
            changes.new_own_state |= change.old_own_state.as_ref().is_some_and(is_news);
            changes.fits.extend(change.fits.iter().cloned());
            for item in &change.items {
                let before = || item.before.as_ref().map(|state| state.item.clone());
                changes.known.entry(item.id).or_insert_with(before);
            }
        });
    }

    fn audience_changed(&self) {
        self.note(|_| {});
    }
}
