//! The nodes that take an agent's drops.

use godot::prelude::*;
use ns_backpack_core::{Inventory, Refusal};

use crate::pose::Pose;
use crate::sidecar::{Sidecar, SidecarEntry};

/// The group that a drop target is in while it is in the tree.
pub const DROP_TARGETS: &str = "_ns_world_item_spawners";

/// Puts the dropped item into the inventory of a new world item.
pub type FillFn<'a> = &'a dyn Fn(&Inventory) -> Result<(), Refusal>;

/// Has a node make a world item at a pose.
pub type SpawnFn = fn(Gd<Node>, Pose, FillFn) -> Result<(), Refusal>;

static SPAWN_FNS: Sidecar<SpawnFn> = Sidecar::new();

pub struct DropTarget {
    node: Gd<Node>,
    spawn: SpawnFn,
}

impl DropTarget {
    /// Makes a node of [`DROP_TARGETS`] take drops, for as long as the result lives.
    pub fn register(node: &Gd<Node>, spawn: SpawnFn) -> SidecarEntry<SpawnFn> {
        SPAWN_FNS.attach(node.instance_id(), spawn)
    }

    /// The one that shares the deepest ancestor with `body`.
    pub(super) fn nearest_to(body: &Gd<Node>) -> Option<Self> {
        let all = body.get_tree_or_null()?.get_nodes_in_group(DROP_TARGETS);
        let in_same_game = |target: &Gd<Node>| target.get_multiplayer() == body.get_multiplayer();
        let mut ancestors = std::iter::successors(Some(body.clone()), |node| node.get_parent());
        let node = ancestors.find_map(|ancestor| {
            let mut targets = all.iter_shared().filter(in_same_game);
            targets.find(|target| ancestor.is_ancestor_of(target))
        })?;
        let spawn = SPAWN_FNS.with(&node, |spawn| *spawn)?;
        Some(Self { node, spawn })
    }

    pub(super) fn spawn(self, pose: Pose, fill: FillFn) -> Result<(), Refusal> {
        (self.spawn)(self.node, pose, fill)
    }
}
