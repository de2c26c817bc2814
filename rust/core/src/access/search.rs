//! Inventories that players must search. Until a player has found an item on a grid, they get only its
//! footprint, and their requests treat it as an obstacle. What sits in a named slot is seen with its parent.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::agent::WeakAgent;
use super::{Agent, PeerId};
use crate::commit::{self, Change, Inventory, ItemSnapshot, Observer};
use crate::item::{Definition, Item, ItemId, Quantity, Rotation, Stack};
use crate::tree::{Edit, Tree};

/// How far each player has got with one inventory.
pub(super) struct Searches {
    seconds: Cell<f64>,
    /// Tells its placeholders from those of other inventories.
    seed: u64,
    /// Listing what is missing, and not what is found, makes a player know what they put in.
    unfound: RefCell<Vec<(WeakAgent, FxHashSet<ItemId>)>>,
}

impl Searches {
    fn with_unfound<T>(
        &self,
        agent: &Agent,
        body: impl FnOnce(&mut FxHashSet<ItemId>) -> T,
    ) -> Option<T> {
        let mut all = self.unfound.borrow_mut();
        let (_, unfound) = all
            .iter_mut()
            .find(|(it, _)| it.upgrade().as_ref() == Some(agent))?;
        Some(body(unfound))
    }

    fn is_unfound(&self, agent: &Agent, item: &Item) -> bool {
        item.location.spot().is_some()
            && self
                .with_unfound(agent, |it| it.contains(&item.id))
                .unwrap_or(true)
    }

    /// It follows from the first cell that the item covers, so it tells nothing more. Two shapes can have
    /// the same corner.
    fn placeholder_id(&self, tree: &Tree, item: &Item) -> ItemId {
        let spot = item.location.spot().unwrap_or_default();
        let (dx, dy) = tree.footprint(item).first_cell();
        let place = [
            item.location.parent.get(),
            spot.grid.into(),
            u64::from(spot.x) + u64::from(dx),
            u64::from(spot.y) + u64::from(dy),
        ];
        ItemId::placeholder(xxh3_64_with_seed(
            place.map(u64::to_le_bytes).as_flattened(),
            self.seed,
        ))
    }

    fn placeholder(&self, tree: &Tree, item: &Item) -> Option<Item> {
        let definition = Definition::placeholder_of(tree.footprint(item))?;
        Some(Item {
            id: self.placeholder_id(tree, item),
            uid: None,
            stack: Stack::new(&definition, Quantity::ONE),
            location: item.location.turned(Rotation::NONE),
        })
    }
}

impl Observer for Searches {
    fn committed(&self, commit: &[Change], index: usize) {
        // What the game adds in an action of its own, such as the loot of a forced lock, is not the player's.
        let request = commit::acting().filter(|it| it.action.is_some());
        let bringer = request.and_then(|it| Agent::of(&it.actor));
        let is_on_grid = |state: &Option<ItemSnapshot>| {
            (state.as_ref()).is_some_and(|it| it.item.location.spot().is_some())
        };
        for (agent, unfound) in self.unfound.borrow_mut().iter_mut() {
            let is_bringer = bringer.is_some() && agent.upgrade() == bringer;
            for item in &commit[index].items {
                if !is_on_grid(&item.after) {
                    unfound.remove(&item.id);
                } else if !is_on_grid(&item.before) && !is_bringer {
                    // A part may have come off an item that is hidden.
                    unfound.insert(item.id);
                }
            }
        }
    }
}

impl Inventory {
    /// The real seconds that a player needs to find each item. At 0, as at first, nothing is hidden.
    pub fn search_seconds(&self) -> f64 {
        self.sharing()
            .searches
            .borrow()
            .as_ref()
            .map_or(0.0, |it| it.seconds.get())
    }

    /// See [`search_seconds`](Self::search_seconds). A station or a vendor is never searched.
    pub fn set_search_seconds(&self, seconds: f64) {
        static SEEDS: AtomicU64 = AtomicU64::new(0);
        let searches = (seconds > 0.0).then(|| {
            let searches = self.sharing().searches.take().unwrap_or_else(|| {
                Rc::new(Searches {
                    seconds: Cell::default(),
                    seed: SEEDS.fetch_add(1, Relaxed),
                    unfound: RefCell::default(),
                })
            });
            searches.seconds.set(seconds);
            self.observe(Rc::<Searches>::downgrade(&searches));
            searches
        });
        self.sharing().searches.replace(searches);
        self.audience_changed();
    }

    /// Makes every player search it anew.
    pub fn reset_search(&self) {
        self.searches().inspect(|it| drop(it.unfound.take()));
        self.audience_changed();
    }

    /// Whether this peer hides items of it from players. A replica has placeholders already.
    pub fn needs_search(&self) -> bool {
        self.searches().is_some()
    }

