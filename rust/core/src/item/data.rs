//! One item's own state.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use xxhash_rust::xxh3::xxh3_128;

use super::{Elements, Entries, Kind, Value, text};
use crate::limits;
use crate::refusal::Refusal;

/// Most data, and most values in it, are no longer than this when packed.
const SHORT_BYTES: usize = 128;

/// Why a dictionary cannot be item data.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text documents it")]
pub enum DataError {
    #[error("item data is 16 KiB at most")]
    TooLarge,
    #[error("item data nests 16 levels deep at most, and cannot contain itself")]
    TooDeep,
    #[error("item data holds plain values only, and {0} is not one")]
    NotPlain(String),
    #[error("a typed collection of {0:?} holds a value of another type")]
    WrongType(Kind),
    #[error("the value of {0} is not of the type that the item declares")]
    NotAsDeclared(String),
    #[error("a dictionary has the same key twice")]
    RepeatedKey,
    #[error("text in item data cannot contain a NUL character")]
    Nul,
    #[error("item data is malformed")]
    Malformed,
}

#[derive(PartialEq, Eq)]
struct Packed {
    /// The same for dictionaries that Godot calls equal.
    likeness: u128,
    save_bytes: usize,
    /// The entries as they travel, which is far smaller than a tree of values.
    bytes: Box<[u8]>,
}

/// An immutable dictionary of plain values, within the limits. Empty by default.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Data(Option<Arc<Packed>>);

impl Data {
    pub(crate) const EMPTY: Self = Self(None);

    /// Checks and packs a dictionary.
    pub fn new(entries: &Entries) -> Result<Self, DataError> {
        if entries.0.is_empty() {
            return Ok(Self::default());
        }
        let likeness = hash_entries(entries, None, None, 1)?;
        let bytes = with_encoded(entries, |bytes| Box::<[u8]>::from(bytes))?;
        if bytes.len() > limits::DATA_BYTES {
            return Err(DataError::TooLarge);
        }
        let save_bytes = match bytes.len() > SHORT_BYTES {
            true => {
                let mut text = String::new();
                text::write_long(&mut text, entries).and(Ok(text.len()))
            }
            false => text::text_bytes(entries),
        };
        Ok(Self(Some(Arc::new(Packed {
            likeness,
            save_bytes: save_bytes.map_err(|_| DataError::Malformed)?,
            bytes,
        }))))
    }

    /// Whether it has no entries.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// A copy of the entries.
    pub fn entries(&self) -> Entries {
        postcard::from_bytes(self.bytes()).unwrap_or_default()
    }

    /// Equality as in Godot: the order of keys does not count, nor `String` against `StringName`.
    pub fn is_like(&self, other: &Self) -> bool {
        self.likeness() == other.likeness()
    }

    /// Whether it has each entry of `other`.
    pub fn includes(&self, other: &Self) -> bool {
        let ours: Vec<_> = self.entries().0.iter().map(hash_entry).collect();
        other
            .entries()
            .0
            .iter()
            .all(|entry| ours.contains(&hash_entry(entry)))
    }

    /// With the entries of `defaults` whose keys it lacks, as far as there is room for them.
    pub(crate) fn with_defaults(&self, defaults: &Self) -> Self {
        if self.is_empty() || defaults.is_empty() {
            return if self.is_empty() { defaults } else { self }.clone();
        }
        let mut entries = self.entries();
        let keys: Vec<_> = entries.0.iter().map(|entry| hash_entry(entry).0).collect();
        let missing = defaults
            .entries()
            .0
            .into_iter()
            .filter(|entry| !keys.contains(&hash_entry(entry).0));
        entries.0.extend(missing);
        Self::new(&entries).unwrap_or_else(|_| self.clone())
    }

    /// Without the entries that `defaults` has too, so that stacks which read the same are alike. A
    /// key of `defaults` takes only values of its type, and a whole number in place of a float.
    pub(crate) fn without_defaults(&self, defaults: &Self) -> Result<Self, DataError> {
        if self.is_empty() || defaults.is_empty() {
            return Ok(self.clone());
        }
        let (defaults, mut kept) = (defaults.entries().0, Vec::new());
        for mut entry in self.entries().0 {
            let Some(default) = defaults
                .iter()
                .find(|it| hash_entry(it).0 == hash_entry(&entry).0)
            else {
                kept.push(entry);
                continue;
            };
            match (&default.1, &entry.1) {
                (Value::Float(_), Value::Int(whole)) => entry.1 = Value::Float(*whole as f64),
                (Value::Null, _)
                | (
                    Value::String(_) | Value::StringName(_),
                    Value::String(_) | Value::StringName(_),
                ) => {}
                (default, value) if default.kind() == value.kind() => {}
                _ => return Err(DataError::NotAsDeclared(format!("{:?}", default.0))),
            }
            if hash_entry(&entry) != hash_entry(default) {
                kept.push(entry);
            }
        }
        Self::new(&Entries(kept))
    }

