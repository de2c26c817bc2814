//! Tells the core's [`Heaps`] where the world items of this peer are, and the engine what follows.

use std::cell::{Cell, RefCell};

use godot::classes::{
    BoxShape3D, Engine, PhysicsServer2D, PhysicsServer3D, RigidBody2D, RigidBody3D, Shape3D,
};
use godot::classes::{physics_server_2d, physics_server_3d};
use godot::prelude::*;
use ns_backpack_core::{HeapBody, HeapChange, HeapDepth, HeapKey, HeapMotion, Heaps};

use super::body::POSE_SECONDS;
use crate::pose::Pose;

const CELL_METERS: f32 = 0.5;
const CELL_PIXELS: f32 = 64.0;
/// In cells. A push by a script shows in a body's speed only after the step that it starts.
const MARGIN: f32 = 0.25;
/// A body is heard of before each step, and may gain speed in it.
const STEPS_AHEAD: f32 = 2.0;
/// In cells a second.
const STILL_SPEED: f32 = 0.05;

// Bodies of different spawners, and placed ones, meet in one physics world.
thread_local!(static HEAPS: RefCell<Heaps> = RefCell::default());

thread_local!(static LAST_STEP: Cell<u64> = const { Cell::new(0) });

enum RigidBody {
    In2D(Gd<RigidBody2D>),
    In3D(Gd<RigidBody3D>),
}

/// The 2D and 3D classes have the same methods, but no common base.
macro_rules! either_body {
    ($body:expr, $name:pat => $code:expr) => {
        match $body {
            RigidBody::In2D($name) => $code,
            RigidBody::In3D($name) => $code,
        }
    };
}

/// What stays the same while a body is in the tree with one item.
struct Measured {
    body: RigidBody,
    key: HeapKey,
    world: u64,
    /// In cells.
    radius: f32,
    is_placed: bool,
}

/// One world item's part in the heaps.
#[derive(Default)]
pub struct HeapMembership(RefCell<Option<Measured>>);

impl HeapMembership {
    /// For an item that is simulated here, once it has its shapes. It must leave with the tree.
    pub fn join(&self, node: &Gd<Node>, is_placed: bool) -> Option<()> {
        let (body, viewport) = (RigidBody::of(node.clone())?, node.get_viewport()?);
        let world = match body {
            RigidBody::In2D(_) => viewport.find_world_2d()?.instance_id(),
            RigidBody::In3D(_) => viewport.find_world_3d()?.instance_id(),
        };
        self.0.replace(Some(Measured {
            key: HeapKey {
                node: node.instance_id().to_i64().cast_unsigned(),
                body: either_body!(&body, it => it.get_rid()).to_u64(),
            },
            world: world.to_i64().cast_unsigned(),
            radius: body.radius() / body.cell(),
            body,
            is_placed,
        }));
        self.update(Pose::of(node)?)
    }

    pub fn leave(&self) {
        if let Some(Measured { body, key, .. }) = self.0.take() {
            change_heaps(&body, |heaps| heaps.remove(key));
        }
    }

    /// For each physics step in which it is awake, and each move by a script.
    pub fn update(&self, pose: Pose) -> Option<()> {
        self.update_for(pose, 0.0)
    }

    /// Prepares it for going unheard until its next pose is due. Tells whether it may.
    pub fn look_ahead(&self, pose: Pose) -> bool {
        let key = self.0.borrow().as_ref().map(|it| it.key);
        let may = || key.is_none_or(|key| HEAPS.with_borrow(|it| it.is_in_the_open(key)));
        if may() {
            self.update_for(pose, POSE_SECONDS as f32);
        }
        // It may just have come into a heap.
        may()
    }

    fn update_for(&self, pose: Pose, unheard_seconds: f32) -> Option<()> {
        let measured = self.0.borrow();
        let measured @ Measured { body, key, .. } = measured.as_ref()?;
        let (layer, mask) = body.layers();
        // A game that has given drops a layer of their own needs none of this.
        if layer & mask == 0 || !pose.is_finite() {
            return change_heaps(body, |heaps| heaps.remove(*key));
        }
        let speed = either_body!(body, it => it.get_linear_velocity().length()) / body.cell();
        let step = either_body!(body, it => it.get_physics_process_delta_time()) as f32;
        let motion = match either_body!(body, it => it.is_sleeping() || it.is_freeze_enabled()) {
            true => HeapMotion::Asleep,
            false if speed < STILL_SPEED => HeapMotion::Still,
            false => HeapMotion::Moving,
        };
        let state = HeapBody {
            world: measured.world,
            centre: (pose.origin() / body.cell()).to_array(),
            radius: measured.radius + MARGIN + speed * (step * STEPS_AHEAD + unheard_seconds),
            motion,
            is_placed: measured.is_placed,
        };
        change_heaps(body, |heaps| heaps.update(*key, state))
    }
}

/// Each spawner calls this in each physics step, and the first call counts.
pub fn end_step() {
    if HEAPS.with_borrow(Heaps::is_idle) {
        return;
    }
    let step = Engine::singleton().get_physics_frames();
    if LAST_STEP.replace(step) != step {
        // Each passes over the bodies of the other kind.
        let changes = HEAPS.with_borrow_mut(Heaps::end_step);
        apply_in_2d(changes.clone());
        apply_in_3d(changes);
    }
}