    pub(crate) fn has_placeholders(&self) -> bool {
        self.is_replica() && (self.tree().unordered_items()).any(|it| it.id.is_placeholder())
    }

    /// For a replica that has lost its server, since nothing could find those items any more.
    pub(crate) fn drop_placeholders(&self) {
        let mut edit = Edit::default();
        for item in self.tree().unordered_items() {
            if item.id.is_placeholder() {
                edit.remove(item.id);
            }
        }
        if !edit.items.is_empty() {
            let write = || self.regardless_of_save(|| commit::write(self, edit));
            let _ = commit::act_as(None, || commit::atomically(write));
        }
    }

    fn searches(&self) -> Option<Rc<Searches>> {
        let searches = self.sharing().searches.borrow().clone();
        searches.filter(|_| !self.is_replica() && !self.has_service())
    }

    fn searches_of(&self, agent: &Agent) -> Option<Rc<Searches>> {
        self.searches().filter(|_| !self.owners().contains(agent))
    }

    /// Whether `agent` has yet to find an item, or what it is in.
    pub(super) fn hides_from(&self, agent: &Agent, id: ItemId) -> bool {
        let hides = |searches: Rc<Searches>| {
            self.tree()
                .ancestors(id)
                .any(|it| searches.is_unfound(agent, it))
        };
        id.is_placeholder() || self.searches_of(agent).is_some_and(hides)
    }

    /// What a peer gets that has it open.
    pub(crate) fn items_found_by_peer(&self, peer: PeerId) -> Vec<Item> {
        let mut viewers = self.viewers();
        viewers.retain(|it| it.peer() == peer);
        self.items_found_by(&viewers)
    }

    /// What any of these agents has found, and placeholders beside that.
    pub(super) fn items_found_by(&self, agents: &[Agent]) -> Vec<Item> {
        let tree = self.tree();
        let Some(searches) = self
            .searches()
            .filter(|_| agents.iter().all(|it| self.searches_of(it).is_some()))
        else {
            return tree.unordered_items().cloned().collect();
        };
        let (mut items, mut parents) = (Vec::new(), vec![ItemId::ROOT]);
        while let Some(parent) = parents.pop() {
            for item in tree.unordered_children(parent) {
                if agents.iter().all(|agent| searches.is_unfound(agent, item)) {
                    items.extend(searches.placeholder(&tree, item));
                } else {
                    parents.push(item.id);
                    items.push(item.clone());
                }
            }
        }
        items
    }

    /// Gives the searches, if `agent` has anything left to find.
    pub(super) fn admit_searcher(&self, agent: &Agent) -> Option<Rc<Searches>> {
        let searches = self.searches_of(agent)?;
        if searches.with_unfound(agent, |_| ()).is_none() {
            let tree = self.tree();
            let on_grids = tree
                .unordered_items()
                .filter(|it| it.location.spot().is_some());
            let mut all = searches.unfound.borrow_mut();
            all.retain(|(agent, _)| agent.upgrade().is_some());
            all.push((agent.downgrade(), on_grids.map(|it| it.id).collect()));
        }
        searches
            .with_unfound(agent, |it| !it.is_empty())?
            .then_some(searches)
    }
}

impl Agent {
    /// On the server, goes on searching the inventory that it opened last among those that hide anything.
    pub(crate) fn search(&self) {
        let mut open = self.open_inventories().into_iter().rev();
        let Some((inventory, searches)) =
            open.find_map(|it| it.admit_searcher(self).map(|searches| (it, searches)))
        else {
            return self.set_search(None);
        };
        let (tree, seconds) = (inventory.tree(), searches.seconds.get());
        let searched = self.0.activity.borrow().searched.clone();
        let searched = searched
            .filter(|(it, _)| *it == inventory)
            .and_then(|(_, id)| tree.item(id));
        let mut next = searched.filter(|it| searches.is_unfound(self, it));
        // A short time for each item may have passed many times over.
        let found = next.map_or(0, |_| (self.time_searched() / seconds) as usize);
        if found > 0 || next.is_none() {
            self.restart_search();
            next = searches
                .with_unfound(self, |unfound| {
                    let mut items: Vec<_> =
                        unfound.iter().filter_map(|id| tree.item(*id)).collect();
                    items.sort_by_cached_key(|it| {
                        (Some(it.id) != next.map(|it| it.id), tree.search_order(it))
                    });
                    *unfound = items.iter().skip(found).map(|it| it.id).collect();
                    items.get(found).copied()
                })
                .flatten();
        }
        self.0.activity.borrow_mut().searched = next.map(|it| (inventory.clone(), it.id));
        let search = next.map(|it| (searches.placeholder_id(&tree, it), seconds.into()));
        drop(tree);
        if found > 0 {
            inventory.audience_changed();
            self.update_prediction();
        }
        self.set_search(search);
    }
}
