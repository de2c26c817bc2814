//! The places that an inventory offers at its root.

use serde::{Deserialize, Serialize};

use crate::item::{
    Filter, Footprint, GridSize, Item, Location, Name, Real, Rotation, Shape, SizeError, Weight,
};
use crate::limits;

/// The numbered slots, which are the root's grid 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slots {
    count: u32,
    /// Present if items cover cells by their shape.
    width: Option<u32>,
}

impl Slots {
    /// A list of no slots.
    pub const NONE: Self = Self::within_limits(0, None);
    /// A list of one slot.
    pub const SINGLE: Self = Self::within_limits(1, None);
    /// A list of eight slots.
    pub const HOTBAR: Self = Self::within_limits(8, None);
    /// The longest list.
    pub const LONGEST: Self = Self::within_limits(limits::GRID_CELLS, None);
    /// A grid of four by four.
    pub const SMALL_GRID: Self = Self::within_limits(16, Some(4));

    const fn within_limits(count: u32, width: Option<u32>) -> Self {
        Self { count, width }
    }

    /// `count` slots: a grid if there is a `width`, and else a list.
    pub fn new(count: i64, width: Option<i64>) -> Result<Self, SizeError> {
        let list = Self::list(count)?;
        width.map_or(Ok(list), |width| list.with_width(width))
    }

    /// A list, in which every item takes one slot.
    pub fn list(count: i64) -> Result<Self, SizeError> {
        let sound = u32::try_from(count).ok();
        match sound.filter(|count| *count <= limits::GRID_CELLS) {
            Some(count) => Ok(Self { count, width: None }),
            None => Err(SizeError::SlotCount(count)),
        }
    }

    /// Whole rows of cells.
    pub fn grid(width: i64, height: i64) -> Result<Self, SizeError> {
        let size = GridSize::new(width, height)?;
        Ok(Self {
            count: size.cells() as u32,
            width: Some(size.width()),
        })
    }

    /// The same kind of slots in another number.
    pub fn with_count(self, count: i64) -> Result<Self, SizeError> {
        let count = Self::list(count)?.count;
        Ok(Self { count, ..self })
    }

    /// The same number of slots as cells in rows of `width`. Under 1 counts as 1.
    pub fn with_width(self, width: i64) -> Result<Self, SizeError> {
        let width = Self::grid(width.max(1), 1)?.width;
        Ok(Self { width, ..self })
    }

    /// The number of slots, with any past the last full row, which are never usable.
    pub fn count(self) -> usize {
        self.count as usize
    }

    /// The length of a row; `None` for a list.
    pub fn width(self) -> Option<u32> {
        self.width
    }

    /// The usable slots as a grid. A list is one row.
    pub fn size(self) -> GridSize {
        let width = self.width.unwrap_or(self.count.max(1));
        GridSize::within_limits(width, self.count / width)
    }

    /// Whether shapes and rotations count at `location`. They do not in a plain list of slots.
    pub(super) fn is_shaped(self, location: &Location) -> bool {
        self.width.is_some() || location.numbered_spot().is_none()
    }

    /// `location` as it would be stored.
    pub(crate) fn normalize(self, location: &Location) -> Location {
        match self.is_shaped(location) {
            true => location.clone(),
            false => location.turned(Rotation::NONE),
        }
    }

    pub(super) fn footprint_of(self, item: &Item) -> &Footprint {
        self.footprint(item.shape(), &item.location)
    }

    pub(super) fn footprint<'a>(self, shape: &'a Shape, at: &Location) -> &'a Footprint {
        if self.is_shaped(at) {
            shape.turned(at.rotation())
        } else {
            Footprint::SINGLE
        }
    }

    /// The slot at the corner of an item's box, if the item is here and does not cover it.
    #[inline]
    pub(super) fn open_corner(self, item: &Item, footprint: &Footprint) -> Option<usize> {
        if footprint.covers_corner() {
            return None;
        }
        let spot = item.location.numbered_spot()?;
        self.size().index(spot.x.into(), spot.y.into())
    }
}

/// The part of a [`Layout`] beside the numbered slots.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fittings {
    /// Named slots for worn items.
    pub equipment_slots: Vec<Name>,
    /// The root's grids from 1 on, such as pockets.
    pub extra_grids: Vec<GridSize>,
    /// The most that everything may weigh.
    pub max_weight: Option<Weight>,
    /// If false, `max_weight` is only shown.
    pub enforce_weight: bool,
    /// For what is worn in its named slots.
    pub slot_filters: Vec<(Name, Filter)>,
    /// Multiplies how fast everything in it spoils.
    pub spoil_rate: Real,
}

impl Default for Fittings {
    fn default() -> Self {
        Self {
            equipment_slots: Vec::new(),
            extra_grids: Vec::new(),
            max_weight: None,
            enforce_weight: true,
            slot_filters: Vec::new(),
            spoil_rate: Real::ONE,
        }
    }
}

/// Everything about an inventory that is not an item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The numbered slots.
    pub slots: Slots,
    /// The other places, and the weight limit.
    pub fittings: Fittings,
}

impl Layout {
    pub(super) fn grid_sizes(&self) -> impl Iterator<Item = GridSize> {
        let extra = self.fittings.extra_grids.iter().take(limits::GRIDS);
        std::iter::once(self.slots.size()).chain(extra.copied())
    }
}

impl From<Slots> for Layout {
    fn from(slots: Slots) -> Self {
        let fittings = Fittings::default();
        Self { slots, fittings }
    }
}
