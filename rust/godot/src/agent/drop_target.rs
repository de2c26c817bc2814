//! The nodes that take an agent's drops.

use godot::prelude::*;
use ns_backpack_core::{Inventory, Refusal};

use crate::engine::ancestry;
use crate::level::Site;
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

/// How far a target is from a player. The fields are compared in their order, and the least wins.
#[derive(PartialEq, PartialOrd)]
struct Remoteness {
    is_outside_level: bool,
    /// Up from the player to an ancestor of the target.
    steps_in_tree: usize,
    /// From the drop to the origin of the target's level.
    gap_in_space: f32,
}

impl DropTarget {
    /// Makes a node of [`DROP_TARGETS`] take drops, for as long as the result lives.
    pub fn register(node: &Gd<Node>, spawn: SpawnFn) -> SidecarEntry<SpawnFn> {
        SPAWN_FNS.attach(node.instance_id(), spawn)
    }

    /// Where a target puts its world items.
    pub fn site_of(target: &Gd<Node>) -> Site {
        let parent = target.get("spawn_parent").try_to::<Gd<Node>>().ok();
        Site::of((parent.filter(|it| it.is_inside_tree())).unwrap_or_else(|| target.clone()))
    }

    /// The one for a drop at `pose`, of those in the player's level and physics world.
    pub(super) fn nearest_to(player: &Site, pose: Pose) -> Option<Self> {
        let body = &player.node;
        let all = body.get_tree_or_null()?.get_nodes_in_group(DROP_TARGETS);
        let level = player.level();
        let ancestors: Vec<_> = ancestry(player.outer_level().unwrap_or(body)).collect();
        let measure = |target: Gd<Node>| {
            let site = Self::site_of(&target);
            if target.get_multiplayer() != body.get_multiplayer()
                || !player.shares_level(&site, Some(pose))
            {
                return None;
            }
            let origin = pose.nearest_of_kind(&site.level().unwrap_or_else(|| site.node.clone()));
            let origin = origin.or_else(|| pose.nearest_of_kind(&site.node));
            let remoteness = Remoteness {
                is_outside_level: level.is_some() && site.level() != level,
                steps_in_tree: ancestors.iter().position(|it| it.is_ancestor_of(&target))?,
                gap_in_space: pose.gap_to(origin),
            };
            Some((remoteness, target))
        };
        let (_, node) = (all.iter_shared().filter_map(measure))
            .reduce(|best, next| if next.0 < best.0 { next } else { best })?;
        let spawn = SPAWN_FNS.with(&node, |spawn| *spawn)?;
        Some(Self { node, spawn })
    }

    pub(super) fn spawn(self, pose: Pose, fill: FillFn) -> Result<(), Refusal> {
        (self.spawn)(self.node, pose, fill)
    }
}
