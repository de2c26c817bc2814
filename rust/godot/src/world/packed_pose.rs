//! A pose as it travels. Its position is exact, and its rotation is within a hundredth of a degree.
//!
//! | Pose | Bytes in 2D | In 3D |
//! |---|---|---|
//! | Not rotated | 8 | 12 |
//! | Rotated | 10 | 20 |
//! | Scaled, skewed or mirrored | 24 | 48 |

use std::f32::consts::PI;

use godot::prelude::*;
use ns_backpack_core::Value;

use crate::pose::Pose;

/// How far from a pure rotation the physics engine's rounding may take a body.
const TOLERANCE: f32 = 1e-3;

pub fn pack(pose: Pose) -> Value {
    match pose {
        Pose::In2D(Transform2D { a, b, origin }) => {
            if (a, b) == (Vector2::RIGHT, Vector2::DOWN) {
                Value::Vector2(origin.x, origin.y)
            } else if is_near(a.length(), 1.0) && is_near(a.distance_to(b.orthogonal()), 0.0) {
                to_bytes(&origin.to_array(), &[a.angle() / PI])
            } else {
                Value::Transform2D(a.to_array(), b.to_array(), origin.to_array())
            }
        }
        Pose::In3D(Transform3D { basis, origin }) => {
            let [x, y, z] = basis.to_cols();
            let are_units = [x, y, z].iter().all(|it| is_near(it.length(), 1.0));
            if basis == Basis::IDENTITY {
                Value::Vector3(origin.x, origin.y, origin.z)
            } else if are_units && is_near(x.dot(y), 0.0) && is_near(x.cross(y).distance_to(z), 0.0)
            {
                let Quaternion { x, y, z, w } = basis.orthonormalized().get_quaternion();
                to_bytes(&origin.to_array(), &[x, y, z, w])
            } else {
                Value::Transform3D(x.to_array(), y.to_array(), z.to_array(), origin.to_array())
            }
        }
    }
}

/// `None` for what no honest server sends.
pub fn unpack(value: &Value) -> Option<Pose> {
    let pose = match *value {
        Value::Vector2(x, y) => Pose::In2D(Transform2D::IDENTITY.translated(Vector2::new(x, y))),
        Value::Vector3(x, y, z) => {
            Pose::In3D(Transform3D::IDENTITY.translated(Vector3::new(x, y, z)))
        }
        Value::Transform2D(x, y, origin) => Pose::from_axes_2d([x, y, origin]),
        Value::Transform3D(x, y, z, origin) => Pose::from_axes_3d([x, y, z, origin]),
        Value::PackedByteArray(ref bytes) => unpack_2d(bytes).or_else(|| unpack_3d(bytes))?,
        _ => return None,
    };
    Some(pose).filter(|pose| pose.is_finite())
}

fn unpack_2d(bytes: &[u8]) -> Option<Pose> {
    let (origin, [half_turns]) = from_bytes(bytes)?;
    let origin = Vector2::from_array(origin);
    let transform = Transform2D::from_angle_origin(half_turns * PI, origin);
    Some(Pose::In2D(transform))
}

fn unpack_3d(bytes: &[u8]) -> Option<Pose> {
    let (origin, rotation) = from_bytes(bytes)?;
    let Vector4 { x, y, z, w } = Vector4::from_array(rotation).try_normalized()?;
    let basis = Basis::from_quaternion(Quaternion::new(x, y, z, w));
    let origin = Vector3::from_array(origin);
    Some(Pose::In3D(Transform3D::new(basis, origin)))
}

/// Each of `fractions` is from -1 to 1, and takes two bytes.
fn to_bytes(position: &[f32], fractions: &[f32]) -> Value {
    let shorten = |it: &f32| ((it * f32::from(i16::MAX)).round() as i16).to_le_bytes();
    let position = position.iter().flat_map(|it| it.to_le_bytes());
    Value::PackedByteArray(position.chain(fractions.iter().flat_map(shorten)).collect())
}

fn from_bytes<const P: usize, const F: usize>(bytes: &[u8]) -> Option<([f32; P], [f32; F])> {
    let (position, fractions) = bytes.split_at_checked(4 * P)?;
    let position = <[[u8; 4]; P]>::try_from(position.as_chunks().0).ok()?;
    let fractions = <[[u8; 2]; F]>::try_from(fractions.as_chunks().0).ok()?;
    let widen = |it| f32::from(i16::from_le_bytes(it)) / f32::from(i16::MAX);
    Some((position.map(f32::from_le_bytes), fractions.map(widen)))
}

fn is_near(a: f32, b: f32) -> bool {
    (a - b).abs() < TOLERANCE
}
