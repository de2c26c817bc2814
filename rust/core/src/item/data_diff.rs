//! What turns one dictionary of item data into another, so that a changed value travels alone.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Data, Value};

/// Keeps some of the old packed bytes, leaves out the next few, and puts others in their place.
#[derive(Debug, Serialize, Deserialize)]
struct Splice {
    kept: usize,
    dropped: usize,
    inserted: Vec<u8>,
}

/// One splice for each entry that differs, in order. What follows the last is kept.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct DataDiff(Vec<Splice>);

impl DataDiff {
    /// Entries are matched by key. One that has changed its place in the order travels whole.
    pub fn between(old: &Data, new: &Data) -> Self {
        let (mut diff, mut kept) = (Self::default(), 0);
        let mut rest = old.bytes();
        let places: FxHashMap<_, _> = packed_entries(rest).map(|it| (it.key, it)).collect();
        for entry in packed_entries(new.bytes()) {
            let passed = old.bytes().len() - rest.len();
            let Some(former) = places.get(entry.key).filter(|it| it.start >= passed) else {
                diff.replace(&mut kept, &[], entry.bytes);
                continue;
            };
            diff.replace(&mut kept, &rest[..former.start - passed], &[]);
            diff.replace(&mut kept, former.bytes, entry.bytes);
            rest = &old.bytes()[former.start + former.bytes.len()..];
        }
        diff.replace(&mut kept, rest, &[]);
        diff
    }

    /// `kept` counts the bytes since the last splice.
    fn replace(&mut self, kept: &mut usize, old: &[u8], new: &[u8]) {
        let same_start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let (old, new) = (&old[same_start..], &new[same_start..]);
        *kept += same_start;
        if old.is_empty() && new.is_empty() {
            return;
        }
        let ends = old.iter().rev().zip(new.iter().rev());
        let same_end = ends.take_while(|(a, b)| a == b).count();
        let (dropped, inserted) = (old.len() - same_end, &new[..new.len() - same_end]);
        match (self.0.last_mut(), std::mem::replace(kept, same_end)) {
            (Some(last), 0) => {
                last.dropped += dropped;
                last.inserted.extend(inserted);
            }
            (_, kept) => self.0.push(Splice {
                kept,
                dropped,
                inserted: inserted.to_vec(),
            }),
        }
    }

    /// `None` if it does not fit `old`, or the result is not item data.
    pub fn apply_to(&self, old: &Data) -> Option<Data> {
        if self.0.is_empty() {
            return Some(old.clone());
        }
        let (mut rest, mut bytes) = (old.bytes(), Vec::new());
        for splice in &self.0 {
            bytes.extend(rest.split_off(..splice.kept)?);
            rest.split_off(..splice.dropped)?;
            bytes.extend(&splice.inserted);
        }
        bytes.extend(rest);
        Data::from_bytes(&bytes).ok()
    }
}

/// One packed entry, or the count of entries that comes first and has no key.
#[derive(Clone, Copy)]
struct PackedEntry<'a> {
    start: usize,
    key: &'a [u8],
    bytes: &'a [u8],
}

fn packed_entries(packed: &[u8]) -> impl Iterator<Item = PackedEntry<'_>> {
    fn length_of<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<usize> {
        let (_, rest) = postcard::take_from_bytes::<T>(bytes).ok()?;
        Some(bytes.len() - rest.len())
    }
    let count = length_of::<usize>(packed).map(|length| PackedEntry {
        start: 0,
        key: &[],
        bytes: &packed[..length],
    });
    std::iter::successors(count, |last| {
        let start = last.start + last.bytes.len();
        let rest = &packed[start..];
        let key = &rest[..length_of::<Value>(rest)?];
        let bytes = &rest[..key.len() + length_of::<Value>(&rest[key.len()..])?];
        Some(PackedEntry { start, key, bytes })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::item::Entries;

    fn random_data(random: &mut fastrand::Rng) -> Data {
        let mut keys: Vec<_> = (0..6).filter(|_| random.bool()).collect();
        if random.u8(..4) == 0 {
            random.shuffle(&mut keys);
        }
        let entry = |key| {
            let value = match random.u8(..3) {
                0 => Value::Int(random.i64(0..3) * 100),
                1 => Value::String("ab".repeat(random.usize(..3))),
                _ => Value::Dictionary(Entries(vec![(Value::Null, Value::Bool(random.bool()))])),
            };
            (Value::Int(key), value)
        };
        Data::new(&Entries(keys.into_iter().map(entry).collect())).unwrap()
    }

    #[test]
    fn a_diff_gives_the_same_entries_in_the_same_order() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let (old, new) = (random_data(&mut random), random_data(&mut random));
            assert_eq!(DataDiff::between(&old, &new).apply_to(&old), Some(new));
        }
    }

    #[test]
    fn a_diff_that_does_not_fit_is_refused() {
        let old = Data::new(&Entries(vec![(Value::Int(1), Value::Int(2))])).unwrap();
        let too_large = vec![0; 2 * crate::limits::DATA_BYTES];
        for (kept, dropped, inserted) in [
            (usize::MAX, 0, vec![]),
            (1, usize::MAX, vec![]),
            (1, 2, vec![]),
            (5, 0, too_large),
        ] {
            let diff = DataDiff(vec![Splice {
                kept,
                dropped,
                inserted,
            }]);
            assert_eq!(diff.apply_to(&old), None);
        }
    }
}
