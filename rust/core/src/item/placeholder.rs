//! The kind of an item that a player has not found yet: a footprint, and nothing else.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::{Definition, Draft, Footprint, Name, Rules, WeakDefinition};

/// No file can have such a base name. The rows follow, as in `##.` for two covered cells and a free one.
const PREFIX: &str = "ns/unknown/";
/// Past this many, those that no item uses are forgotten.
const CACHED: usize = 256;

thread_local! {
    /// Definitions are equal only if they are the same one.
    static KNOWN: RefCell<FxHashMap<Name, WeakDefinition>> = RefCell::default();
}

impl Definition {
    pub(crate) fn placeholder_of(footprint: &Footprint) -> Option<Self> {
        let (width, height) = footprint.size();
        let mut rows = vec![vec![b'.'; width.into()]; height.into()];
        for &(x, y) in footprint.cells() {
            rows[usize::from(y)][usize::from(x)] = b'#';
        }
        let rows = rows.join(&b'/');
        Self::placeholder(&format!("{PREFIX}{}", String::from_utf8_lossy(&rows)))
    }

    /// `None` unless `id` is that of a placeholder.
    pub(crate) fn placeholder(id: &str) -> Option<Self> {
        let rows = id.strip_prefix(PREFIX)?;
        if let Some(known) = KNOWN.with_borrow(|known| known.get(id)?.upgrade()) {
            return Some(known);
        }
        let mut draft = Draft {
            id: id.into(),
            ..Draft::default()
        };
        let side = 0..i32::from(crate::limits::SHAPE_SIDE);
        for (y, row) in side.clone().zip(rows.split('/')) {
            for (x, cell) in side.clone().zip(row.bytes()) {
                draft.cells.extend((cell == b'#').then_some((x, y)));
                draft.size = Some((x + 1, y + 1));
            }
        }
        let definition = Self::from(draft.compile().ok()?);
        KNOWN.with_borrow_mut(|known| {
            if known.len() >= CACHED {
                known.retain(|_, it| it.upgrade().is_some());
            }
            known.insert(draft.id, definition.downgrade());
        });
        Some(definition)
    }
}

impl Rules {
    /// Whether it stands for any item of its footprint that a player has not found yet.
    pub fn is_placeholder(&self) -> bool {
        self.id.starts_with(PREFIX)
    }
}
