//! The dialect of RON that items are written in, and how long their text is.

use std::fmt;

use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::Serialize;

use crate::limits;
use crate::refusal::Refusal;

/// RON counts several levels for each level of item data.
const RON_LEVELS: usize = 12 * limits::DATA_LEVELS;

pub(crate) fn options() -> ron::Options {
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME)
        .with_recursion_limit(RON_LEVELS)
}

fn one_line() -> PrettyConfig {
    PrettyConfig::new().depth_limit(0)
}

/// Writes `value` as it stands in a save: on one line.
pub(crate) fn write(text: &mut impl fmt::Write, value: &impl Serialize) -> Result<(), Refusal> {
    (options().to_writer_pretty(text, value, one_line())).map_err(|_| Refusal::Invalid)
}

/// The length of `value` in a save.
pub(crate) fn text_bytes(value: &impl Serialize) -> Result<usize, Refusal> {
    let mut counter = Counter::default();
    write(&mut counter, value).and(Ok(counter.bytes))
}

/// [`text_bytes`] for a value with long strings, which RON escapes one character at a time although
/// most need no escape.
pub(super) fn long_text_bytes(value: &impl Serialize) -> Result<usize, Refusal> {
    let mut counter = Counter {
        bytes: 0,
        refuses_escapes: true,
    };
    let unescaped = one_line().escape_strings(false);
    match options().to_writer_pretty(&mut counter, value, unescaped) {
        Ok(()) => Ok(counter.bytes),
        Err(_) => text_bytes(value),
    }
}

#[derive(Default)]
struct Counter {
    bytes: usize,
    /// It fails at anything that may be written otherwise with escapes. A `#` marks a raw string.
    refuses_escapes: bool,
}

impl fmt::Write for Counter {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let is_literal = |byte| matches!(byte, b' '..=b'~') & !matches!(byte, b'#' | b'\'' | b'\\');
        // Without an early end, it is checked many bytes at a time.
        if self.refuses_escapes && !text.bytes().fold(true, |all, it| all & is_literal(it)) {
            return Err(fmt::Error);
        }
        self.bytes += text.len();
        Ok(())
    }
}

/// An upper bound of `text` as a string in a save, where a character may be escaped.
pub(super) fn quoted_bytes(text: &str) -> usize {
    const ESCAPED: usize = 6;
    let size = |byte| if needs_no_escape(byte) { 1 } else { ESCAPED };
    2 + text.bytes().map(size).sum::<usize>()
}

pub(super) fn needs_no_escape(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_is_counted_as_it_is_written_whatever_it_holds() {
        for character in ('\0'..='\u{ff}').chain(['\u{301}', '\u{200b}', '語']) {
            let value = (1.5, [format!("a{character}b"), "plain".into()]);
            let mut text = String::new();
            write(&mut text, &value).unwrap();
            assert_eq!(long_text_bytes(&value), Ok(text.len()), "{character:?}");
        }
    }
}
