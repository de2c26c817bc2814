//! The cells that an item covers, in each of its turns.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::limits;

/// Clockwise quarter turns, 0 to 3.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(from = "u8")]
pub struct Rotation(u8);

impl Rotation {
    /// Unrotated.
    pub const NONE: Self = Self(0);
    /// Every rotation, unrotated first.
    pub const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    /// Any number of turns: -1 is 3.
    pub fn new(turns: i64) -> Self {
        Self(turns.rem_euclid(4) as u8)
    }

    /// The number of turns.
    pub fn turns(self) -> u8 {
        self.0
    }

    /// One turn further.
    pub fn next(self) -> Self {
        Self::from(self.0 + 1)
    }
}

impl From<u8> for Rotation {
    fn from(turns: u8) -> Self {
        Self(turns % 4)
    }
}

/// A shape in one rotation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Footprint {
    size: (u8, u8),
    /// The part of the box that reaches the last covered column and row.
    extent: (u8, u8),
    cells: Cow<'static, [(u8, u8)]>,
    /// The same for footprints that cover the same cells.
    #[serde(skip)]
    key: u64,
}

impl Footprint {
    /// What every item takes in a plain list of slots.
    pub(crate) const SINGLE: &'static Self = &Self {
        size: (1, 1),
        extent: (1, 1),
        cells: Cow::Borrowed(&[(0, 0)]),
        key: 0,
    };

    fn new(size: (u8, u8), mut cells: Vec<(u8, u8)>) -> Self {
        cells.sort_unstable_by_key(|&(x, y)| (y, x));
        cells.dedup();
        let extent = cells
            .iter()
            .fold((0, 0), |(w, h), &(x, y)| (w.max(x + 1), h.max(y + 1)));
        let bytes: Vec<_> = cells.iter().flat_map(|&(x, y)| [x, y]).collect();
        Self {
            size,
            extent,
            key: xxh3_64(&bytes),
            cells: cells.into(),
        }
    }

    fn turned(&self) -> Self {
        let (width, height) = self.size;
        let cells = self.cells.iter().map(|&(x, y)| (height - 1 - y, x));
        Self::new((height, width), cells.collect())
    }

    /// Width and height of the box.
    pub fn size(&self) -> (u8, u8) {
        self.size
    }

    /// The covered cells as (x, y), row by row. Never empty.
    pub fn cells(&self) -> &[(u8, u8)] {
        &self.cells
    }

    pub(crate) fn key(&self) -> u64 {
        self.key
    }

    pub(crate) fn extent(&self) -> (u8, u8) {
        self.extent
    }

    pub(crate) fn first_cell(&self) -> (u8, u8) {
        self.cells[0]
    }

    pub(crate) fn covers_corner(&self) -> bool {
        self.first_cell() == (0, 0)
    }
}

/// A shape that is wider or taller than [`limits::SHAPE_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("its shape is {0}×{1}, and a shape is 64×64 at most")]
pub struct ShapeTooLarge(i32, i32);

/// An item's outline on a grid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    footprints: [Footprint; 4],
    distinct_turns: usize,
}

impl Shape {
    /// Drops repeats and cells outside the box. With no cells left, the whole box is covered.
    pub fn new(size: (i32, i32), cells: &[(i32, i32)]) -> Result<Self, ShapeTooLarge> {
        let side = |length: i32| {
            u8::try_from(length.max(1))
                .ok()
                .filter(|side| *side <= limits::SHAPE_SIDE)
                .ok_or(ShapeTooLarge(size.0, size.1))
        };
        let (width, height) = (side(size.0)?, side(size.1)?);
        let mut inside: Vec<_> = cells
            .iter()
            .filter_map(|&(x, y)| Some((u8::try_from(x).ok()?, u8::try_from(y).ok()?)))
            .filter(|&(x, y)| x < width && y < height)
            .collect();
        if inside.is_empty() {
            inside.extend((0..height).flat_map(|y| (0..width).map(move |x| (x, y))));
        }
        let upright = Footprint::new((width, height), inside);
        let quarter = upright.turned();
        let half = quarter.turned();
        let three_quarters = half.turned();
        let distinct_turns = match (quarter == upright, half == upright) {
            (true, _) => 1,
            (false, true) => 2,
            (false, false) => 4,
        };
        Ok(Self {
            footprints: [upright, quarter, half, three_quarters],
            distinct_turns,
        })
    }

    /// The shape after turning it.
    pub fn turned(&self, rotation: Rotation) -> &Footprint {
        &self.footprints[usize::from(rotation.0)]
    }

    /// The number of covered cells.
    pub fn area(&self) -> usize {
        self.footprints[0].cells.len()
    }

    /// The rotations worth searching: the others repeat one of these.
    pub(crate) fn distinct_rotations(&self) -> &'static [Rotation] {
        &Rotation::ALL[..self.distinct_turns]
    }
}
