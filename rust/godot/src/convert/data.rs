//! Item data, type for type.

use godot::global::{str_to_var, type_string};
use godot::meta::PackedElement;
use godot::meta::inspect::ElementType;
use godot::prelude::*;
use ns_backpack_core::{Data, DataError, Elements, Entries, Kind, Value, limits};

use super::type_name;

const KINDS: [(Kind, VariantType); 34] = [
    (Kind::Bool, VariantType::BOOL),
    (Kind::Int, VariantType::INT),
    (Kind::Float, VariantType::FLOAT),
    (Kind::String, VariantType::STRING),
    (Kind::StringName, VariantType::STRING_NAME),
    (Kind::NodePath, VariantType::NODE_PATH),
    (Kind::Vector2, VariantType::VECTOR2),
    (Kind::Vector2i, VariantType::VECTOR2I),
    (Kind::Vector3, VariantType::VECTOR3),
    (Kind::Vector3i, VariantType::VECTOR3I),
    (Kind::Vector4, VariantType::VECTOR4),
    (Kind::Vector4i, VariantType::VECTOR4I),
    (Kind::Rect2, VariantType::RECT2),
    (Kind::Rect2i, VariantType::RECT2I),
    (Kind::Plane, VariantType::PLANE),
    (Kind::Quaternion, VariantType::QUATERNION),
    (Kind::Color, VariantType::COLOR),
    (Kind::Aabb, VariantType::AABB),
    (Kind::Transform2D, VariantType::TRANSFORM2D),
    (Kind::Basis, VariantType::BASIS),
    (Kind::Transform3D, VariantType::TRANSFORM3D),
    (Kind::Projection, VariantType::PROJECTION),
    (Kind::Array, VariantType::ARRAY),
    (Kind::Dictionary, VariantType::DICTIONARY),
    (Kind::PackedByteArray, VariantType::PACKED_BYTE_ARRAY),
    (Kind::PackedInt32Array, VariantType::PACKED_INT32_ARRAY),
    (Kind::PackedInt64Array, VariantType::PACKED_INT64_ARRAY),
    (Kind::PackedFloat32Array, VariantType::PACKED_FLOAT32_ARRAY),
    (Kind::PackedFloat64Array, VariantType::PACKED_FLOAT64_ARRAY),
    (Kind::PackedStringArray, VariantType::PACKED_STRING_ARRAY),
    (Kind::PackedVector2Array, VariantType::PACKED_VECTOR2_ARRAY),
    (Kind::PackedVector3Array, VariantType::PACKED_VECTOR3_ARRAY),
    (Kind::PackedVector4Array, VariantType::PACKED_VECTOR4_ARRAY),
    (Kind::PackedColorArray, VariantType::PACKED_COLOR_ARRAY),
];

pub fn data_from_godot(dictionary: &AnyDictionary) -> Result<Data, DataError> {
    let mut reader = DataReader {
        budget: limits::DATA_BYTES,
    };
    Data::new(&reader.entries(dictionary, 1)?)
}

pub fn data_to_godot(data: &Data) -> VarDictionary {
    dictionary(&data.entries())
}

fn kind_of(variant_type: VariantType) -> Result<Kind, DataError> {
    let known = KINDS.iter().find(|(_, each)| *each == variant_type);
    let not_plain = || DataError::NotPlain(type_string(variant_type.ord().into()).to_string());
    known.map(|(kind, _)| *kind).ok_or_else(not_plain)
}

fn demanded_kind(elements: ElementType) -> Result<Option<Kind>, DataError> {
    match elements {
        ElementType::Untyped => Ok(None),
        ElementType::Builtin(variant_type) => kind_of(variant_type).map(Some),
        _ => Err(DataError::NotPlain("a collection of Objects".to_owned())),
    }
}

/// Stops early on a value that is huge or contains itself. The core has the exact limits.
struct DataReader {
    /// Less than the bytes that may still follow.
    budget: usize,
}

