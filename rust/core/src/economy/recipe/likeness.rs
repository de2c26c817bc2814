//! Whether the same things on a grid could be either of two recipes.

use super::Recipe;
use super::allocation::Allocation;
use super::pattern::PatternCell;

impl Recipe {
    pub(crate) fn has_pattern(&self) -> bool {
        self.0.pattern.is_some()
    }

    /// Whether one layout matches both, and nothing but their order says which of them is meant.
    /// `overlap` tells whether an item can be both an ingredient of this and one of the other.
    pub(crate) fn lies_like(&self, other: &Self, overlap: impl Fn(usize, usize) -> bool) -> bool {
        if self.total_units() != other.total_units() {
            return false;
        }
        match (&self.0.pattern, &other.0.pattern) {
            (Some(own), Some(its)) => {
                let is_alike = |cells: &Vec<(PatternCell, usize)>| {
                    cells.len() == own.0[0].len()
                        && (own.0[0].iter().zip(cells))
                            .all(|(mine, its)| mine.0 == its.0 && overlap(mine.1, its.1))
                };
                its.0.iter().any(is_alike)
            }
            (None, None) => {
                let (own, its) = (self.units(), other.units());
                let fits_of = |mine| (0..its.len()).filter(|it| overlap(mine, *it)).collect();
                let fits: Vec<_> = (0..own.len()).map(fits_of).collect();
                let mut allocation = Allocation::new(&fits, its.len());
                (its.iter().enumerate()).for_each(|(need, units)| allocation.ask(need, *units));
                for (supply, units) in own.iter().enumerate() {
                    allocation.rearrange_for(supply, *units);
                }
                allocation.is_met()
            }
            _ => false,
        }
    }
}
