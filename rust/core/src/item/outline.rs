//! The shape that an item has with its parts, and folded.

use std::sync::Arc;

use super::{Margins, Rotation, Rules, Shape, ShapeTooLarge};

/// The shape of an item whose parts or folding have changed it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Outline {
    margins: Margins,
    pub shape: Shape,
    /// A restore has foreseen it, and has yet to mount the parts.
    pub is_provisional: bool,
}

impl Outline {
    /// `base` with whole rows and columns added at its sides, or columns cut from its right. `None`
    /// if that changes nothing.
    pub fn new(base: &Shape, margins: Margins) -> Result<Option<Arc<Self>>, ShapeTooLarge> {
        if margins == Margins::default() {
            return Ok(None);
        }
        let base = base.turned(Rotation::NONE);
        let [left, top, right, bottom] = margins.map(i32::from);
        let (old_width, old_height) = (i32::from(base.size().0), i32::from(base.size().1));
        let size = (
            (left + old_width + right).max(1),
            (top + old_height + bottom).max(1),
        );
        let is_covered = |&(x, y): &(i32, i32)| {
            let (x, y) = (x - left, y - top);
            let is_in_base = (0..old_width).contains(&x) && (0..old_height).contains(&y);
            !is_in_base
                || base
                    .cells()
                    .binary_search_by_key(&(y as u8, x as u8), |&(x, y)| (y, x))
                    .is_ok()
        };
        let (width, height) = Shape::new(size, &[])?.turned(Rotation::NONE).size();
        let all = (0..i32::from(height)).flat_map(|y| (0..i32::from(width)).map(move |x| (x, y)));
        let shape = Shape::new(size, &all.filter(is_covered).collect::<Vec<_>>())?;
        Ok(Some(Arc::new(Self {
            margins,
            shape,
            is_provisional: false,
        })))
    }

    /// Like [`new`](Self::new), but it stays as it is while parts come and go.
    pub fn provisional(base: &Shape, margins: Margins) -> Option<Arc<Self>> {
        let shape = Self::new(base, margins)
            .ok()?
            .map_or_else(|| base.clone(), |it| it.shape.clone());
        Some(Arc::new(Self {
            margins,
            shape,
            is_provisional: true,
        }))
    }

    pub fn margins_of(outline: &Option<Arc<Self>>) -> Margins {
        outline
            .as_ref()
            .map_or_else(Margins::default, |it| it.margins)
    }
}

/// Adds up what folding and parts do to an item's shape.
#[derive(Default)]
pub(crate) struct Growth {
    largest: Margins,
    added: Margins,
}

impl Growth {
    pub fn add_fold(&mut self, rules: &Rules, is_folded: bool) {
        let shrink = rules.abilities().fold_shrink.filter(|_| is_folded);
        self.added[2] = self.added[2].saturating_sub(shrink.unwrap_or(0).into());
    }

    pub fn add_part(&mut self, rules: &Rules, is_folded: bool) {
        self.add_fold(rules, is_folded);
        if let Some(part) = &rules.abilities().attachment {
            for (side, cells) in part.grow.into_iter().enumerate() {
                match part.adds_up {
                    true => self.added[side] = self.added[side].saturating_add(cells),
                    false => self.largest[side] = self.largest[side].max(cells),
                }
            }
        }
    }

    pub fn margins(&self) -> Margins {
        std::array::from_fn(|side| self.largest[side].saturating_add(self.added[side]))
    }
}
