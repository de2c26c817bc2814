//! Items and containers in a 2D or 3D level.

mod backlog;
mod body;
mod crowd;
mod filling;
mod heap;
mod item_view;
mod loot_container;
mod packed_pose;
pub mod pose_list;
mod pose_sync;
mod probe;
mod removals;
mod saved;
mod spawned_items;
mod spawner;
mod upkeep;
mod visuals;
mod world_item;

use godot::prelude::*;
use ns_backpack_core::Host;

pub use self::spawner::NsWorldItemSpawner;
pub use self::world_item::restock;
use crate::agent::DROP_TARGETS;
use crate::convert::NodeRef;
use crate::inventory::NodeHost;

/// The group of all world items.
const ITEMS: &str = "_ns_world_items";

/// Tells the world that this peer has joined or left a game, which decides who owns its items.
pub fn update_role(root: &Gd<Node>) {
    let Some(tree) = root.get_tree_or_null() else {
        return;
    };
    for node in tree.get_nodes_in_group(ITEMS).iter_shared() {
        if let Some(host) = world_item::core_of(&node).as_ref().and_then(NodeHost::of) {
            host.unsynced();
        }
    }
    let spawners = tree.get_nodes_in_group(DROP_TARGETS);
    // An item's script may free the next spawner.
    let spawners: Vec<_> = spawners
        .iter_shared()
        .map(|it| NodeRef::new(Some(&it)))
        .collect();
    let spawners = spawners
        .into_iter()
        .filter_map(|it| it.get()?.try_cast().ok());
    spawners.for_each(NsWorldItemSpawner::update_role);
}
