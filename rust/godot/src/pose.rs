//! Where something is, in either kind of world.

use std::mem::discriminant;

use godot::prelude::*;
use ns_backpack_core::{Distance, Position};

use crate::engine::ancestry;

/// Where a 3D body drops things: a step ahead, and clear of the ground.
const DROP_OFFSET: Vector3 = Vector3::new(0.0, 0.6, -0.9);

/// A transform, which is global unless a call says otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pose {
    In2D(Transform2D),
    In3D(Transform3D),
}

impl Pose {
    /// Reads a position or a transform. It must be finite, or the physics engine would choke on it.
    pub fn from_variant(value: &Variant) -> Option<Self> {
        let pose = match value.get_type() {
            VariantType::VECTOR2 => {
                Self::In2D(Transform2D::IDENTITY.translated(value.try_to().ok()?))
            }
            VariantType::VECTOR3 => {
                Self::In3D(Transform3D::IDENTITY.translated(value.try_to().ok()?))
            }
            VariantType::TRANSFORM2D => Self::In2D(value.try_to().ok()?),
            _ => Self::In3D(value.try_to().ok()?),
        };
        Some(pose).filter(|pose| pose.is_finite())
    }

    /// From the axes, and then the origin.
    pub fn from_axes_2d(columns: [[f32; 2]; 3]) -> Self {
        let [x, y, origin] = columns.map(Vector2::from_array);
        Self::In2D(Transform2D::from_cols(x, y, origin))
    }

    /// From the axes, and then the origin.
    pub fn from_axes_3d(columns: [[f32; 3]; 4]) -> Self {
        let [x, y, z, origin] = columns.map(Vector3::from_array);
        Self::In3D(Transform3D::from_cols(x, y, z, origin))
    }

    pub fn to_variant(self) -> Variant {
        match self {
            Self::In2D(transform) => transform.to_variant(),
            Self::In3D(transform) => transform.to_variant(),
        }
    }

    pub fn is_finite(self) -> bool {
        match self {
            Self::In2D(transform) => transform.is_finite(),
            Self::In3D(transform) => transform.is_finite(),
        }
    }

    /// The pose of a 2D or 3D node that is in the tree.
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        if !node.is_inside_tree() {
            return None;
        }
        match node.clone().try_cast::<Node3D>() {
            Ok(node) => Some(Self::In3D(node.get_global_transform())),
            Err(node) => Some(Self::In2D(
                node.try_cast::<Node2D>().ok()?.get_global_transform(),
            )),
        }
    }

    /// A 2D or 3D node's pose in its parent.
    pub fn local(node: &Gd<Node>) -> Option<Self> {
        Self::from_variant(&node.get("transform"))
    }

    /// The pose of a node, or of its nearest ancestor that has one.
    pub fn near(node: &Gd<Node>) -> Option<Self> {
        Self::around(node).next()
    }

    fn around(node: &Gd<Node>) -> impl Iterator<Item = Self> {
        ancestry(node).filter_map(|node| Self::of(&node))
    }

    /// The pose of a node or of its nearest ancestor that is, like this one, in 2D or in 3D.
    pub fn nearest_of_kind(self, node: &Gd<Node>) -> Option<Self> {
        Self::around(node).find(|other| self.is_same_kind(*other))
    }

    pub fn is_same_kind(self, other: Self) -> bool {
        discriminant(&self) == discriminant(&other)
    }

    /// In 2D, its `z` is 0.
    pub fn origin(self) -> Vector3 {
        match self {
            Self::In2D(Transform2D { origin, .. }) => Vector3::new(origin.x, origin.y, 0.0),
            Self::In3D(transform) => transform.origin,
        }
    }

    pub fn position(self) -> Position {
        match self {
            Self::In2D(transform) => Position::Pixels(transform.origin.to_array()),
            Self::In3D(transform) => Position::Meters(transform.origin.to_array()),
        }
    }

    /// To a pose of the same kind, or else to the world's origin.
    pub fn gap_to(self, other: Option<Self>) -> f32 {
        (self.origin()).distance_to(other.map_or(Vector3::ZERO, Self::origin))
    }

    /// To a pose of the same kind.
    pub fn distance_to(self, other: Self) -> Distance {
        let gap = self.gap_to(Some(other)).into();
        match self {
            Self::In2D(_) => Distance::Pixels(gap),
            Self::In3D(_) => Distance::Meters(gap),
        }
    }

    /// Where a body at this pose drops things.
    pub fn in_front(self) -> Self {
        match self {
            Self::In2D(body) => Self::In2D(Transform2D::IDENTITY.translated(body.origin)),
            Self::In3D(body) => {
                let turned = body.basis * DROP_OFFSET;
                let offset = turned.normalized_or_zero() * DROP_OFFSET.length();
                Self::In3D(Transform3D::IDENTITY.translated(body.origin + offset))
            }
        }
    }

    /// Whether nobody could see the difference.
    pub fn is_close_to(self, other: Self) -> bool {
        match (self, other) {
            (Self::In2D(a), Self::In2D(b)) => {
                a.origin.distance_to(b.origin) < 0.25 && a.a.distance_to(b.a) < 0.01
            }
            (Self::In3D(a), Self::In3D(b)) => {
                let mut axes = a.basis.rows.into_iter().zip(b.basis.rows);
                a.origin.distance_to(b.origin) < 0.005 && axes.all(|(a, b)| a.distance_to(b) < 0.01)
            }
            _ => false,
        }
    }

    /// This pose as the `transform` of a child of `parent`. A physics body must have its place before
    /// it enters the tree, or it would push whatever is at the origin.
    pub fn under(self, parent: &Gd<Node>) -> Self {
        match (Self::of(parent), self) {
            (Some(Self::In2D(parent)), Self::In2D(own)) => {
                Self::In2D(parent.affine_inverse() * own)
            }
            (Some(Self::In3D(parent)), Self::In3D(own)) => {
                Self::In3D(parent.affine_inverse() * own)
            }
            _ => self,
        }
    }
}