impl DataReader {
    fn spend(&mut self, bytes: usize) -> Result<(), DataError> {
        self.budget = self.budget.checked_sub(bytes).ok_or(DataError::TooLarge)?;
        Ok(())
    }

    fn enter(&mut self, length: usize, level: usize) -> Result<(), DataError> {
        if level > limits::DATA_LEVELS {
            return Err(DataError::TooDeep);
        }
        self.spend(length)
    }

    fn entries(&mut self, dictionary: &AnyDictionary, level: usize) -> Result<Entries, DataError> {
        self.enter(dictionary.len(), level)?;
        let entry = |(key, value)| Ok((self.value(&key, level)?, self.value(&value, level)?));
        let entries = dictionary.iter_shared().map(entry);
        entries.collect::<Result<_, _>>().map(Entries)
    }

    fn array(&mut self, array: &AnyArray, level: usize) -> Result<Value, DataError> {
        self.enter(array.len(), level)?;
        let kind = demanded_kind(array.element_type())?;
        let values = array.iter_shared().map(|value| self.value(&value, level));
        let elements = Elements(values.collect::<Result<_, _>>()?);
        Ok(match kind {
            Some(kind) => Value::TypedArray(kind, elements),
            None => Value::Array(elements),
        })
    }

    fn dictionary(&mut self, dictionary: &AnyDictionary, level: usize) -> Result<Value, DataError> {
        let keys = demanded_kind(dictionary.key_element_type())?;
        let values = demanded_kind(dictionary.value_element_type())?;
        let entries = self.entries(dictionary, level)?;
        Ok(match (keys, values) {
            (None, None) => Value::Dictionary(entries),
            _ => Value::TypedDictionary(keys, values, entries),
        })
    }

    fn text(&mut self, text: &GString) -> Result<String, DataError> {
        self.spend(text.len()).map(|()| text.to_string())
    }

    fn packed<T: PackedElement, U>(
        &mut self,
        value: &Variant,
        convert: impl Fn(T) -> U,
    ) -> Result<Vec<U>, DataError> {
        let packed: PackedArray<T> = take(value)?;
        self.spend(packed.len())?;
        Ok(packed.as_slice().iter().cloned().map(convert).collect())
    }

