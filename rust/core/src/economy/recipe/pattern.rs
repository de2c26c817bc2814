//! Where a recipe's ingredients lie on a crafting grid.

use super::{Ingredient, RecipeProblem};
use crate::limits;

/// A row and a column, counted from the top and the left of all that lies there.
pub(super) type PatternCell = (u16, u16);

/// Row by row, each cell with the position of its ingredient: as written, and then mirrored.
#[derive(Debug, PartialEq)]
pub(super) struct Pattern(pub [Vec<(PatternCell, usize)>; 2]);

/// Moves cells to the top left corner, and orders them row by row.
pub(super) fn normalized<T>(mut cells: Vec<(PatternCell, T)>) -> Vec<(PatternCell, T)> {
    let top = cells.iter().map(|((row, _), _)| *row).min().unwrap_or(0);
    let left = cells
        .iter()
        .map(|((_, column), _)| *column)
        .min()
        .unwrap_or(0);
    for ((row, column), _) in &mut cells {
        (*row, *column) = (*row - top, *column - left);
    }
    cells.sort_unstable_by_key(|(cell, _)| *cell);
    cells
}

impl Pattern {
    /// `None` if the rows are blank.
    pub fn read(
        rows: &[String],
        ingredients: &[Ingredient],
    ) -> Result<Option<Self>, RecipeProblem> {
        let widest = rows.iter().map(|row| row.chars().count()).max();
        if widest.unwrap_or(0).max(rows.len()) > limits::PATTERN_SIDE {
            return Err(RecipeProblem::PatternTooLarge(limits::PATTERN_SIDE));
        }
        let mut cells = Vec::new();
        for (row, text) in (0..).zip(rows) {
            for (column, symbol) in (0..).zip(text.chars()).filter(|(_, it)| *it != ' ') {
                let mut named =
                    (0..ingredients.len()).filter(|at| ingredients[*at].symbol == Some(symbol));
                cells.push((
                    (row, column),
                    named.next().ok_or(RecipeProblem::UnknownSymbol(symbol))?,
                ));
                if named.next().is_some() {
                    return Err(RecipeProblem::RepeatedSymbol(symbol));
                }
            }
        }
        if cells.is_empty() {
            return Ok(None);
        }
        let mirror = |&((row, column), at): &(PatternCell, usize)| ((row, u16::MAX - column), at);
        let mirrored = cells.iter().map(mirror).collect();
        let pattern = Self([cells, mirrored].map(normalized));
        match (0..ingredients.len()).find(|at| pattern.cells_of(*at) == 0) {
            Some(at) => Err(RecipeProblem::NotInPattern(at)),
            None => Ok(Some(pattern)),
        }
    }

    /// How many cells the ingredient at this position has.
    pub fn cells_of(&self, ingredient: usize) -> u64 {
        self.0[0].iter().filter(|(_, at)| *at == ingredient).count() as u64
    }
}
