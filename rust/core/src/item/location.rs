//! Where an item is.

use serde::{Deserialize, Serialize};

use super::{ItemId, Name, Rotation};
use crate::limits;

/// Width and height of a grid, within [`limits::GRID_CELLS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "(i64, i64)", into = "(i64, i64)")]
pub struct GridSize {
    width: u32,
    height: u32,
}

/// A size that no grid can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SizeError {
    /// The width is under 1 or the height under 0.
    #[error("a grid cannot be {0}×{1}")]
    Negative(i64, i64),
    /// See [`limits::GRID_CELLS`].
    #[error("{0}×{1} is too large: a grid has 65,536 cells at most")]
    TooManyCells(i64, i64),
    /// A number of slots under 0 or over [`limits::GRID_CELLS`].
    #[error("there cannot be {0} slots: an inventory has 0 to 65,536")]
    SlotCount(i64),
    /// See [`limits::GRIDS`].
    #[error("there cannot be {0} grids: 4,096 is the most")]
    TooManyGrids(usize),
}

impl GridSize {
    /// A grid may have no rows, but has at least one column.
    pub fn new(width: i64, height: i64) -> Result<Self, SizeError> {
        if width < 1 || height < 0 {
            return Err(SizeError::Negative(width, height));
        }
        if width.saturating_mul(height.max(1)) > limits::GRID_CELLS.into() {
            return Err(SizeError::TooManyCells(width, height));
        }
        Ok(Self::within_limits(width as u32, height as u32))
    }

    /// Reads sizes that an author typed. A blank one, as the inspector makes it, has no cells.
    pub fn list(sizes: &[(i32, i32)]) -> Result<Vec<Self>, SizeError> {
        if sizes.len() > limits::GRIDS {
            return Err(SizeError::TooManyGrids(sizes.len()));
        }
        let read = |&(width, height): &(i32, i32)| match width.min(height) {
            ..1 => Self::new(1, 0),
            1.. => Self::new(width.into(), height.into()),
        };
        sizes.iter().map(read).collect()
    }

    pub(crate) const fn within_limits(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    /// Columns.
    pub fn width(self) -> u32 {
        self.width
    }

    /// Rows.
    pub fn height(self) -> u32 {
        self.height
    }

    /// Columns times rows.
    pub fn cells(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// The number of a cell, counted row by row.
    pub fn index(self, x: u32, y: u32) -> Option<usize> {
        (x < self.width && y < self.height).then(|| (y * self.width + x) as usize)
    }

    /// The cell that has this number, as (x, y).
    pub fn position(self, index: usize) -> Option<(u16, u16)> {
        let width = self.width as usize;
        (index < self.cells()).then(|| ((index % width) as u16, (index / width) as u16))
    }
}

impl TryFrom<(i64, i64)> for GridSize {
    type Error = SizeError;

    fn try_from((width, height): (i64, i64)) -> Result<Self, SizeError> {
        Self::new(width, height)
    }
}

impl From<GridSize> for (i64, i64) {
    fn from(size: GridSize) -> Self {
        (size.width.into(), size.height.into())
    }
}

/// The top left corner of an item's box on one of its parent's grids. Orders row by row.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Spot {
    /// Which of the parent's grids.
    pub grid: u16,
    /// Row.
    pub y: u16,
    /// Column.
    pub x: u16,
    /// How the item lies.
    pub rotation: Rotation,
}

/// A place on a parent. Named slots order before grids.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Place {
    /// An equipment slot of the root, or a mount of an item.
    Slot(Name),
    /// On a grid.
    Grid(Spot),
}

/// A parent, and a place on it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Location {
    /// The item that holds this place, or [`ItemId::ROOT`].
    pub parent: ItemId,
    /// Where on the parent.
    pub place: Place,
}

impl Location {
    /// A spot on one of the parent's grids.
    pub fn on_grid(parent: ItemId, grid: u16, (x, y): (u16, u16), rotation: Rotation) -> Self {
        let spot = Spot {
            grid,
            y,
            x,
            rotation,
        };
        Self::at(parent, spot)
    }

    /// One of the parent's named slots.
    pub fn in_slot(parent: ItemId, slot: impl Into<Name>) -> Self {
        Self {
            parent,
            place: Place::Slot(slot.into()),
        }
    }

    /// One slot of a root that is a list.
    pub(crate) fn in_list(index: usize) -> Self {
        Self::on_grid(ItemId::ROOT, 0, (index as u16, 0), Rotation::NONE)
    }

    pub(crate) fn is_on_grid(&self, parent: ItemId, grid: u16) -> bool {
        self.parent == parent && self.spot().is_some_and(|spot| spot.grid == grid)
    }

    pub(crate) fn at(parent: ItemId, spot: Spot) -> Self {
        Self {
            parent,
            place: Place::Grid(spot),
        }
    }

    /// The spot, if this is on a grid.
    pub fn spot(&self) -> Option<Spot> {
        match self.place {
            Place::Grid(spot) => Some(spot),
            Place::Slot(_) => None,
        }
    }

    /// The slot's name, if an item here is worn or mounted.
    pub fn slot(&self) -> Option<&Name> {
        match &self.place {
            Place::Slot(name) => Some(name),
            Place::Grid(_) => None,
        }
    }

    /// Whether this is a named slot of an item, and not of the root.
    pub fn is_mount(&self) -> bool {
        !self.parent.is_root() && self.slot().is_some()
    }

    /// The spot, if this is one of the root's numbered slots.
    pub fn numbered_spot(&self) -> Option<Spot> {
        self.spot()
            .filter(|spot| self.parent.is_root() && spot.grid == 0)
    }

    /// How an item here lies. In a named slot it is unrotated.
    pub fn rotation(&self) -> Rotation {
        self.spot().map_or(Rotation::NONE, |spot| spot.rotation)
    }

    /// The same corner in another rotation.
    pub fn turned(&self, rotation: Rotation) -> Self {
        match self.spot() {
            Some(spot) => Self::at(self.parent, Spot { rotation, ..spot }),
            None => self.clone(),
        }
    }
}