    #[rustfmt::skip]
    fn value(&mut self, value: &Variant, level: usize) -> Result<Value, DataError> {
        // A null of an object type is still a null.
        if value.is_nil() {
            return Ok(Value::Null);
        }
        use std::convert::identity;
        Ok(match kind_of(value.get_type())? {
            Kind::Bool => Value::Bool(take(value)?),
            Kind::Int => Value::Int(take(value)?),
            Kind::Float => Value::Float(take(value)?),
            Kind::String => Value::String(self.text(&take(value)?)?),
            Kind::StringName => Value::StringName(self.text(&value.stringify())?),
            Kind::NodePath => Value::NodePath(self.text(&value.stringify())?),
            Kind::Vector2 => take(value).map(|Vector2 { x, y }| Value::Vector2(x, y))?,
            Kind::Vector2i => take(value).map(|Vector2i { x, y }| Value::Vector2i(x, y))?,
            Kind::Vector3 => take(value).map(|Vector3 { x, y, z }| Value::Vector3(x, y, z))?,
            Kind::Vector3i => take(value).map(|Vector3i { x, y, z }| Value::Vector3i(x, y, z))?,
            Kind::Vector4 => take(value).map(|Vector4 { x, y, z, w }| Value::Vector4(x, y, z, w))?,
            Kind::Vector4i => take(value).map(|Vector4i { x, y, z, w }| Value::Vector4i(x, y, z, w))?,
            Kind::Rect2 => take(value).map(|Rect2 { position: p, size: s }| Value::Rect2(p.x, p.y, s.x, s.y))?,
            Kind::Rect2i => take(value).map(|Rect2i { position: p, size: s }| Value::Rect2i(p.x, p.y, s.x, s.y))?,
            Kind::Plane => take(value).map(|Plane { normal: n, d }| Value::Plane(n.x, n.y, n.z, d))?,
            Kind::Quaternion => take(value).map(|Quaternion { x, y, z, w }| Value::Quaternion(x, y, z, w))?,
            Kind::Color => take(value).map(|Color { r, g, b, a }| Value::Color(r, g, b, a))?,
            Kind::Aabb => take(value).map(|Aabb { position, size }| Value::Aabb(position.to_array(), size.to_array()))?,
            Kind::Transform2D => take(value).map(|Transform2D { a, b, origin }| {
                Value::Transform2D(a.to_array(), b.to_array(), origin.to_array())
            })?,
            Kind::Basis => {
                let [x, y, z] = take::<Basis>(value)?.to_cols().map(|axis| axis.to_array());
                Value::Basis(x, y, z)
            }
            Kind::Transform3D => {
                let Transform3D { basis, origin } = take(value)?;
                let [x, y, z] = basis.to_cols().map(|axis| axis.to_array());
                Value::Transform3D(x, y, z, origin.to_array())
            }
            Kind::Projection => {
                let [x, y, z, w] = take::<Projection>(value)?.cols.map(|column| column.to_array());
                Value::Projection(x, y, z, w)
            }
            Kind::Array => self.array(&take(value)?, level + 1)?,
            Kind::Dictionary => self.dictionary(&take(value)?, level + 1)?,
            Kind::PackedByteArray => Value::PackedByteArray(self.packed(value, identity)?),
            Kind::PackedInt32Array => Value::PackedInt32Array(self.packed(value, identity)?),
            Kind::PackedInt64Array => Value::PackedInt64Array(self.packed(value, identity)?),
            Kind::PackedFloat32Array => Value::PackedFloat32Array(self.packed(value, identity)?),
            Kind::PackedFloat64Array => Value::PackedFloat64Array(self.packed(value, identity)?),
            Kind::PackedStringArray => {
                let texts = self.packed::<GString, _>(value, identity)?;
                Value::PackedStringArray(texts.iter().map(|text| self.text(text)).collect::<Result<_, _>>()?)
            }
            Kind::PackedVector2Array => Value::PackedVector2Array(self.packed(value, |v: Vector2| v.to_array())?),
            Kind::PackedVector3Array => Value::PackedVector3Array(self.packed(value, |v: Vector3| v.to_array())?),
            Kind::PackedVector4Array => Value::PackedVector4Array(self.packed(value, |v: Vector4| v.to_array())?),
            Kind::PackedColorArray => Value::PackedColorArray(self.packed(value, |Color { r, g, b, a }| [r, g, b, a])?),
        })
    }
}

fn take<T: FromGodot>(value: &Variant) -> Result<T, DataError> {
    let not_plain = |_| DataError::NotPlain(type_name(value).to_string());
    value.try_to().map_err(not_plain)
}

fn dictionary(entries: &Entries) -> VarDictionary {
    let mut dictionary = VarDictionary::new();
    for (key, value) in &entries.0 {
        dictionary.set(&variant(key), &variant(value));
    }
    dictionary
}

fn array(elements: &Elements) -> Variant {
    let values = elements.0.iter().map(variant);
    values.collect::<VarArray>().to_variant()
}

fn packed<T: Copy, U: PackedElement>(values: &[T], convert: impl Fn(T) -> U) -> Variant {
    let values = values.iter().copied().map(convert);
    values.collect::<PackedArray<U>>().to_variant()
}

fn kind_name(kind: Option<Kind>) -> GString {
    let known = KINDS.iter().find(|(each, _)| Some(*each) == kind);
    known.map_or_else(|| "Variant".into(), |(_, it)| type_string(it.ord().into()))
}

