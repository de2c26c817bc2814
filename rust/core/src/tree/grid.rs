//! Which item covers which cell, and where a shape fits.

use crate::{Footprint, GridSize, ItemId};

const WORD: usize = u64::BITS as usize;
const NOBODY: ItemId = ItemId::ROOT;

/// The occupancy of one grid. It allocates nothing until an item arrives.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    size: GridSize,
    owners: Vec<ItemId>,
    /// One bit per cell, row after row, so that a search tries 64 corners at a time.
    covered: Vec<u64>,
    /// No word before this one has an uncovered cell.
    first_open_word: usize,
    filled: usize,
}

impl Grid {
    pub fn new(size: GridSize) -> Self {
        Self {
            size,
            owners: Vec::new(),
            covered: Vec::new(),
            first_open_word: 0,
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
        self.owners.resize(self.size.cells(), NOBODY);
        self.covered.resize(self.size.cells().div_ceil(WORD), 0);
        for cell in self.cells(footprint, corner) {
            self.owners[cell] = id;
            self.covered[cell / WORD] |= 1 << (cell % WORD);
        }
        self.filled += footprint.cells().len();
        while self.covered.get(self.first_open_word) == Some(&u64::MAX) {
            self.first_open_word += 1;
        }
    }

    /// Undoes [`cover`](Self::cover).
    pub fn uncover(&mut self, footprint: &Footprint, corner: (u16, u16)) {
        for cell in self.cells(footprint, corner) {
            self.owners[cell] = NOBODY;
            self.covered[cell / WORD] &= !(1 << (cell % WORD));
            self.first_open_word = self.first_open_word.min(cell / WORD);
        }
        self.filled -= footprint.cells().len();
    }

    /// Every corner at which the footprint fits, row by row.
    pub fn free_corners<'a>(
        &'a self,
        footprint: &'a Footprint,
    ) -> impl Iterator<Item = (u16, u16)> + 'a {
        let mut offsets = self.cells(footprint, (0, 0));
        let first_offset = offsets.next().unwrap_or(0);
        let start = (self.first_open_word * WORD).saturating_sub(first_offset);
        let could_fit = self.is_inside(footprint, (0, 0))
            && self.filled + footprint.cells().len() <= self.size.cells();
        let end = if could_fit { self.size.cells() } else { 0 };
        (start..end)
            .step_by(WORD)
            .flat_map(move |base| set_bits(self.free_corner_bits(footprint, base), base))
            .filter_map(|corner| self.size.position(corner))
            // The bits know nothing of rows, so a shape may have wrapped around the edge.
            .filter(|corner| self.is_inside(footprint, *corner))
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
                && (cell >= self.first_open_word * WORD || is_covered(self, cell))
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
