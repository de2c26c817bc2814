//! A world item's physics body, which the server simulates and clients follow.

use std::time::Duration;

use godot::classes::Tween;
use godot::prelude::*;

use crate::convert::NodeRef;
use crate::engine;
use crate::pose::Pose;

/// Between two looks at where an item has rolled.
pub const POSE_SECONDS: f64 = 0.1;
/// After a longer wait for a pose, the item has probably been lying still.
const LONGEST_GLIDE: f64 = 1.0;

#[derive(Clone, Copy)]
pub struct SyncedBody {
    pub node: NodeRef,
    /// The pose that was last sent or received.
    pub pose: Pose,
    /// It is frozen only because it follows a server.
    is_frozen_for_sync: bool,
    /// On a client, when the last pose came.
    received: Option<Duration>,
    /// The tween that takes it there.
    glide: Option<InstanceId>,
}

impl SyncedBody {
    pub fn new(node: &Gd<Node>, pose: Pose) -> Self {
        Self {
            node: NodeRef::new(Some(node)),
            pose,
            is_frozen_for_sync: false,
            received: None,
            glide: None,
        }
    }

    /// Freezes it unless it is this peer's own. One that the game froze stays so.
    pub fn simulate(&mut self, is_own: bool) {
        if is_own {
            self.stop_gliding();
        }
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

    /// On a client, sets `property` to a pose that the server has sent.
    pub fn jump(&mut self, property: &str, pose: Pose) {
        if let Some(mut node) = self.receive(pose) {
            node.set(property, &pose.to_variant());
        }
    }

    /// As [`jump`](Self::jump), in the time that this pose took to follow the last. A busy server
    /// sends fewer, and the item should still be moving when the next one comes.
    pub fn interpolate(&mut self, property: &str, pose: Pose) {
        let now = engine::now();
        let gap = (self.received.replace(now)).map(|then| (now - then).as_secs_f64());
        let gap = gap.filter(|gap| (POSE_SECONDS..=LONGEST_GLIDE).contains(gap));
        let Some(mut node) = self.receive(pose) else {
            return;
        };
        // The tween of a disabled or paused node would stand still.
        if !node.can_process() {
            node.set(property, &pose.to_variant());
        } else if let Some(mut tween) = node.create_tween() {
            let seconds = gap.unwrap_or(POSE_SECONDS);
            tween.tween_property(&node, property, &pose.to_variant(), seconds);
            self.glide = Some(tween.instance_id());
        }
    }

    /// Gives the node that must go there.
    fn receive(&mut self, pose: Pose) -> Option<Gd<Node>> {
        self.pose = Some(pose).filter(|it| it.is_same_kind(self.pose))?;
        self.stop_gliding();
        self.node.get().filter(|node| node.is_inside_tree())
    }

    fn stop_gliding(&mut self) {
        if let Some(Ok(mut tween)) = self.glide.take().map(Gd::<Tween>::try_from_instance_id) {
            tween.kill();
        }
    }
}