/// All that it changes is in the same world as `body`.
fn change_heaps(
    body: &RigidBody,
    change: impl FnOnce(&mut Heaps) -> Vec<HeapChange>,
) -> Option<()> {
    let changes = HEAPS.try_with(|it| change(&mut it.borrow_mut())).ok()?;
    match body {
        _ if changes.is_empty() => {}
        RigidBody::In2D(_) => apply_in_2d(changes),
        RigidBody::In3D(_) => apply_in_3d(changes),
    }
    Some(())
}

macro_rules! apply_changes {
    ($name:ident: $server:ident, $body:ident, $mode:ty) => {
        /// A node's own `collision_layer`, `collision_mask` and `freeze` stay as the game has set them.
        fn $name(changes: Vec<HeapChange>) {
            let mut server = $server::singleton();
            let rid = |key: HeapKey| Rid::new(key.body);
            let node = |key: HeapKey| {
                let id = InstanceId::try_from_i64(key.node.cast_signed())?;
                Gd::<$body>::try_from_instance_id(id).ok()
            };
            let set_depth = |key, depth| {
                let (mut server, mut body) = ($server::singleton(), node(key)?);
                let (layer, mask) = match depth {
                    HeapDepth::OnTop => (body.get_collision_layer(), body.get_collision_mask()),
                    HeapDepth::Covered => (0, body.get_collision_mask()),
                    HeapDepth::Resting => (0, 0),
                };
                // The broad phase keeps a body's pairs, whatever its layers become, until it enters anew.
                let space = server.body_get_space(rid(key));
                server.body_set_space(rid(key), Rid::Invalid);
                server.body_set_collision_layer(rid(key), layer);
                server.body_set_collision_mask(rid(key), mask);
                server.body_set_space(rid(key), space);
                body.set_sleeping(depth == HeapDepth::Resting);
                Some(())
            };
            let set_held = |key, is_held, is_asleep| {
                let mut body = node(key).filter(|it| !it.is_freeze_enabled())?;
                let mode = match is_held {
                    true => <$mode>::STATIC,
                    false if body.is_lock_rotation_enabled() => <$mode>::RIGID_LINEAR,
                    false => <$mode>::RIGID,
                };
                $server::singleton().body_set_mode(rid(key), mode);
                body.set_sleeping(is_asleep);
                Some(())
            };
            for change in changes {
                match change {
                    HeapChange::Link(a, b) => server.body_add_collision_exception(rid(a), rid(b)),
                    HeapChange::Unlink(a, b) => {
                        server.body_remove_collision_exception(rid(a), rid(b))
                    }
                    HeapChange::Depth(key, depth) => drop(set_depth(key, depth)),
                    HeapChange::Hold(key) => drop(set_held(key, true, true)),
                    HeapChange::Release { key, is_asleep } => drop(set_held(key, false, is_asleep)),
                }
            }
        }
    };
}

apply_changes!(apply_in_2d: PhysicsServer2D, RigidBody2D, physics_server_2d::BodyMode);
apply_changes!(apply_in_3d: PhysicsServer3D, RigidBody3D, physics_server_3d::BodyMode);

impl RigidBody {
    fn of(node: Gd<Node>) -> Option<Self> {
        match node.try_cast() {
            Ok(body) => Some(Self::In3D(body)),
            Err(node) => node.try_cast().ok().map(Self::In2D),
        }
    }

    fn cell(&self) -> f32 {
        match self {
            Self::In2D(_) => CELL_PIXELS,
            Self::In3D(_) => CELL_METERS,
        }
    }

    fn layers(&self) -> (u32, u32) {
        either_body!(self, it => (it.get_collision_layer(), it.get_collision_mask()))
    }

    /// How far its shapes reach from its origin, however it turns.
    fn radius(&self) -> f32 {
        let owners = either_body!(self, it => it.clone().get_shape_owners());
        let shapes = owners.as_slice().iter().flat_map(|&owner| {
            let owner = owner.cast_unsigned();
            let count = either_body!(self, it => it.shape_owner_get_shape_count(owner));
            (0..count).filter_map(move |index| self.radius_of_shape(owner, index))
        });
        shapes.fold(0.0, f32::max)
    }

    fn radius_of_shape(&self, owner: u32, index: i32) -> Option<f32> {
        Some(match self {
            Self::In2D(body) => {
                let bounds = body.shape_owner_get_shape(owner, index)?.get_rect();
                let bounds = body.shape_owner_get_transform(owner) * bounds;
                (bounds.center().abs() + bounds.size.abs() / 2.0).length()
            }
            Self::In3D(body) => {
                let bounds = bounds_of(body.shape_owner_get_shape(owner, index)?)?;
                let bounds = body.shape_owner_get_transform(owner) * bounds;
                (bounds.center().abs() + bounds.size.abs() / 2.0).length()
            }
        })
    }
}

/// A 3D shape tells its bounds only through a mesh, which is not worth making for the usual box.
fn bounds_of(shape: Gd<Shape3D>) -> Option<Aabb> {
    match shape.try_cast::<BoxShape3D>() {
        Ok(cuboid) => Some(Aabb::new(cuboid.get_size() / -2.0, cuboid.get_size())),
        Err(other) => Some(other.get_debug_mesh()?.get_aabb()),
    }
}
