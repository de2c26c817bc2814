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

/// Writes `value` as it stands in a save: on one line.
pub(crate) fn write(text: &mut impl fmt::Write, value: &impl Serialize) -> Result<(), Refusal> {
    let one_line = PrettyConfig::new().depth_limit(0);
    (options().to_writer_pretty(text, value, one_line)).map_err(|_| Refusal::Invalid)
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
