//! Between a cell's text and a value.

use super::DecimalMark;
use crate::literal::{BareEntries, BareItems, Literal, LiteralParser, SyntaxError};

/// Why a cell has no value.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's text documents it")]
pub enum CellError {
    #[error(
        "\"{0}\" could be {1} or {2}, so write it with no mark for thousands, or add a decimal"
    )]
    Ambiguous(String, String, String),
    #[error("{0} is the error of a spreadsheet's formula")]
    Formula(String),
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
}

/// How a column's cells are written, which follows from its property's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellForm {
    /// As it is, whatever it looks like.
    Text,
    /// A whole number.
    Whole,
    /// Any number.
    Real,
    /// `a, b`, with or without brackets.
    List {
        /// Whether `2,5` may be one entry.
        of_reals: bool,
    },
    /// `a: 1, b: 2`, with or without braces.
    Map {
        /// Whether `2,5` may be one value.
        of_reals: bool,
    },
    /// One word, which may have any punctuation, or else a value in quotes or brackets.
    Other,
}

impl CellForm {
    /// The value of a cell that is not empty.
    pub fn read(self, cell: &str, mark: DecimalMark) -> Result<Literal, CellError> {
        let parser = |of_reals| {
            let mut parser = LiteralParser::new(cell);
            parser.has_decimal_commas = of_reals && mark.is_comma();
            parser
        };
        Ok(match self {
            Self::Text => Literal::text(cell),
            Self::Whole | Self::Real => Literal::Word(mark.standardize(cell, self == Self::Whole)?),
            Self::List { of_reals } => {
                let items = parser(of_reals).whole(LiteralParser::items)?;
                Literal::List(only_list(&items).map(<[_]>::to_vec).unwrap_or(items))
            }
            Self::Map { of_reals } if !is_braced(cell) => {
                Literal::Map(parser(of_reals).whole(LiteralParser::entries)?)
            }
            Self::Other if !is_bracketed(cell) => Literal::word(cell),
            Self::Map { .. } | Self::Other => Literal::parse(cell)?,
        })
    }

    /// The cell that [`read`](Self::read) turns into `value`.
    pub fn write(self, value: &Literal) -> String {
        let short = match (self, value) {
            (Self::Text, _) => return value.as_text().unwrap_or_default().to_owned(),
            (Self::List { .. }, Literal::List(items)) if only_list(items).is_none() => {
                BareItems(items).to_string()
            }
            (Self::Map { .. }, Literal::Map(entries)) => BareEntries(entries).to_string(),
            _ => String::new(),
        };
        let is_misread = matches!(self, Self::Map { .. }) && is_braced(&short);
        match short.is_empty() || is_misread {
            true => value.to_string(),
            false => short,
        }
    }
}

fn only_list(items: &[Literal]) -> Option<&[Literal]> {
    items.first().filter(|_| items.len() == 1)?.as_list()
}

fn is_braced(cell: &str) -> bool {
    cell.starts_with('{') || cell.starts_with("Dictionary[")
}

fn is_bracketed(cell: &str) -> bool {
    let after_name = cell.trim_start_matches(|it: char| it.is_ascii_alphanumeric());
    cell.starts_with(['"', '{']) || cell.starts_with("&\"") || after_name.starts_with(['(', '['])
}
