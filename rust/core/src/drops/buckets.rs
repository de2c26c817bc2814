//! Finds what is near a place, in a time that does not depend on what is far away.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

/// A box of whole cells. Only those of one group can meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct CellBox {
    group: u64,
    first: [i32; 3],
    last: [i32; 3],
}

impl CellBox {
    /// The cells within `radius` of `centre`, both measured in cells.
    pub fn around(group: u64, centre: [f32; 3], radius: f32) -> Self {
        // Rounding puts the origin, where so much happens, inside a cell and not between eight.
        let corner = |offset: f32| centre.map(|it| (f64::from(it) + f64::from(offset)).round());
        Self {
            group,
            first: corner(-radius).map(|it| it as i32),
            last: corner(radius).map(|it| it as i32),
        }
    }

    pub fn contains(&self, other: &Self) -> bool {
        let along = |i: usize| self.first[i] <= other.first[i] && other.last[i] <= self.last[i];
        self.group == other.group && (0..3).all(along)
    }

    pub fn meets(&self, other: &Self) -> bool {
        let along = |i: usize| self.first[i] <= other.last[i] && other.first[i] <= self.last[i];
        self.group == other.group && (0..3).all(along)
    }

    fn buckets(self) -> impl Iterator<Item = Bucket> {
        let along = move |i: usize| {
            self.first[i].div_euclid(BUCKET_CELLS)..=self.last[i].div_euclid(BUCKET_CELLS)
        };
        along(0)
            .flat_map(move |x| along(1).map(move |y| (x, y)))
            .flat_map(move |(x, y)| along(2).map(move |z| (self.group, [x, y, z])))
    }
}

/// The side of a bucket.
const BUCKET_CELLS: i32 = 4;

type Bucket = (u64, [i32; 3]);

#[derive(Debug)]
pub(super) struct Buckets<K>(FxHashMap<Bucket, BTreeSet<K>>);

impl<K> Default for Buckets<K> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Copy + Ord> Buckets<K> {
    pub fn insert(&mut self, key: K, cells: CellBox) {
        for bucket in cells.buckets() {
            self.0.entry(bucket).or_default().insert(key);
        }
    }

    pub fn remove(&mut self, key: K, cells: CellBox) {
        for bucket in cells.buckets() {
            let Some(keys) = self.0.get_mut(&bucket) else {
                continue;
            };
            keys.remove(&key);
            if keys.is_empty() {
                self.0.remove(&bucket);
            }
        }
    }

    /// All that meet `cells`, and some that are only close. One of several cells may come twice.
    pub fn near(&self, cells: CellBox) -> impl Iterator<Item = K> {
        let buckets = cells.buckets().filter_map(|bucket| self.0.get(&bucket));
        buckets.flatten().copied()
    }
}
