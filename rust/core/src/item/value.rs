//! The plain values that item data is made of. They mirror Godot's, type for type.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::DataError;
use crate::limits;

/// Declares [`Value`] and [`Kind`] from one list, so that they cannot drift apart.
macro_rules! plain_values {
    ($($name:ident($($part:ty),+),)+) => {
        /// One plain value. The variants' names are part of the save format.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[allow(missing_docs, reason = "each is the Godot type of that name")]
        pub enum Value {
            Null,
            $($name($($part),+),)+
            TypedArray(Kind, Elements),
            TypedDictionary(Option<Kind>, Option<Kind>, Entries),
        }

        /// The type that a typed array or dictionary demands.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[allow(missing_docs, reason = "each is the Godot type of that name")]
        pub enum Kind {
            $($name,)+
        }

        impl Value {
            /// Its type; `None` for null.
            pub fn kind(&self) -> Option<Kind> {
                match self {
                    Self::Null => None,
                    $(Self::$name(..) => Some(Kind::$name),)+
                    Self::TypedArray(..) => Some(Kind::Array),
                    Self::TypedDictionary(..) => Some(Kind::Dictionary),
                }
            }
        }
    };
}

plain_values! {
    Bool(bool),
    Int(i64),
    Float(f64),
    String(String),
    StringName(String),
    NodePath(String),
    Vector2(f32, f32),
    Vector2i(i32, i32),
    Vector3(f32, f32, f32),
    Vector3i(i32, i32, i32),
    Vector4(f32, f32, f32, f32),
    Vector4i(i32, i32, i32, i32),
    Rect2(f32, f32, f32, f32),
    Rect2i(i32, i32, i32, i32),
    Plane(f32, f32, f32, f32),
    Quaternion(f32, f32, f32, f32),
    Color(f32, f32, f32, f32),
    Aabb([f32; 3], [f32; 3]),
    Transform2D([f32; 2], [f32; 2], [f32; 2]),
    Basis([f32; 3], [f32; 3], [f32; 3]),
    Transform3D([f32; 3], [f32; 3], [f32; 3], [f32; 3]),
    Projection([f32; 4], [f32; 4], [f32; 4], [f32; 4]),
    Array(Elements),
    Dictionary(Entries),
    PackedByteArray(Vec<u8>),
    PackedInt32Array(Vec<i32>),
    PackedInt64Array(Vec<i64>),
    PackedFloat32Array(Vec<f32>),
    PackedFloat64Array(Vec<f64>),
    PackedStringArray(Vec<String>),
    PackedVector2Array(Vec<[f32; 2]>),
    PackedVector3Array(Vec<[f32; 3]>),
    PackedVector4Array(Vec<[f32; 4]>),
    PackedColorArray(Vec<[f32; 4]>),
}

impl Value {
    /// Its parts, if it is made of floats.
    pub(super) fn floats(&self) -> Option<Vec<f64>> {
        let singles: &[f32] = match *self {
            Self::Float(number) => return Some(vec![number]),
            Self::PackedFloat64Array(ref numbers) => return Some(numbers.clone()),
            Self::Vector2(x, y) => &[x, y],
            Self::Vector3(x, y, z) => &[x, y, z],
            Self::Vector4(x, y, z, w)
            | Self::Rect2(x, y, z, w)
            | Self::Plane(x, y, z, w)
            | Self::Quaternion(x, y, z, w)
            | Self::Color(x, y, z, w) => &[x, y, z, w],
            Self::Aabb(position, size) => &[position, size].concat(),
            Self::Transform2D(x, y, origin) => &[x, y, origin].concat(),
            Self::Basis(x, y, z) => &[x, y, z].concat(),
            Self::Transform3D(x, y, z, origin) => &[x, y, z, origin].concat(),
            Self::Projection(x, y, z, w) => &[x, y, z, w].concat(),
            Self::PackedFloat32Array(ref numbers) => numbers,
            Self::PackedVector2Array(ref list) => list.as_flattened(),
            Self::PackedVector3Array(ref list) => list.as_flattened(),
            Self::PackedVector4Array(ref list) | Self::PackedColorArray(ref list) => {
                list.as_flattened()
            }
            _ => return None,
        };
        Some(singles.iter().copied().map(f64::from).collect())
    }
}

/// The values of an array.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Elements(pub Vec<Value>);

/// The keys and values of a dictionary, in their order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entries(pub Vec<(Value, Value)>);

impl Serialize for Entries {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de> Deserialize<'de> for Elements {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        one_level_down(|| deserializer.deserialize_seq(Self::default()))
    }
}

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        one_level_down(|| deserializer.deserialize_map(Self::default()))
    }
}

impl<'de> Visitor<'de> for Elements {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of plain values")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self, A::Error> {
        gather(|| list.next_element()).map(Self)
    }
}

impl<'de> Visitor<'de> for Entries {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map of plain values")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self, A::Error> {
        gather(|| map.next_entry()).map(Self)
    }
}

// The limits hold while reading, before hostile input can exhaust the stack or the memory.
thread_local! {
    static LEVEL: Cell<usize> = const { Cell::new(0) };
    static VALUES_READ: Cell<usize> = const { Cell::new(0) };
}

fn one_level_down<T, E: de::Error>(read: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    let level = LEVEL.get();
    match level {
        0 => VALUES_READ.set(0),
        limits::DATA_LEVELS => return Err(E::custom(DataError::TooDeep)),
        _ => {}
    }
    LEVEL.set(level + 1);
    let result = read();
    LEVEL.set(level);
    result
}

fn gather<T, E: de::Error>(mut next: impl FnMut() -> Result<Option<T>, E>) -> Result<Vec<T>, E> {
    let mut gathered = Vec::new();
    while let Some(value) = next()? {
        // Every value takes at least a byte.
        if VALUES_READ.replace(VALUES_READ.get() + 1) == limits::DATA_BYTES {
            return Err(E::custom(DataError::TooLarge));
        }
        gathered.push(value);
    }
    Ok(gathered)
}
