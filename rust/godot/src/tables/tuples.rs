//! Vectors, colours and the other types that are a fixed number of numbers.

use godot::global::{str_to_var, type_string, var_to_str};
use godot::prelude::*;
use ns_backpack_tables::Literal;

/// Each with the number of its parts.
const TUPLES: [(VariantType, usize); 16] = [
    (VariantType::VECTOR2, 2),
    (VariantType::VECTOR2I, 2),
    (VariantType::VECTOR3, 3),
    (VariantType::VECTOR3I, 3),
    (VariantType::VECTOR4, 4),
    (VariantType::VECTOR4I, 4),
    (VariantType::RECT2, 4),
    (VariantType::RECT2I, 4),
    (VariantType::COLOR, 4),
    (VariantType::PLANE, 4),
    (VariantType::QUATERNION, 4),
    (VariantType::AABB, 6),
    (VariantType::TRANSFORM2D, 6),
    (VariantType::BASIS, 9),
    (VariantType::TRANSFORM3D, 12),
    (VariantType::PROJECTION, 16),
];

pub fn name_of_type(kind: VariantType) -> String {
    type_string(kind.ord().into()).to_string()
}

pub fn count_parts(kind: VariantType) -> Option<usize> {
    let found = TUPLES.into_iter().find(|(it, _)| *it == kind);
    found.map(|(_, parts)| parts)
}

pub fn has_whole_parts(kind: VariantType) -> bool {
    name_of_type(kind).ends_with('i')
}

pub fn make_tuple(kind: VariantType, literal: &Literal) -> Option<Variant> {
    let is_color = kind == VariantType::COLOR;
    let named = literal.as_text().filter(|_| is_color);
    if let Some(color) = named.and_then(Color::from_string) {
        return Some(color.to_variant());
    }
    let mut parts = literal.to_parts()?;
    parts.extend((is_color && parts.len() == 3).then(|| Literal::word(1)));
    (count_parts(kind)? == parts.len()).then_some(())?;
    let is_whole = has_whole_parts(kind);
    let number = |part: &Literal| match is_whole {
        true => Some(i32::try_from(part.to_whole()?).ok()?.to_string()),
        false => Some(part.to_real().filter(|it| it.is_finite())?.to_string()),
    };
    let numbers: Vec<_> = parts.iter().map(number).collect::<Option<_>>()?;
    // This parser can make objects, so it gets a type's name and numbers, and none of a file's text.
    let text = format!("{}({})", name_of_type(kind), numbers.join(", "));
    Some(str_to_var(&text))
}

pub fn describe_tuple(value: &Variant) -> Option<Literal> {
    Literal::parse(&var_to_str(value).to_string()).ok()
}