    pub(crate) fn likeness(&self) -> u128 {
        self.0.as_ref().map_or(0, |packed| packed.likeness)
    }

    pub(crate) fn save_bytes(&self) -> usize {
        self.0.as_ref().map_or(0, |packed| packed.save_bytes)
    }

    /// Appends it as it stands in a save.
    pub(super) fn write(&self, text: &mut String) -> Result<(), Refusal> {
        match self.bytes().len() > SHORT_BYTES {
            true => text::write_long(text, self),
            false => text::write(text, self),
        }
    }

    pub(super) fn bytes(&self) -> &[u8] {
        self.0.as_ref().map_or(&[], |packed| &packed.bytes)
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, DataError> {
        match bytes.len() {
            0 => Ok(Self::default()),
            1..=limits::DATA_BYTES => {
                Self::new(&postcard::from_bytes(bytes).map_err(|_| DataError::Malformed)?)
            }
            _ => Err(DataError::TooLarge),
        }
    }
}

impl fmt::Debug for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entries().0.fmt(f)
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.entries().serialize(serializer)
        } else {
            serializer.serialize_bytes(self.bytes())
        }
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let data = if deserializer.is_human_readable() {
            Self::new(&Entries::deserialize(deserializer)?)
        } else {
            Self::from_bytes(<&[u8]>::deserialize(deserializer)?)
        };
        data.map_err(de::Error::custom)
    }
}

/// Most values are short, and need no allocation.
fn with_encoded<T>(value: &impl Serialize, read: impl Fn(&[u8]) -> T) -> Result<T, DataError> {
    let short = postcard::to_slice(value, &mut [0; SHORT_BYTES]).map(|bytes| read(bytes));
    let any = short.or_else(|_| postcard::to_stdvec(value).map(|bytes| read(&bytes)));
    any.map_err(|_| DataError::Malformed)
}

fn hash(kind: Option<Kind>, parts: &impl Serialize) -> Result<u128, DataError> {
    with_encoded(&(kind, parts), xxh3_128)
}

/// Checks a value that sits in a collection on `level`, and gives its likeness.
fn hash_value(value: &Value, demanded: Option<Kind>, level: usize) -> Result<u128, DataError> {
    if let Some(kind) = demanded.filter(|kind| value.kind() != Some(*kind)) {
        return Err(DataError::WrongType(kind));
    }
    match value {
        Value::Array(elements) => hash_elements(elements, None, level + 1),
        Value::TypedArray(kind, elements) => hash_elements(elements, Some(*kind), level + 1),
        Value::Dictionary(entries) => hash_entries(entries, None, None, level + 1),
        Value::TypedDictionary(keys, values, entries) => {
            hash_entries(entries, *keys, *values, level + 1)
        }
        Value::String(text) | Value::StringName(text) | Value::NodePath(text)
            if text.contains('\0') =>
        {
            Err(DataError::Nul)
        }
        Value::PackedStringArray(texts) if texts.iter().any(|text| text.contains('\0')) => {
            Err(DataError::Nul)
        }
        Value::String(text) | Value::StringName(text) => hash(Some(Kind::String), text),
        _ => match value.floats() {
            Some(floats) => hash(
                value.kind(),
                &floats.into_iter().map(likeness_of).collect::<Vec<_>>(),
            ),
            None => hash(value.kind(), value),
        },
    }
}

/// To Godot, all NaNs in a dictionary are equal, and so are both zeros.
fn likeness_of(number: f64) -> f64 {
    if number.is_nan() {
        f64::NAN
    } else {
        number + 0.0
    }
}

fn hash_elements(elements: &Elements, kind: Option<Kind>, level: usize) -> Result<u128, DataError> {
    if level > limits::DATA_LEVELS {
        return Err(DataError::TooDeep);
    }
    let hashes = elements.0.iter().map(|each| hash_value(each, kind, level));
    hash(Some(Kind::Array), &hashes.collect::<Result<Vec<_>, _>>()?)
}

fn hash_entries(
    entries: &Entries,
    keys: Option<Kind>,
    values: Option<Kind>,
    level: usize,
) -> Result<u128, DataError> {
    if level > limits::DATA_LEVELS {
        return Err(DataError::TooDeep);
    }
    let mut pairs = Vec::with_capacity(entries.0.len());
    for (key, value) in &entries.0 {
        let key = hash_value(key, keys, level)?;
        pairs.push((key, hash_value(value, values, level)?));
    }
    pairs.sort_unstable();
    if pairs.windows(2).any(|pair| pair[0].0 == pair[1].0) {
        return Err(DataError::RepeatedKey);
    }
    hash(Some(Kind::Dictionary), &pairs)
}

/// The likenesses of a key and its value, which have been checked before.
fn hash_entry((key, value): &(Value, Value)) -> (u128, u128) {
    let likeness = |it| hash_value(it, None, 1).unwrap_or(0);
    (likeness(key), likeness(value))
}
