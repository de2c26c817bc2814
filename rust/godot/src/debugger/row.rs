//! One line of a list in the editor, which only draws it.

use godot::prelude::*;

use crate::convert::from_text;

/// The engine drops a message of over 8 MiB.
const CELL_CHARACTERS: usize = 400;
/// Of a row that cannot be selected.
const NO_KEY: i64 = -1;

/// The editor's script has the same numbers.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum RowTone {
    #[default]
    Plain,
    Waiting,
    Wrong,
}

#[derive(Default)]
pub struct DebugRow {
    /// The same from one view to the next, so that it stays selected.
    pub key: i64,
    /// The key of the row that it is under, or 0.
    pub parent: i64,
    pub tone: RowTone,
    pub cells: Vec<String>,
}

pub fn pack(rows: impl IntoIterator<Item = DebugRow>) -> VarArray {
    let shorten = |cell: &String| from_text(&String::from_iter(cell.chars().take(CELL_CHARACTERS)));
    let pack_row = |row: DebugRow| {
        let cells: PackedStringArray = row.cells.iter().map(shorten).collect();
        varray![row.key, row.parent, row.tone as i64, &cells].to_variant()
    };
    rows.into_iter().map(pack_row).collect()
}

/// Ends a list that has been cut short.
pub fn rest_row(left_out: usize) -> Option<DebugRow> {
    (left_out > 0).then(|| DebugRow {
        key: NO_KEY,
        tone: RowTone::Waiting,
        cells: vec![format!("and {left_out} more")],
        ..DebugRow::default()
    })
}
