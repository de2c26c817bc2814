//! A level's ground, without an engine.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use ns_backpack_core::*;

use super::{KEY, list, stack};

/// A roster, and the drops that its entries stand for.
pub struct Field {
    pub roster: Inventory,
    drops: RefCell<BTreeMap<ItemId, (GroundPose, Inventory)>>,
}

pub fn pose(x: f32) -> GroundPose {
    GroundPose::Transform2D([1.0, 0.0], [0.0, 1.0], [x, 0.0])
}

impl Field {
    pub fn new(most_drops: i64) -> Rc<Self> {
        Rc::new(Self {
            roster: Inventory::new(list(most_drops)),
            drops: RefCell::default(),
        })
    }

    pub fn keep(self: &Rc<Self>, saves: &Rc<Saves>, key: &str) -> Saver {
        let settings = SaverSettings::new(key);
        Saver::start_on_ground(saves, &self.roster, self.clone(), settings, Standalone).unwrap()
    }

    /// In the order of the roster.
    pub fn drops(&self) -> Vec<(GroundPose, Inventory)> {
        let tree = self.roster.tree();
        let entries = tree.items().into_iter();
        entries.filter_map(|it| self.find_drop(it)).collect()
    }

    /// The roster, for what waits in it, and every drop.
    pub fn inventories(&self) -> Vec<Inventory> {
        let drops = self.drops().into_iter().map(|(_, it)| it);
        drops.chain([self.roster.clone()]).collect()
    }
}

impl Ground for Field {
    fn find_drop(&self, entry: &Item) -> Option<(GroundPose, Inventory)> {
        self.drops.borrow().get(&entry.id).cloned()
    }

    fn lay(
        &self,
        pose: GroundPose,
        fill: &dyn Fn(&Inventory) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let lying = Inventory::new(Slots::SINGLE);
        lying.set_world_item(true);
        transaction(|| {
            fill(&lying)?;
            let free = self.roster.find_free_location(&KEY);
            let entry = (self.roster).add_at(stack(&KEY, 1), &free.ok_or(Refusal::NoRoom)?)?;
            self.drops.borrow_mut().insert(entry, (pose, lying.clone()));
            Ok(())
        })
    }
}
