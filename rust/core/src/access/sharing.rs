//! What an inventory shows to whom.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::agent::WeakAgent;
use super::search::Searches;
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
    /// What its player has found, and the footprints of the rest.
    Searching,
}

/// An inventory's settings and ties that are not items.
pub(super) struct Sharing {
    lootable: Cell<bool>,
    visibility: Cell<Visibility>,
    takes_pick_ups: Cell<bool>,
    ignores_interest: Cell<bool>,
    is_roster: Cell<bool>,
    pub(super) searches: RefCell<Option<Rc<Searches>>>,
    /// Present on a predicted copy.
    pub(super) original: OnceCell<Inventory>,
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
            ignores_interest: Cell::new(false),
            is_roster: Cell::new(false),
            searches: RefCell::default(),
            original: OnceCell::new(),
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

    pub(super) fn viewers(&self) -> Vec<Agent> {
        let viewers = self.sharing().viewers.borrow();
        viewers.iter().filter_map(WeakAgent::upgrade).collect()
    }

    /// Whether peers receive it however far away they are.
    pub fn ignores_interest(&self) -> bool {
        self.sharing().ignores_interest.get()
    }

    /// See [`ignores_interest`](Self::ignores_interest).
    pub fn set_ignores_interest(&self, ignores_interest: bool) {
        self.sharing().ignores_interest.set(ignores_interest);
    }

    /// Makes it a list of entries that have nothing to do with each other, such as the poses of world
    /// items. A peer then gets only those in its interest, and may get them a few at a time.
    pub fn set_roster(&self, is_roster: bool) {
        self.sharing().is_roster.set(is_roster);
    }

    pub(crate) fn is_roster(&self) -> bool {
        self.sharing().is_roster.get()
    }

    /// How much of it `peer` may receive.
    pub fn sight(&self, peer: PeerId) -> Sight {
        self.audience().sight(peer)
    }

    pub(crate) fn audience(&self) -> Audience {
        let peers = |agents: &RefCell<Vec<WeakAgent>>| {
            agents
                .borrow()
                .iter()
                .filter_map(WeakAgent::upgrade)
                .map(|it| it.peer())
                .collect()
        };
        Audience {
            owners: peers(&self.sharing().owners),
            viewers: peers(&self.sharing().viewers),
            visibility: self.visibility(),
            needs_search: self.needs_search(),
            is_withheld: self.is_withheld(),
        }
    }
}

/// Who sees an inventory at one moment.
pub(crate) struct Audience {
    owners: SmallVec<[PeerId; 4]>,
    viewers: SmallVec<[PeerId; 4]>,
    visibility: Visibility,
    needs_search: bool,
    pub is_withheld: bool,
}

impl Audience {
    /// Whether a player of that peer owns it or has it open.
    pub fn is_at_hand(&self, peer: PeerId) -> bool {
        self.owners.contains(&peer) || self.viewers.contains(&peer)
    }

    pub fn sight(&self, peer: PeerId) -> Sight {
        match (self.needs_search, self.viewers.contains(&peer)) {
            _ if self.owners.contains(&peer) => Sight::Full,
            (true, true) => Sight::Searching,
            (false, is_viewer) if is_viewer || self.visibility == Visibility::All => Sight::Full,
            _ => Sight::Outward,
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
