//! Writes a value so that the parser gives it back.

use std::fmt::{self, Display, Formatter, Write};

use super::Literal;

/// A list without its brackets.
pub struct BareItems<'a>(pub &'a [Literal]);

/// A dictionary without its braces.
pub struct BareEntries<'a>(pub &'a [(Literal, Literal)]);

struct Quoted<'a>(&'a str);

impl Display for Literal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(word) => f.write_str(word),
            Self::Text(text) => Quoted(text).fmt(f),
            Self::Name(name) => write!(f, "&{}", Quoted(name)),
            Self::List(items) => write!(f, "[{}]", BareItems(items)),
            Self::Map(entries) => write!(f, "{{{}}}", BareEntries(entries)),
            Self::Call(name, arguments) => write!(f, "{name}({})", BareItems(arguments)),
        }
    }
}

impl Display for BareItems<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        (self.0.iter().enumerate()).try_for_each(|(index, it)| write!(f, "{}{it}", comma(index)))
    }
}

impl Display for BareEntries<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, (key, value)) in self.0.iter().enumerate() {
            let key: &dyn Display = match key {
                Literal::Word(word) if word.contains([':', '=']) => &Quoted(word),
                key => key,
            };
            write!(f, "{}{key}: {value}", comma(index))?;
        }
        Ok(())
    }
}

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for character in self.0.chars() {
            match character {
                '"' | '\\' => write!(f, "\\{character}")?,
                '\n' => f.write_str("\\n")?,
                _ if character.is_control() => write!(f, "\\u{:04x}", u32::from(character))?,
                _ => f.write_char(character)?,
            }
        }
        f.write_char('"')
    }
}

fn comma(index: usize) -> &'static str {
    if index == 0 { "" } else { ", " }
}
