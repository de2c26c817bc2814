//! Finds out which keys have exchanged items, and so must be written together.
//!
//! A change that spans inventories is the plain case. But games also hand an item over by way of
//! an inventory that is not saved, or by removing it here and adding it there.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::autosave::Autosave;
use super::carriers::Carriers;
use super::store::Key;
use crate::commit::{Change, Inventory, ItemSnapshot};
use crate::item::Name;

/// The keys that lost units, and those that gained some.
type Flow = [Vec<Key>; 2];

/// By the id of what flowed. `None` stands for anything, as when a whole drop comes or goes.
type Flows = FxHashMap<Option<Name>, Flow>;

pub(super) struct Partners {
    carriers: Rc<Carriers>,
    flows: Flows,
    /// A node that is freed in one frame is gone only after that frame's tick.
    earlier_flows: Flows,
    /// The keys that have changed in this tick, in a game that may have values of its own.
    changed: Vec<Key>,
}

impl Default for Partners {
    fn default() -> Self {
        Self {
            carriers: Carriers::new(),
            flows: Flows::default(),
            earlier_flows: Flows::default(),
            changed: Vec::new(),
        }
    }
}

impl Partners {
    /// `key` has exchanged with an inventory that is not saved.
    pub fn note_carrier(&mut self, autosave: &mut Autosave, carrier: &Inventory, key: &Key) {
        for earlier in self.carriers.replace(carrier, key) {
            if !autosave.is_saved(&earlier) {
                autosave.join(key, &earlier);
            }
        }
    }

    /// The inventories that are not saved, and have an unsaved exchange with any of `keys`.
    pub fn take_carriers(&self, keys: &[Key]) -> Vec<Inventory> {
        self.carriers.take_of(keys)
    }

    /// Notes the units that a change of one inventory alone has made or destroyed.
    pub fn note_units(&mut self, key: &Key, change: &Change) {
        let units = |side: &Option<ItemSnapshot>| side.as_ref().map(|it| it.item.quantity());
        for item in &change.items {
            let (before, after) = (units(&item.before), units(&item.after));
            if let Some(snapshot) = item
                .after
                .as_ref()
                .or(item.before.as_ref())
                .filter(|_| before != after)
            {
                self.note_flow(
                    key,
                    Some(snapshot.item.definition().id.clone()),
                    after > before,
                );
            }
        }
    }

    pub fn note_flow(&mut self, key: &Key, what: Option<Name>, is_gain: bool) {
        let keys = &mut self.flows.entry(what).or_default()[usize::from(is_gain)];
        if keys.last() != Some(key) {
            keys.push(key.clone());
        }
    }

    pub fn note_change(&mut self, key: &Key) {
        self.changed.push(key.clone());
    }

    /// Whether a key has gained units in this tick or the one before.
    pub fn has_recent_gain(&self) -> bool {
        let mut flows = self.flows.values().chain(self.earlier_flows.values());
        flows.any(|[_, gained]| !gained.is_empty())
    }

    /// Joins the keys whose changes in about one frame belong together.
    pub fn join_recent(&self, autosave: &mut Autosave) {
        for (what, flow) in &self.flows {
            for (side, keys) in flow.iter().enumerate().filter(|(_, keys)| !keys.is_empty()) {
                let opposite = self.matching(what).flat_map(|other| &other[1 - side]);
                let mut opposite = opposite.peekable();
                if opposite.peek().is_some() {
                    opposite
                        .chain(keys)
                        .for_each(|key| autosave.join(&keys[0], key));
                }
            }
        }
        if let Some(game) = self.changed.iter().find(|key| key.is_games()) {
            self.changed.iter().for_each(|key| autosave.join(game, key));
        }
    }

    fn matching<'a>(&'a self, what: &'a Option<Name>) -> impl Iterator<Item = &'a Flow> {
        [&self.flows, &self.earlier_flows]
            .into_iter()
            .flat_map(move |flows| {
                let all = what.is_none().then(|| flows.values()).into_iter().flatten();
                let like = what
                    .iter()
                    .flat_map(|_| flows.get(what).into_iter().chain(flows.get(&None)));
                all.chain(like)
            })
    }

    pub fn end_tick(&mut self, autosave: &Autosave) {
        self.earlier_flows = std::mem::take(&mut self.flows);
        self.changed.clear();
        self.carriers.forget_saved(|key| autosave.is_saved(key));
    }
}
