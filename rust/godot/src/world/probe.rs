//! A hidden child that hears when a world item moves, so that one at rest costs no time.
//!
//! The item's own node is not told when physics moves it.

use std::rc::{Rc, Weak};

use godot::classes::node::InternalMode;
use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::prelude::*;

use super::pose_sync::PoseSync;
use crate::pose::Pose;
use crate::threads::{ThreadBound, ThreadPin};

/// Hears from a probe. It must not run game code.
pub trait ProbeListener {
    /// Before each physics step in which the item is awake, and after a script has moved it.
    fn on_moved(&self, pose: Pose);
}

struct ProbeState {
    listener: Weak<dyn ProbeListener>,
    pose_sync: Option<Rc<PoseSync>>,
}

/// For a spawned item. Gives the probe.
pub fn attach(item: &mut Gd<Node>, pin: &ThreadPin, listener: Weak<dyn ProbeListener>) -> Gd<Node> {
    add(item, listener, |_| (pin.clone(), None)).0
}

/// A probe that is off costs nothing. One that is turned on gives its pose, since the engine tells
/// of a move only if the last one has been read.
pub fn set_on(mut probe: Gd<Node>, is_on: bool) -> Option<Pose> {
    probe.call("set_notify_transform", &[is_on.to_variant()]);
    is_on.then(|| Pose::of(&probe))?
}

/// For a placed item, whose pose replicates under the probe's path for as long as that lasts.
pub fn attach_with_sync(
    item: &mut Gd<Node>,
    listener: Weak<dyn ProbeListener>,
) -> Option<Rc<PoseSync>> {
    let (body, pose) = (item.clone(), Pose::local(item)?);
    add(item, listener, |probe| {
        let pose_sync = PoseSync::new(probe, &body, pose);
        (pose_sync.thread_pin(), Some(pose_sync))
    })
    .1
}

fn add(
    item: &mut Gd<Node>,
    listener: Weak<dyn ProbeListener>,
    make_sync: impl FnOnce(Gd<Node>) -> (ThreadPin, Option<Rc<PoseSync>>),
) -> (Gd<Node>, Option<Rc<PoseSync>>) {
    let mut made = None;
    let make_state = |mut probe: Gd<Node>| {
        probe.set_name("NsWorldItemProbe");
        let (pin, pose_sync) = make_sync(probe);
        made.clone_from(&pose_sync);
        let state = ProbeState {
            listener,
            pose_sync,
        };
        ThreadBound::new(&pin, state)
    };
    let probe = match item.is_class("Node2D") {
        true => NsWorldItemProbe2D::start(make_state),
        false => NsWorldItemProbe3D::start(make_state),
    };
    (item.add_child_ex(&probe).internal(InternalMode::BACK)).done();
    (probe, made)
}

macro_rules! probe {
    ($class:ident: $base:ident, $interface:ident, $notification:ident, $pose:path) => {
        /// Internal: hears when a world item moves.
        #[derive(GodotClass)]
        #[class(init, internal, base = $base)]
        struct $class {
            state: Option<ThreadBound<ProbeState>>,
            base: Base<$base>,
        }

        #[godot_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: $notification) {
                let is_allowed =
                    |it: &&ThreadBound<ProbeState>| it.thread_pin().allows_this_thread();
                let Some(state) = self.state.as_ref().filter(is_allowed) else {
                    return;
                };
                let pose_sync = state.pose_sync.as_ref();
                match what {
                    $notification::ENTER_TREE | $notification::PATH_RENAMED => {
                        pose_sync.inspect(|it| it.update_membership(self.base().is_inside_tree()));
                    }
                    $notification::EXIT_TREE => {
                        pose_sync.inspect(|it| it.update_membership(false));
                    }
                    $notification::TRANSFORM_CHANGED if self.base().is_inside_tree() => {
                        // The engine tells of a move only if the last one has been read.
                        let pose = $pose(self.base().get_global_transform());
                        state.listener.upgrade().inspect(|it| it.on_moved(pose));
                        pose_sync.inspect(|it| it.publish_soon());
                    }
                    _ => {}
                }
            }
        }

        impl $class {
            fn start(make_state: impl FnOnce(Gd<Node>) -> ThreadBound<ProbeState>) -> Gd<Node> {
                let mut probe = Self::new_alloc();
                probe.set_notify_transform(true);
                let state = make_state(probe.clone().upcast());
                probe.bind_mut().state = Some(state);
                probe.upcast()
            }
        }
    };
}

probe!(NsWorldItemProbe3D: Node3D, INode3D, Node3DNotification, Pose::In3D);
probe!(NsWorldItemProbe2D: Node2D, INode2D, CanvasItemNotification, Pose::In2D);
