//! A world item's physics body, which the server simulates and clients follow.

use std::mem::discriminant;

use godot::prelude::*;

use crate::convert::NodeRef;
use crate::pose::Pose;

/// Between two looks at where an item has rolled. Clients interpolate for as long.
pub const POSE_SECONDS: f64 = 0.1;

#[derive(Clone, Copy)]
pub struct SyncedBody {
    pub node: NodeRef,
    /// The pose that was last sent or received.
    pub pose: Pose,
    /// It is frozen only because it follows a server.
    is_frozen_for_sync: bool,
}

impl SyncedBody {
    pub fn new(node: &Gd<Node>, pose: Pose) -> Self {
        Self {
            node: NodeRef::new(Some(node)),
            pose,
            is_frozen_for_sync: false,
        }
    }

    /// Freezes it unless it is this peer's own. One that the game froze stays so.
    pub fn simulate(&mut self, is_own: bool) {
        let Some(mut node) = self.node.get() else {
            return;
        };
        if self.is_frozen_for_sync == is_own && (is_own || !node.get("freeze").booleanize()) {
            self.is_frozen_for_sync = !is_own;
            node.set("freeze", &self.is_frozen_for_sync.to_variant());
        }
    }

    /// On the server, takes `pose` as the one to send if anybody could see the difference.
    pub fn has_moved_to(&mut self, pose: Pose) -> bool {
        let has_moved = pose.is_finite() && !pose.is_close_to(self.pose);
        if has_moved {
            self.pose = pose;
        }
        has_moved
    }

    /// On a client, moves `property` to a pose that the server has sent.
    pub fn interpolate(&mut self, property: &str, pose: Pose, seconds: f64) {
        if discriminant(&pose) != discriminant(&self.pose) {
            return;
        }
        self.pose = pose;
        let Some(mut node) = self.node.get().filter(|node| node.is_inside_tree()) else {
            return;
        };
        if seconds == 0.0 {
            node.set(property, &pose.to_variant());
        } else if let Some(mut tween) = node.create_tween() {
            tween.tween_property(&node, property, &pose.to_variant(), seconds);
        }
    }
}
