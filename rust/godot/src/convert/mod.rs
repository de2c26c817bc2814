//! Between Godot's values and the core's. A number that is out of range becomes one that the core
//! refuses, so no check is written twice.

mod data;
mod dictionary_arg;
mod exported_array;
mod exported_dictionary;
mod node_ref;
mod object;

use godot::prelude::*;
use ns_backpack_core::{GridSize, ItemId, Name};

pub use self::data::{data_from_godot, data_to_godot};
pub use self::dictionary_arg::DictionaryArg;
pub use self::exported_array::ExportedArray;
pub use self::exported_dictionary::ExportedDictionary;
pub use self::node_ref::NodeRef;
pub use self::object::{Arg, IntoGd, SharedResource};

/// A slot or a cell. A negative one is past every end.
pub fn to_index(index: i64) -> usize {
    index.try_into().unwrap_or(usize::MAX)
}

/// A slot or a cell, or -1.
pub fn from_index(index: Option<usize>) -> i64 {
    index.map_or(-1, |index| index as i64)
}

/// A quantity. A negative one is none.
pub fn to_units(quantity: i64) -> u64 {
    quantity.try_into().unwrap_or(0)
}

/// A count or a price, which stops at the largest `int`.
pub fn from_count(count: u64) -> i64 {
    count.try_into().unwrap_or(i64::MAX)
}

/// A quantity where 0 means the whole stack.
pub fn to_part(quantity: i64) -> Option<u64> {
    (quantity != 0).then(|| to_units(quantity))
}

/// A negative seed stands for one from the engine's own generator, which `seed()` makes repeatable.
pub fn to_seed(seed: i64) -> u64 {
    seed.try_into()
        .unwrap_or_else(|_| godot::global::randi() as u64)
}

/// No item has a negative id.
pub fn to_id(id: i64) -> ItemId {
    ItemId::new(id as u64)
}

pub fn from_id(id: ItemId) -> i64 {
    id.get() as i64
}

pub fn to_name(name: &StringName) -> Name {
    name.to_string().into()
}

/// `to_string()` would take each character through a formatter. Most saves are ASCII, which is
/// narrowed many characters at a time.
pub fn to_long_text(text: &GString) -> String {
    let characters = text.chars();
    let all_bits = characters.iter().fold(0, |bits, it| bits | u32::from(*it));
    let narrowed = (all_bits < 0x80).then(|| characters.iter().map(|it| *it as u8).collect());
    let ascii = narrowed.and_then(|bytes| String::from_utf8(bytes).ok());
    ascii.unwrap_or_else(|| characters.iter().collect())
}

/// Text from a peer or a file may hold a NUL, which Godot's strings cannot.
pub fn from_text(text: &str) -> GString {
    GString::from(&text.replace('\0', "\u{fffd}"))
}

pub fn from_name(name: &str) -> StringName {
    StringName::from(&from_text(name))
}

pub fn to_pair(vector: Vector2i) -> (i32, i32) {
    (vector.x, vector.y)
}

pub fn from_pair<T: Into<i32>>((x, y): (T, T)) -> Vector2i {
    Vector2i::new(x.into(), y.into())
}

pub fn from_size(size: GridSize) -> Vector2i {
    Vector2i::new(size.width() as i32, size.height() as i32)
}

pub fn from_lines(lines: impl IntoIterator<Item = impl ToString>) -> PackedStringArray {
    let lines = lines.into_iter();
    lines.map(|line| from_text(&line.to_string())).collect()
}

pub fn type_name(value: &Variant) -> GString {
    godot::global::type_string(value.get_type().ord().into())
}
