//! Inventories that are not saved, and through which an item may go from one key to another.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;

use super::store::Key;
use crate::commit::{Change, Inventory, Observer};

pub(super) struct Carriers {
    this: Weak<Self>,
    /// The keys that each has exchanged with, while those exchanges are unsaved.
    keys: RefCell<FxHashMap<Inventory, BTreeSet<Key>>>,
}

impl Carriers {
    pub fn new() -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            this: this.clone(),
            keys: RefCell::default(),
        })
    }

    /// `key` stands for the carrier's earlier keys from now on. Gives those, to be joined to it.
    pub fn replace(&self, carrier: &Inventory, key: &Key) -> BTreeSet<Key> {
        self.set(carrier, [key.clone()].into())
    }

    pub fn forget_saved(&self, is_saved: impl Fn(&Key) -> bool) {
        self.keys.borrow_mut().retain(|carrier, keys| {
            keys.retain(|key| !is_saved(key));
            !carrier.is_closed() && !keys.is_empty()
        });
    }

    /// Takes out those that have exchanged with any of `keys`.
    pub fn take_of(&self, keys: &[Key]) -> Vec<Inventory> {
        let mut all = self.keys.borrow_mut();
        let taken = all.extract_if(|_, own| keys.iter().any(|key| own.contains(key)));
        taken.map(|(carrier, _)| carrier).collect()
    }

    fn set(&self, carrier: &Inventory, keys: BTreeSet<Key>) -> BTreeSet<Key> {
        let earlier = self.keys.borrow_mut().insert(carrier.clone(), keys);
        if earlier.is_none() {
            carrier.observe(self.this.clone());
        }
        earlier.unwrap_or_default()
    }
}

impl Observer for Carriers {
    /// A carrier passes its keys on to the other unsaved inventories that it exchanges with.
    fn committed(&self, commit: &[Change], index: usize) {
        let known = self.keys.borrow();
        let keys_of = |change: &Change| known.get(&change.inventory);
        // The first carrier of a commit speaks for all.
        let mut earlier = commit[..index].iter().rev();
        if keys_of(&commit[index]).is_none() || earlier.any(|it| keys_of(it).is_some()) {
            return;
        }
        let keys: BTreeSet<_> = commit
            .iter()
            .filter_map(keys_of)
            .flatten()
            .cloned()
            .collect();
        drop(known);
        for Change { inventory, .. } in commit {
            if inventory.recorded_key().is_none() {
                self.set(inventory, keys.clone());
            }
        }
    }
}
