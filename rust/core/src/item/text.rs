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

/// [`write`] for a value that may have long strings. RON escapes those one character at a time, although
/// most need no escape.
pub(super) fn write_long(text: &mut String, value: &impl Serialize) -> Result<(), Refusal> {
    let (start, unescaped) = (text.len(), one_line().escape_strings(false));
    let is_written = options()
        .to_writer_pretty(&mut *text, value, unescaped)
        .is_ok();
    // A `#` may mark a raw string. Without an early end, many bytes are checked at a time.
    let is_literal = |byte| matches!(byte, b' '..=b'~') & !matches!(byte, b'#' | b'\'' | b'\\');
    if is_written && (text[start..].bytes()).fold(true, |all, it| all & is_literal(it)) {
        return Ok(());
    }
    text.truncate(start);
    write(text, value)
}

/// The length of `value` in a save.
pub(crate) fn text_bytes(value: &impl Serialize) -> Result<usize, Refusal> {
    struct Counter(usize);

    impl fmt::Write for Counter {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 += text.len();
            Ok(())
        }
    }

    let mut counter = Counter(0);
    write(&mut counter, value).and(Ok(counter.0))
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
    fn the_quick_way_writes_the_same_whatever_a_string_holds() {
        for character in ('\0'..='\u{ff}').chain(['\u{301}', '\u{200b}', '語']) {
            let value = (1.5, [format!("a{character}b"), "plain".into()]);
            let [mut quick, mut usual] = ["é", "é"].map(String::from);
            write_long(&mut quick, &value).unwrap();
            write(&mut usual, &value).unwrap();
            assert_eq!(quick, usual);
        }
    }
}
