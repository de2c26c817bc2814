//! What a property can hold, from what the engine tells the inspector.

use godot::prelude::*;
use godot::register::info::PropertyHint;
use ns_backpack_tables::CellForm;

use super::tuples::{count_parts, name_of_type};

/// Each with the type of its elements.
const PACKED_ARRAYS: [(VariantType, VariantType); 10] = [
    (VariantType::PACKED_BYTE_ARRAY, VariantType::INT),
    (VariantType::PACKED_INT32_ARRAY, VariantType::INT),
    (VariantType::PACKED_INT64_ARRAY, VariantType::INT),
    (VariantType::PACKED_FLOAT32_ARRAY, VariantType::FLOAT),
    (VariantType::PACKED_FLOAT64_ARRAY, VariantType::FLOAT),
    (VariantType::PACKED_STRING_ARRAY, VariantType::STRING),
    (VariantType::PACKED_VECTOR2_ARRAY, VariantType::VECTOR2),
    (VariantType::PACKED_VECTOR3_ARRAY, VariantType::VECTOR3),
    (VariantType::PACKED_VECTOR4_ARRAY, VariantType::VECTOR4),
    (VariantType::PACKED_COLOR_ARRAY, VariantType::COLOR),
];

pub enum ValueType {
    Any,
    Flag,
    Whole(NumberRange),
    Real(NumberRange),
    /// An enum, or with `true` a set of flags.
    Choice(Vec<(String, i64)>, bool),
    /// A `String`, `StringName` or `NodePath`, which is one of these if there are any.
    Text(VariantType, Vec<String>),
    Tuple(VariantType),
    /// An `Array` or a packed array, and its elements.
    List(VariantType, Box<Self>),
    Map(Box<Self>, Box<Self>),
    /// A resource of this class.
    Resource(String),
    /// A `Callable`, a `Signal` or an `RID`.
    Unsupported,
}

/// The numbers that the inspector would take.
#[derive(Default)]
pub struct NumberRange {
    pub least: Option<f64>,
    pub most: Option<f64>,
}

impl NumberRange {
    fn of_hint(hint: &str) -> Self {
        let parts: Vec<_> = hint.split(',').map(str::trim).collect();
        let is_in_degrees = parts.iter().any(|it| it.starts_with("radians"));
        let end = |index: usize, open: &str| {
            let number = parts.get(index)?.parse().ok();
            number.filter(|_| !parts.contains(&open) && !is_in_degrees)
        };
        Self {
            least: end(0, "or_less"),
            most: end(1, "or_greater"),
        }
    }

    fn of_packed(array: VariantType) -> Option<Self> {
        let (least, most) = match array {
            VariantType::PACKED_BYTE_ARRAY => (0, u8::MAX.into()),
            VariantType::PACKED_INT32_ARRAY => (i32::MIN, i32::MAX),
            _ => return None,
        };
        let (least, most) = (Some(least.into()), Some(most.into()));
        Some(Self { least, most })
    }
}

impl ValueType {
    pub fn new(kind: VariantType, hint: PropertyHint, text: &str) -> Self {
        let text_if = |wanted| if hint == wanted { text } else { "" };
        let range = || NumberRange::of_hint(text_if(PropertyHint::RANGE));
        let is_flags = hint == PropertyHint::FLAGS;
        match kind {
            VariantType::NIL => Self::Any,
            VariantType::BOOL => Self::Flag,
            VariantType::INT if is_flags || hint == PropertyHint::ENUM => {
                Self::Choice(options(text, is_flags), is_flags)
            }
            VariantType::INT => Self::Whole(range()),
            VariantType::FLOAT => Self::Real(range()),
            VariantType::STRING | VariantType::STRING_NAME | VariantType::NODE_PATH => {
                let names = text_if(PropertyHint::ENUM).split_terminator(',');
                Self::Text(kind, names.map(str::to_owned).collect())
            }
            VariantType::OBJECT if text.is_empty() => Self::Resource("Resource".to_owned()),
            VariantType::OBJECT => Self::Resource(text.to_owned()),
            VariantType::ARRAY => Self::List(kind, Box::new(Self::of_element(text))),
            VariantType::DICTIONARY => {
                let (key, value) = text.split_once(';').unwrap_or_default();
                Self::Map(Self::of_element(key).into(), Self::of_element(value).into())
            }
            _ if count_parts(kind).is_some() => Self::Tuple(kind),
            _ => match PACKED_ARRAYS.into_iter().find(|(it, _)| *it == kind) {
                Some((_, element)) => {
                    let bounded = NumberRange::of_packed(kind).map(Self::Whole);
                    Self::List(kind, bounded.unwrap_or(Self::plain(element)).into())
                }
                None => Self::Unsupported,
            },
        }
    }

    pub fn plain(kind: VariantType) -> Self {
        Self::new(kind, PropertyHint::NONE, "")
    }

    /// The built-in type of this name, such as `Vector2i`.
    pub fn named(name: &str) -> Option<Self> {
        let mut kinds = (1..VariantType::MAX.ord()).map(VariantType::from_ord);
        kinds.find(|it| name_of_type(*it) == name).map(Self::plain)
    }

    pub fn cell_form(&self) -> CellForm {
        let is_real = |it: &Self| matches!(it, Self::Real(_));
        match self {
            Self::Text(..) => CellForm::Text,
            Self::Whole(_) => CellForm::Whole,
            Self::Real(_) => CellForm::Real,
            Self::List(_, element) => CellForm::List {
                of_reals: is_real(element),
            },
            Self::Choice(_, true) => CellForm::List { of_reals: false },
            Self::Map(_, value) => CellForm::Map {
                of_reals: is_real(value),
            },
            _ => CellForm::Other,
        }
    }

    /// An element's type is written as `type/hint:text` in numbers, or else by its name.
    fn of_element(written: &str) -> Self {
        let numbered = || {
            let (numbers, text) = written.split_once(':')?;
            let (kind, hint) = numbers.split_once('/').unwrap_or((numbers, "0"));
            let kind = VariantType::try_from_ord(kind.parse().ok()?)?;
            let hint = PropertyHint::try_from_ord(hint.parse().ok()?)?;
            Some(Self::new(kind, hint, text))
        };
        match written {
            "" | "Variant" => Self::Any,
            _ => (numbered().or_else(|| Self::named(written)))
                .unwrap_or_else(|| Self::Resource(written.to_owned())),
        }
    }
}

/// From `Low,High:5`.
fn options(hint: &str, is_flags: bool) -> Vec<(String, i64)> {
    let mut next = 0;
    let option = |(index, written): (u32, &str)| {
        let (name, number) = written.split_once(':').unwrap_or((written, ""));
        let implied = match is_flags {
            true => 1_i64.wrapping_shl(index),
            false => next,
        };
        let number = number.trim().parse().unwrap_or(implied);
        next = number.wrapping_add(1);
        (name.trim().to_owned(), number)
    };
    (0..).zip(hint.split_terminator(',')).map(option).collect()
}
