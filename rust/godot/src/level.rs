//! Which level and physics world a node is in, on a server that has several.

use godot::classes::Viewport;
use godot::prelude::*;
use ns_backpack_core::{Distance, Whereabouts};

use crate::engine::{self, ancestry};
use crate::pose::Pose;

/// The group that makes a node a level.
const LEVELS: &str = "ns_level";
/// The root window's 2D and 3D worlds count as one, so that a 3D player has a stash in a 2D menu.
const MAIN_WORLD: u64 = 0;

/// A node that is in the tree, with the level that the game has named for it, if any.
pub struct Site {
    pub node: Gd<Node>,
    pub named_level: Option<Gd<Node>>,
}

impl Site {
    pub fn of(node: Gd<Node>) -> Self {
        Self {
            node,
            named_level: None,
        }
    }

    pub fn level(&self) -> Option<Gd<Node>> {
        let group = StringName::from(LEVELS);
        // Most games have no levels, and are spared the walk.
        let has_levels = (self.node.get_tree_or_null()).is_none_or(|it| it.has_group(&group));
        let mut around = ancestry(self.named_level.as_ref().unwrap_or(&self.node));
        let found = has_levels.then(|| around.find(|node| node.is_in_group(&group)));
        found.flatten().or_else(|| self.named_level.clone())
    }

    /// The named level, if the node is outside it. The node's place in the tree then tells nothing.
    pub fn outer_level(&self) -> Option<&Gd<Node>> {
        (self.named_level.as_ref()).filter(|level| ancestry(&self.node).all(|it| it != **level))
    }

    /// From a body to the target's nearest ancestor of the same kind, 2D or 3D.
    pub fn distance_to(&self, target: &Self) -> Distance {
        let from = Pose::near(&self.node);
        let to = from.and_then(|from| from.nearest_of_kind(&target.node));
        if !self.shares_level(target, to) {
            return Distance::Gone;
        }
        from.zip(to)
            .map_or(Distance::Irrelevant, |(from, to)| from.distance_to(to))
    }

    /// `kind` tells whether the 2D or the 3D worlds are compared, or neither.
    pub fn shares_level(&self, other: &Self, kind: Option<Pose>) -> bool {
        (self.surroundings(kind)).shares_level(&other.surroundings(kind))
    }

    /// A 2D or 3D node beyond its viewport is in another world, and so gives it no position.
    pub fn whereabouts(&self) -> Whereabouts {
        let viewport = self.node.get_viewport().map(Gd::upcast::<Node>);
        let mut inside = ancestry(&self.node).take_while(|it| Some(it) != viewport.as_ref());
        let pose = inside.find_map(|node| Pose::of(&node));
        Whereabouts {
            position: pose.map(Pose::position),
            ..self.surroundings(pose)
        }
    }

    /// Its level, and its physics world of the same kind as `kind`, with no position.
    pub fn surroundings(&self, kind: Option<Pose>) -> Whereabouts {
        Whereabouts {
            level: self.level().map(|it| number_of(it.instance_id())),
            world: kind.and_then(|kind| self.world(kind)),
            position: None,
        }
    }

    fn world(&self, kind: Pose) -> Option<u64> {
        if self.outer_level().is_some() {
            return None;
        }
        let world_of = |viewport: Gd<Viewport>| match kind {
            Pose::In2D(_) => viewport.find_world_2d().map(|it| it.instance_id()),
            Pose::In3D(_) => viewport.find_world_3d().map(|it| it.instance_id()),
        };
        let viewport = self.node.get_viewport()?;
        if viewport.get_parent().is_none() {
            return Some(MAIN_WORLD);
        }
        let world = world_of(viewport)?;
        let is_main = world_of(engine::root()?.get_viewport()?) == Some(world);
        Some(if is_main {
            MAIN_WORLD
        } else {
            number_of(world)
        })
    }
}

fn number_of(id: InstanceId) -> u64 {
    id.to_i64().cast_unsigned()
}
