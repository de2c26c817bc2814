//! Items and containers in a 2D or 3D level.

mod looks;
mod loot_container;
mod pose;
pub mod roster;
mod spawner;
mod world_item;

use godot::prelude::*;
use ns_backpack_core::Inventory;

pub use self::pose::Pose;
pub use self::spawner::NsWorldItemSpawner;

/// The inventory of a world item or a loot container.
pub fn core_of(node: &Gd<Node>) -> Option<Inventory> {
    world_item::core_of(node).or_else(|| loot_container::core_of(node))
}
