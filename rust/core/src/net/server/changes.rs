//! What a client has yet to hear of one inventory. However long it waits, each item is in it once, so a
//! newer state replaces an older one that has not been sent.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use crate::commit::Fit;
use crate::item::{Item, ItemId};
use crate::net::NetError;
use crate::net::patch::{encode_patch, write_own_state};
use crate::tree::{OwnState, Tree};

/// The items that a peer may see, as it may see them.
pub(super) type Shown = BTreeMap<ItemId, Item>;

/// Clients that are equally far behind share one, and so its patch.
#[derive(Clone, Default)]
pub(super) struct Changes {
    /// The state that the client knows of each item that was touched.
    pub known: BTreeMap<ItemId, Option<Item>>,
    /// Present if the inventory's own state has changed.
    pub known_own_state: Option<OwnState>,
    pub fits: Vec<Fit>,
    patch: OnceCell<Result<Vec<u8>, NetError>>,
}

impl Changes {
    /// Replaces `shown`, and gives the difference.
    pub fn showing(shown: &mut Shown, items: Vec<Item>) -> Self {
        if shown.is_empty() && items.is_empty() {
            return Self::default();
        }
        let old = std::mem::replace(shown, items.into_iter().map(|it| (it.id, it)).collect());
        let added = shown.keys().filter(|id| !old.contains_key(id));
        let mut known: BTreeMap<_, _> = added.map(|id| (*id, None)).collect();
        let changed = old
            .into_iter()
            .filter(|(id, item)| shown.get(id) != Some(item));
        known.extend(changed.map(|(id, item)| (id, Some(item))));
        Self {
            known,
            ..Self::default()
        }
    }

    pub fn is_empty(&self) -> bool {
        self.known.is_empty() && self.known_own_state.is_none() && self.fits.is_empty()
    }

    pub fn note(&mut self, id: ItemId, known: impl FnOnce() -> Option<Item>) {
        self.patch.take();
        self.known.entry(id).or_insert_with(known);
    }

    pub fn note_own_state(&mut self, known: Option<&OwnState>) {
        if self.known_own_state.is_none() {
            self.known_own_state = known.cloned();
        }
    }

    /// Forgets an item that came and went unheard of.
    fn forget_if_new(&mut self, id: ItemId) {
        if matches!(self.known.get(&id), Some(None)) {
            self.known.remove(&id);
        }
    }

    /// `is_present` tells whether the client is to have an item now.
    pub fn add_later(&mut self, later: &Self, tree: &Tree, is_present: impl Fn(ItemId) -> bool) {
        self.patch.take();
        for (id, known) in &later.known {
            self.note(*id, || known.clone());
            if !is_present(*id) {
                self.forget_if_new(*id);
            }
        }
        self.note_own_state(later.known_own_state.as_ref());
        self.fits
            .retain(|fit| fit.holds(tree) && later.fits.iter().all(|it| it.part != fit.part));
        self.fits.extend(later.fits.iter().cloned());
    }

    /// `present` gives an item as the client is to have it.
    pub fn patch<'a>(
        &'a self,
        tree: &Tree,
        present: impl Fn(ItemId) -> Option<&'a Item>,
    ) -> &'a Result<Vec<u8>, NetError> {
        self.patch.get_or_init(|| {
            let mut patch = encode_patch(
                self.known
                    .iter()
                    .map(|(id, known)| (known.as_ref(), present(*id))),
            )?;
            if let Some(known) = &self.known_own_state {
                write_own_state(&mut patch, tree.own_state().diff(known));
            }
            Ok(patch)
        })
    }
}
