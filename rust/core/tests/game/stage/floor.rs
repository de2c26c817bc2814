//! A level's ground, whose drops are replicated and can be freed behind the roster's back.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use ns_backpack_core::*;

use super::SLOTS;
use crate::common::{KEY, list, pose, stack};
use crate::harness::{Peer, node};

pub struct Floor {
    pub roster: Inventory,
    peer: Rc<Peer>,
    drops: RefCell<BTreeMap<ItemId, Inventory>>,
    has_removals: Cell<bool>,
}

impl Floor {
    pub(super) fn new(peer: &Rc<Peer>, name: &str) -> Rc<Self> {
        Rc::new(Self {
            roster: peer.add_inventory(name, list(SLOTS)),
            peer: peer.clone(),
            drops: RefCell::default(),
            has_removals: Cell::new(false),
        })
    }

    pub fn drops(&self) -> Vec<Inventory> {
        let (tree, drops) = (self.roster.tree(), self.drops.borrow());
        let listed = drops.iter().filter(|(id, _)| tree.item(**id).is_some());
        listed.map(|(_, drop)| drop.clone()).collect()
    }

    /// As game code frees a node. The roster lists it until the next [`sweep`](Self::sweep).
    pub fn free_drop(&self, drop: &Inventory) {
        self.drops.borrow_mut().retain(|_, other| other != drop);
        self.peer.free(&node(drop).name);
        self.has_removals.set(true);
    }

    /// What a spawner does while the game is not paused: frees empty drops, and unlists freed ones.
    pub fn sweep(&self) {
        let drops: Vec<_> = self.drops.borrow().values().cloned().collect();
        for drop in drops.iter().filter(|it| it.tree().is_empty()) {
            self.free_drop(drop);
        }
        let entries: Vec<_> = self.roster.tree().items().iter().map(|it| it.id).collect();
        for entry in entries {
            if !self.drops.borrow().contains_key(&entry) {
                self.roster.remove(entry).unwrap();
            }
        }
    }

    /// Frees the drops along with their level, so that they are still to be saved.
    pub(super) fn unload(&self) {
        for drop in self.drops.borrow().values() {
            self.peer.free(&node(drop).name);
        }
    }
}

impl Ground for Floor {
    fn find_drop(&self, entry: &Item) -> Option<(GroundPose, Inventory)> {
        Some((pose(0.0), self.drops.borrow().get(&entry.id)?.clone()))
    }

    fn take_removals(&self) -> bool {
        self.has_removals.take()
    }

    fn lay(
        &self,
        _: GroundPose,
        fill: &dyn Fn(&Inventory) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let lying = self.peer.add_ground();
        let laid = transaction(|| {
            fill(&lying)?;
            let free = self.roster.find_free_location(&KEY);
            let entry = (self.roster).add_at(stack(&KEY, 1), &free.ok_or(Refusal::NoRoom)?)?;
            self.drops.borrow_mut().insert(entry, lying.clone());
            Ok(())
        });
        laid.inspect_err(|_| self.peer.free(&node(&lying).name))
    }
}
