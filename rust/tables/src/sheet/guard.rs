//! The apostrophe that makes a spreadsheet, and the import, take a cell as plain text.

use super::{CellError, FENCE, NOTE};
use crate::literal::Meaning;

const GUARD: char = '\'';
/// The last four are the full-width forms, which some spreadsheets run too.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
const FORMULA_ERRORS: [&str; 9] = [
    "#DIV/0!", "#ERROR!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!",
];

/// Without the spaces around it, visible or not.
pub fn trim(cell: &str) -> &str {
    cell.trim_matches(|it: char| it.is_whitespace() || it == '\u{feff}' || it == '\u{200b}')
}

/// Guards text that would be run, or would not come back as it is.
pub fn add(text: String) -> String {
    let is_misread = text.strip_prefix(GUARD).is_some_and(may_be_guarded);
    match is_misread || needs_guard(&text) {
        true => format!("{GUARD}{text}"),
        false => text,
    }
}

/// The text that a cell stands for. A name such as `'Tis` keeps its apostrophe.
pub fn remove(cell: &str) -> Result<Option<&str>, CellError> {
    let guarded = cell.trim_start().strip_prefix(GUARD);
    match (guarded.filter(|it| may_be_guarded(it)), trim(cell)) {
        (Some(text), _) => Ok(Some(text)),
        (_, "") => Ok(None),
        (_, error) if FORMULA_ERRORS.contains(&error) => Err(CellError::Formula(error.to_owned())),
        (_, text) if cell.starts_with(' ') => Ok(Some(without_quotes(text).unwrap_or(text))),
        (_, text) => Ok(Some(text)),
    }
}

/// In `a, "b"`, the space keeps the reader from seeing the quotes.
fn without_quotes(text: &str) -> Option<&str> {
    let inner = text.strip_prefix('"')?.strip_suffix('"')?;
    (!inner.contains('"')).then_some(inner)
}

fn needs_guard(text: &str) -> bool {
    let is_number = Meaning::of(text) != Meaning::Text && text.ends_with(char::is_numeric);
    let is_formula = text.starts_with(FORMULA_STARTS) && !is_number;
    let is_skipped = text.is_empty() || text.starts_with(NOTE) || text.starts_with(FENCE);
    is_formula || is_skipped || trim(text) != text
}

/// People also guard an id such as `007`, to keep its zeros.
fn may_be_guarded(text: &str) -> bool {
    let text = text.trim_start_matches(GUARD);
    needs_guard(text) || text.bytes().all(|it| it.is_ascii_digit())
}
