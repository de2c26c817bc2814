//! Numbers with a decimal point or a decimal comma, and with their thousands set apart.

use super::{CellError, guard};
use crate::spelling::excerpt;

const MARKS: [char; 2] = ['.', ','];
const GROUP_SPACES: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// What a table's other numbers say about one such as `1,250`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// Its unmistakable numbers all have this one.
    Shown(char),
    /// It has no such number, and tables with its separator mostly have this one.
    Usual(char),
    /// It has numbers of both kinds.
    Mixed,
}

impl DecimalMark {
    pub(super) fn of<'a>(cells: impl Iterator<Item = &'a str>, has_semicolons: bool) -> Self {
        let mut shown = cells.filter_map(|cell| {
            let text = tidy(cell);
            let mut readings = MARKS.into_iter().filter(|it| read(&text, *it).is_some());
            readings.next().filter(|_| readings.next().is_none())
        });
        match shown.next() {
            Some(mark) if shown.all(|it| it == mark) => Self::Shown(mark),
            Some(_) => Self::Mixed,
            None => Self::Usual(if has_semicolons { ',' } else { '.' }),
        }
    }

    pub(super) fn is_comma(self) -> bool {
        matches!(self, Self::Shown(',') | Self::Usual(','))
    }

    /// The number with a point and no groups. Text that is no number is left as it is.
    pub(super) fn standardize(self, cell: &str, is_whole: bool) -> Result<String, CellError> {
        let text = tidy(cell);
        let (with_point, with_comma) = match MARKS.map(|mark| read(&text, mark)) {
            [Some(first), Some(second)] if first != second => (first, second),
            [first, second] => return Ok(first.or(second).unwrap_or_else(|| cell.to_owned())),
        };
        let mark = match self {
            Self::Shown(mark) => Some(mark),
            // Nobody writes a whole number with three decimals, or a fraction the unusual way.
            Self::Usual(mark) if text.contains(mark) != is_whole => Some(mark),
            _ => None,
        };
        match mark {
            Some('.') => Ok(with_point),
            Some(_) => Ok(with_comma),
            None => Err(CellError::Ambiguous(excerpt(cell), with_point, with_comma)),
        }
    }
}

fn tidy(cell: &str) -> String {
    guard::trim(cell).replace('−', "-")
}

/// The standard form of `text`, if it is a number with this decimal mark.
fn read(text: &str, mark: char) -> Option<String> {
    let (sign, unsigned) = match text.strip_prefix('-') {
        Some(unsigned) => ("-", unsigned),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let (digits, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let is_group_mark = |it: char| MARKS.contains(&it) || GROUP_SPACES.contains(&it);
    if let Some((first, others)) = whole.split_once(is_group_mark) {
        let is_grouped = (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && exponent.is_empty()
            && others.split(is_group_mark).all(|it| it.len() == 3);
        is_grouped.then_some(())?;
    }
    let (whole, point) = (whole.replace(is_group_mark, ""), ".");
    let point = if fraction.is_empty() { "" } else { point };
    let number = format!("{sign}{whole}{point}{fraction}{exponent}");
    let is_plain = (whole.bytes().chain(fraction.bytes())).all(|it| it.is_ascii_digit());
    (is_plain && number.parse::<f64>().is_ok()).then_some(number)
}
