//! Which item covers which cell, and where a shape fits.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use crate::item::{Footprint, GridSize, ItemId};

const WORD: usize = u64::BITS as usize;
/// Searching this many cells is quicker than remembering a search.
const SMALL_GRID: usize = 2 * WORD;
const NOBODY: ItemId = ItemId::ROOT;

/// The occupancy of one grid. It allocates nothing until an item arrives.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    size: GridSize,
    owners: Vec<ItemId>,
    /// One bit per cell, row after row, so that a search tries 64 corners at a time.
    covered: Vec<u64>,
    /// No word before this one has an uncovered cell. Only a search advances it, so that a move in a
    /// full grid does not read all of them.
    first_open_word: Cell<usize>,
    /// For each footprint that was searched for since a cell was last uncovered: it fits nowhere
    /// before this corner. Without it, filling a grid would search the same gaps again and again.
    searched: RefCell<FxHashMap<u64, usize>>,
    filled: usize,
}

impl Grid {
    pub fn new(size: GridSize) -> Self {
        Self {
            size,
            owners: Vec::new(),
            covered: Vec::new(),
            first_open_word: Cell::new(0),
            searched: RefCell::default(),
            filled: 0,
        }
    }

    pub fn size(&self) -> GridSize {
        self.size
    }

    pub fn filled(&self) -> usize {
        self.filled
    }

    pub fn owner(&self, cell: usize) -> Option<ItemId> {
        self.owners.get(cell).copied().filter(|id| *id != NOBODY)
    }

    pub fn owner_at(&self, x: u32, y: u32) -> Option<ItemId> {
        self.owner(self.size.index(x, y)?)
    }

    fn is_inside(&self, footprint: &Footprint, (x, y): (u16, u16)) -> bool {
        let (width, height) = footprint.extent();
        u32::from(x) + u32::from(width) <= self.size.width()
            && u32::from(y) + u32::from(height) <= self.size.height()
    }

    /// The numbers of the cells under a footprint that is inside the grid.
    pub fn cells<'a>(
        &self,
        footprint: &'a Footprint,
        (x, y): (u16, u16),
    ) -> impl Iterator<Item = usize> + use<'a> {
        let width = self.size.width() as usize;
        let corner = usize::from(y) * width + usize::from(x);
        let offsets = footprint.cells().iter();
        offsets.map(move |&(dx, dy)| corner + usize::from(dy) * width + usize::from(dx))
    }

    /// Whether every cell is inside, and uncovered or covered by one of `ignored`.
    pub fn fits(&self, footprint: &Footprint, corner: (u16, u16), ignored: &[ItemId]) -> bool {
        let is_free = |cell| self.owner(cell).is_none_or(|id| ignored.contains(&id));
        self.is_inside(footprint, corner) && self.cells(footprint, corner).all(is_free)
    }

    /// Marks the cells of a footprint that [`fits`](Self::fits).
    pub fn cover(&mut self, footprint: &Footprint, corner: (u16, u16), id: ItemId) {
        if self.owners.is_empty() {
            self.owners = vec![NOBODY; self.size.cells()];
            self.covered = vec![0; self.size.cells().div_ceil(WORD)];
        }
        for cell in self.cells(footprint, corner) {
            self.owners[cell] = id;
            self.covered[cell / WORD] |= 1 << (cell % WORD);
        }
        self.filled += footprint.cells().len();
    }

    /// Undoes [`cover`](Self::cover).
    pub fn uncover(&mut self, footprint: &Footprint, corner: (u16, u16)) {
        for cell in self.cells(footprint, corner) {
            self.owners[cell] = NOBODY;
            self.covered[cell / WORD] &= !(1 << (cell % WORD));
            self.first_open_word.update(|it| it.min(cell / WORD));
        }
        self.filled -= footprint.cells().len();
        self.searched.get_mut().clear();
    }

    /// Every corner at which the footprint fits, row by row.
    pub fn free_corners<'a>(
        &'a self,
        footprint: &'a Footprint,
    ) -> impl Iterator<Item = (u16, u16)> + 'a {
        let first = self.first_free_corner(footprint);
        let later = move |first: usize| self.free_corners_from(footprint, first + 1);
        let corners = first.into_iter().chain(first.into_iter().flat_map(later));
        corners.filter_map(|corner| self.size.position(corner))
    }

    fn first_free_corner(&self, footprint: &Footprint) -> Option<usize> {
        let cells = self.size.cells();
        if !self.is_inside(footprint, (0, 0)) || self.filled + footprint.cells().len() > cells {
            return None;
        }
        let first_offset = self.cells(footprint, (0, 0)).next().unwrap_or(0);
        while self.covered.get(self.first_open_word.get()) == Some(&u64::MAX) {
            self.first_open_word.update(|it| it + 1);
        }
        let start = (self.first_open_word.get() * WORD).saturating_sub(first_offset);
        if cells <= SMALL_GRID {
            return self.free_corners_from(footprint, start).next();
        }
        let mut searched = self.searched.borrow_mut();
        let known = searched.entry(footprint.key()).or_default();
        let first = self.free_corners_from(footprint, start.max(*known)).next();
        *known = first.unwrap_or(cells);
        first
    }

    fn free_corners_from<'a>(
        &'a self,
        footprint: &'a Footprint,
        start: usize,
    ) -> impl Iterator<Item = usize> + 'a {
        // The bits know nothing of rows, so a shape may have wrapped around an edge.
        let is_inside = |at| self.is_inside(footprint, at);
        (start..self.size.cells())
            .step_by(WORD)
            .flat_map(move |base| set_bits(self.free_corner_bits(footprint, base), base))
            .filter(move |corner| self.size.position(*corner).is_some_and(is_inside))
    }

    /// Bit n is set if no cell under the footprint is covered when its corner is cell `base + n`.
    fn free_corner_bits(&self, footprint: &Footprint, base: usize) -> u64 {
        let mut free = u64::MAX;
        for offset in self.cells(footprint, (0, 0)) {
            free &= !self.covered_bits_from(base + offset);
            if free == 0 {
                break;
            }
        }
        free
    }

    fn covered_bits_from(&self, cell: usize) -> u64 {
        let word = |index| u128::from(self.covered.get(index).copied().unwrap_or(0));
        let pair = word(cell / WORD) | word(cell / WORD + 1) << WORD;
        (pair >> (cell % WORD)) as u64
    }

    /// Whether this grid and `other` agree on every cell, and the search hint is sound.
    pub fn matches(&self, other: &Self) -> bool {
        let is_covered = |grid: &Self, cell| grid.covered_bits_from(cell) & 1 == 1;
        let agrees = |cell| {
            self.owner(cell) == other.owner(cell)
                && is_covered(self, cell) == is_covered(other, cell)
                && (cell >= self.first_open_word.get() * WORD || is_covered(self, cell))
        };
        (self.size, self.filled) == (other.size, other.filled) && (0..self.size.cells()).all(agrees)
    }
}

fn set_bits(mut bits: u64, base: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(base + lowest)
    })
}