/// gdext cannot pick a collection's type at run time, but the engine's parser can. The text holds
/// nothing but the names of built-in types.
fn typed(empty_literal: &str, contents: Variant) -> Variant {
    let collection = str_to_var(empty_literal);
    collection.call("assign", &[contents]);
    collection
}

#[rustfmt::skip]
fn variant(value: &Value) -> Variant {
    let (v2, v3, v4) = (Vector2::from_array, Vector3::from_array, Vector4::from_array);
    let basis = |x, y, z| Basis::from_cols(v3(x), v3(y), v3(z));
    match *value {
        Value::Null => Variant::nil(),
        Value::Bool(value) => value.to_variant(),
        Value::Int(value) => value.to_variant(),
        Value::Float(value) => value.to_variant(),
        Value::String(ref text) => text.to_variant(),
        Value::StringName(ref text) => StringName::from(text).to_variant(),
        // The engine gives the same for an empty subname, but copies a peer's text to the log.
        Value::NodePath(ref text) if text.contains("::") => NodePath::default().to_variant(),
        Value::NodePath(ref text) => NodePath::from(text).to_variant(),
        Value::Vector2(x, y) => Vector2::new(x, y).to_variant(),
        Value::Vector2i(x, y) => Vector2i::new(x, y).to_variant(),
        Value::Vector3(x, y, z) => Vector3::new(x, y, z).to_variant(),
        Value::Vector3i(x, y, z) => Vector3i::new(x, y, z).to_variant(),
        Value::Vector4(x, y, z, w) => Vector4::new(x, y, z, w).to_variant(),
        Value::Vector4i(x, y, z, w) => Vector4i::new(x, y, z, w).to_variant(),
        Value::Rect2(x, y, w, h) => Rect2::from_components(x, y, w, h).to_variant(),
        Value::Rect2i(x, y, w, h) => Rect2i::from_components(x, y, w, h).to_variant(),
        Value::Plane(x, y, z, d) => Plane { normal: Vector3::new(x, y, z), d }.to_variant(),
        Value::Quaternion(x, y, z, w) => Quaternion::new(x, y, z, w).to_variant(),
        Value::Color(r, g, b, a) => Color { r, g, b, a }.to_variant(),
        Value::Aabb(position, size) => Aabb::new(v3(position), v3(size)).to_variant(),
        Value::Transform2D(x, y, origin) => Transform2D::from_cols(v2(x), v2(y), v2(origin)).to_variant(),
        Value::Basis(x, y, z) => basis(x, y, z).to_variant(),
        Value::Transform3D(x, y, z, origin) => Transform3D::new(basis(x, y, z), v3(origin)).to_variant(),
        Value::Projection(x, y, z, w) => Projection::new([x, y, z, w].map(v4)).to_variant(),
        Value::Array(ref elements) => array(elements),
        Value::Dictionary(ref entries) => dictionary(entries).to_variant(),
        Value::TypedArray(kind, ref elements) => {
            typed(&format!("Array[{}]([])", kind_name(Some(kind))), array(elements))
        }
        Value::TypedDictionary(keys, values, ref entries) => {
            let literal = format!("Dictionary[{}, {}]({{}})", kind_name(keys), kind_name(values));
            typed(&literal, dictionary(entries).to_variant())
        }
        Value::PackedByteArray(ref values) => packed(values, u8::from),
        Value::PackedInt32Array(ref values) => packed(values, i32::from),
        Value::PackedInt64Array(ref values) => packed(values, i64::from),
        Value::PackedFloat32Array(ref values) => packed(values, f32::from),
        Value::PackedFloat64Array(ref values) => packed(values, f64::from),
        Value::PackedStringArray(ref texts) => super::from_lines(texts).to_variant(),
        Value::PackedVector2Array(ref values) => packed(values, v2),
        Value::PackedVector3Array(ref values) => packed(values, v3),
        Value::PackedVector4Array(ref values) => packed(values, v4),
        Value::PackedColorArray(ref values) => packed(values, |[r, g, b, a]| Color { r, g, b, a }),
    }
}
