//! A value as it is written, before anyone knows its type.
//!
//! The syntax is that of Godot's text resources, which includes JSON. For cells that people type,
//! text needs no quotes, and entries may also be parted by `;`, `|` or a line break.

mod display;
mod parser;

pub(crate) use self::display::{BareEntries, BareItems};
pub(crate) use self::parser::LiteralParser;
pub use self::parser::SyntaxError;

/// A value as it is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    /// Without quotes: a number, `true`, `null`, or text.
    Word(String),
    /// In quotes.
    Text(String),
    /// `&"name"`.
    Name(String),
    /// `[a, b]`.
    List(Vec<Self>),
    /// `{key: value}`.
    Map(Vec<(Self, Self)>),
    /// `Vector2i(2, 3)`, or `(2, 3)` with no name. Nothing is ever called.
    Call(String, Vec<Self>),
}

/// What a [`Literal::Word`] is where any type would do.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Meaning {
    Null,
    Flag(bool),
    Whole(i64),
    Real(f64),
    Text,
}

impl Meaning {
    /// A number with a leading zero, such as `007`, is text.
    pub fn of(word: &str) -> Self {
        let digits = word.strip_prefix('-').unwrap_or(word).as_bytes();
        match (word, digits) {
            ("null", _) => Self::Null,
            ("true" | "TRUE", _) => Self::Flag(true),
            ("false" | "FALSE", _) => Self::Flag(false),
            ("inf", _) => Self::Real(f64::INFINITY),
            ("-inf" | "inf_neg", _) => Self::Real(f64::NEG_INFINITY),
            ("nan", _) => Self::Real(f64::NAN),
            (_, [b'0', b'0'..=b'9', ..]) => Self::Text,
            (_, [b'0'..=b'9', ..]) => (word.parse().map(Self::Whole))
                .or_else(|_| word.parse().map(Self::Real))
                .unwrap_or(Self::Text),
            _ => Self::Text,
        }
    }
}

impl Literal {
    /// Reads the whole of `text` as one value.
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        LiteralParser::new(text).whole(LiteralParser::value)
    }

    /// Text, in quotes only if it would otherwise be read as something else.
    pub fn text(text: &str) -> Self {
        let is_bare = !text.is_empty()
            && text.trim() == text
            && !text.contains(|it: char| it.is_control() || parser::is_punctuation(it))
            && Meaning::of(text) == Meaning::Text;
        match is_bare {
            true => Self::Word(text.to_owned()),
            false => Self::Text(text.to_owned()),
        }
    }

    /// A whole number, `true` or `false`, or anything else that is written plainly.
    pub fn word(value: impl ToString) -> Self {
        Self::Word(value.to_string())
    }

    /// A number that stays a float where any type would do.
    pub fn real(number: f64) -> Self {
        Self::Word(format!("{number:?}").to_lowercase())
    }

    /// No value.
    pub fn null() -> Self {
        Self::word("null")
    }

    /// A dictionary of properties.
    pub fn properties<'a>(entries: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        let entries = entries.into_iter();
        Self::Map(entries.map(|(key, it)| (Self::text(key), it)).collect())
    }

    /// Whether it is `null`.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Word(word) if word == "null")
    }

    /// Whether it is `null`, or has no characters or entries.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Word(_) => self.is_null(),
            Self::Text(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Map(entries) => entries.is_empty(),
            Self::Name(_) | Self::Call(..) => false,
        }
    }

    /// Its characters, with or without quotes.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Word(text) | Self::Text(text) | Self::Name(text) => Some(text),
            _ => None,
        }
    }

    /// The entries of a list or a packed array.
    pub fn as_list(&self) -> Option<&[Self]> {
        match self {
            Self::List(items) => Some(items),
            Self::Call(name, items) if name.starts_with("Packed") => Some(items),
            _ => None,
        }
    }

    /// The value of a dictionary's key.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Map(entries) = self else {
            return None;
        };
        let found = entries.iter().rfind(|(it, _)| it.as_text() == Some(key));
        found.map(|(_, value)| value)
    }

    /// A number. One that is too large for a float is none.
    pub fn to_real(&self) -> Option<f64> {
        let text = self.as_text()?;
        match Meaning::of(text) {
            Meaning::Real(special) if !text.contains(|it: char| it.is_ascii_digit()) => {
                Some(special)
            }
            _ => text.parse().ok().filter(|it: &f64| it.is_finite()),
        }
    }

    /// A whole number, which may be written as `5.0`.
    pub fn to_whole(&self) -> Option<i64> {
        const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        self.as_text()?.parse().ok().or_else(|| {
            let real = self.to_real()?;
            (real.fract() == 0.0 && real.abs() <= EXACT).then_some(real as i64)
        })
    }

    /// Yes or no, in the ways that people and spreadsheets write them.
    pub fn to_flag(&self) -> Option<bool> {
        match self.as_text()?.to_lowercase().as_str() {
            "true" | "yes" | "y" | "x" | "on" | "1" | "wahr" | "vrai" | "verdadero" => Some(true),
            "false" | "no" | "n" | "off" | "0" | "falsch" | "faux" | "falso" => Some(false),
            _ => None,
        }
    }

    /// The parts of a vector: `2x3`, `2, 3`, `(2, 3)`, `[2, 3]` or `Vector2i(2, 3)`.
    pub fn to_parts(&self) -> Option<Vec<Self>> {
        match self {
            Self::List(parts) | Self::Call(_, parts) => Some(parts.clone()),
            Self::Map(_) => None,
            Self::Word(text) | Self::Text(text) | Self::Name(text) => {
                let parts = text.split([',', ';', ' ', 'x', 'X', '×']);
                let parts = parts.filter(|it| !it.is_empty());
                Some(parts.take(MOST_PARTS + 1).map(Self::word).collect())
            }
        }
    }

    /// Visits it and all that it holds.
    pub fn for_each(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        match self {
            Self::List(items) | Self::Call(_, items) => {
                items.iter().for_each(|it| it.for_each(visit));
            }
            Self::Map(entries) => {
                let both = entries.iter().flat_map(|(key, value)| [key, value]);
                both.for_each(|it| it.for_each(visit));
            }
            _ => {}
        }
    }
}

/// Those of a `Projection`.
const MOST_PARTS: usize = 16;
