//! What an inventory shows to whom.

use std::cell::{Cell, RefCell};
use std::rc::Weak;

use serde::{Deserialize, Serialize};

use super::agent::WeakAgent;
use super::{Agent, PeerId, SaveLink};
use crate::commit::Inventory;
use crate::item::{Item, ItemId};
use crate::tree::Tree;

/// Who receives an inventory's contents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    /// Every peer.
    #[default]
    All,
    /// The peer whose agent owns it, and peers that have it open.
    Viewers,
}

/// How much of an inventory one peer gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sight {
    /// Everything.
    Full,
    /// Only [`Tree::outward_items`].
    Outward,
}

/// An inventory's settings and ties that are not items.
pub(super) struct Sharing {
    lootable: Cell<bool>,
    visibility: Cell<Visibility>,
    takes_pick_ups: Cell<bool>,
    pub(super) owners: RefCell<Vec<WeakAgent>>,
    pub(super) viewers: RefCell<Vec<WeakAgent>>,
    pub(super) save_link: RefCell<Option<Weak<dyn SaveLink>>>,
}

impl Default for Sharing {
    fn default() -> Self {
        Self {
            lootable: Cell::new(true),
            visibility: Cell::default(),
            takes_pick_ups: Cell::new(true),
            owners: RefCell::default(),
            viewers: RefCell::default(),
            save_link: RefCell::default(),
        }
    }
}

impl Inventory {
    pub(super) fn sharing(&self) -> &Sharing {
        let attachment = self.attachment(|| Box::new(Sharing::default()));
        attachment
            .downcast_ref()
            .expect("nothing else is attached to an inventory")
    }

    /// Whether agents that do not own it may open it or pick it up. True at first.
    pub fn is_lootable(&self) -> bool {
        self.sharing().lootable.get()
    }

    /// See [`is_lootable`](Self::is_lootable).
    pub fn set_lootable(&self, lootable: bool) {
        self.sharing().lootable.set(lootable);
    }

    /// Who receives its contents.
    pub fn visibility(&self) -> Visibility {
        self.sharing().visibility.get()
    }

    /// See [`visibility`](Self::visibility).
    pub fn set_visibility(&self, visibility: Visibility) {
        self.sharing().visibility.set(visibility);
        self.audience_changed();
    }

    /// Whether a pick-up or a quick transfer may choose it. True at first, and false for a trash slot.
    pub fn takes_pick_ups(&self) -> bool {
        self.sharing().takes_pick_ups.get()
    }

    /// See [`takes_pick_ups`](Self::takes_pick_ups).
    pub fn set_takes_pick_ups(&self, takes_pick_ups: bool) {
        self.sharing().takes_pick_ups.set(takes_pick_ups);
    }

    /// The agents whose own it is.
    pub fn owners(&self) -> Vec<Agent> {
        let owners = self.sharing().owners.borrow();
        owners.iter().filter_map(WeakAgent::upgrade).collect()
    }

    /// How much of it `peer` may receive.
    pub fn sight(&self, peer: PeerId) -> Sight {
        let includes_peer = |agents: &RefCell<Vec<WeakAgent>>| {
            let agents = agents.borrow();
            let mut agents = agents.iter().filter_map(WeakAgent::upgrade);
            agents.any(|agent| agent.peer() == peer)
        };
        let sharing = self.sharing();
        let sees_all = self.visibility() == Visibility::All
            || includes_peer(&sharing.owners)
            || includes_peer(&sharing.viewers);
        if sees_all {
            Sight::Full
        } else {
            Sight::Outward
        }
    }
}

impl Tree {
    /// What a passer-by sees: worn items and what is mounted on them, without contents, rounds or
    /// data. Parents come first.
    pub fn outward_items(&self) -> Vec<Item> {
        let outside = |item: &Item| {
            let mut item = item.clone();
            (item.uid, item.stack.state) = (None, item.stack.state.outward());
            item
        };
        let mut items: Vec<_> = self.mounted(ItemId::ROOT).map(outside).collect();
        let mut next = 0;
        while let Some(host) = items.get(next).map(|item| item.id) {
            items.extend(self.mounted(host).map(outside));
            next += 1;
        }
        items
    }
}
