//! Reading RON, and what to tell someone whose file cannot be read.

use ron::error::{Position, SpannedError};
use serde::de::DeserializeOwned;

use super::SaveFile;
use crate::item::SavedItem;
use crate::item::text::options;
use crate::limits;
use crate::save::SaveError;

/// A message may quote the file, which may be one huge word.
const CAUSE_CHARS: usize = 300;

/// Reads a file's bytes as UTF-8, or as the UTF-16 that an editor on Windows may have chosen.
pub(in crate::save) fn decode(bytes: Vec<u8>) -> Result<String, SaveError> {
    let unit: fn([u8; 2]) -> u16 = match bytes.first_chunk() {
        Some([0xFF, 0xFE]) => u16::from_le_bytes,
        Some([0xFE, 0xFF]) => u16::from_be_bytes,
        _ => {
            return String::from_utf8(bytes).map_err(|error| {
                let sound = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                not_text(&String::from_utf8_lossy(sound))
            });
        }
    };
    let mut text = String::new();
    for character in char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit)) {
        text.push(character.map_err(|_| not_text(&text))?);
    }
    Ok(text)
}

fn not_text(sound_part: &str) -> SaveError {
    let last_line = sound_part.rsplit('\n').next().unwrap_or_default();
    SaveError::Format {
        line: 1 + sound_part.matches('\n').count(),
        column: 1 + last_line.chars().count(),
        cause: "this is not UTF-8 text: the save is damaged, or has another encoding".to_owned(),
    }
}

/// As [`read`], but quicker for a save that is laid out as it was written.
pub(in crate::save) fn read_save(text: &str, most_bytes: usize) -> Result<SaveFile, SaveError> {
    let by_lines = (text.len() <= most_bytes).then(|| read_by_lines(text));
    by_lines
        .flatten()
        .map_or_else(|| read(text, most_bytes), Ok)
}

/// `None` at anything unusual or wrong, which RON then reads or explains.
fn read_by_lines(text: &str) -> Option<SaveFile> {
    let (header, rest) = text.split_once("\n    items: [\n")?;
    // The list must be the save's own, and not inside a comment or a string.
    let mut save: SaveFile = options().from_str(&format!("{header}\nitems: [])")).ok()?;
    let mut lines = rest.strip_suffix("\n    ],\n)\n")?.split('\n');
    for line in lines.by_ref().take(limits::ITEMS) {
        save.items.push(SavedItem::read_line(line)?);
    }
    lines.next().is_none().then_some(save)
}

/// Reads a text of at most `most_bytes`.
pub(in crate::save) fn read<T: DeserializeOwned>(
    text: &str,
    most_bytes: usize,
) -> Result<T, SaveError> {
    if text.len() > most_bytes {
        return Err(SaveError::TooLarge(most_bytes));
    }
    let text = text.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        return Err(SaveError::Empty);
    }
    options().from_str(text).map_err(|e| explain(text, &e))
}

fn explain(text: &str, error: &SpannedError) -> SaveError {
    use ron::Error::*;
    let diagnosis = match &error.code {
        ExpectedNamedStructLike("Save" | "Slot")
        | ExpectedDifferentStructName {
            expected: "Save" | "Slot",
            ..
        } => "this is not a save: ",
        Eof | ExpectedStringEnd | UnclosedBlockComment => "the save ends early: ",
        TrailingCharacters => "",
        // Every whole save ends with a parenthesis.
        _ if !has_parenthesis_from(text, error.span.end) => "the save ends early: ",
        _ => "",
    };
    SaveError::Format {
        line: error.span.start.line,
        column: error.span.start.col,
        cause: format!("{diagnosis}{:.CAUSE_CHARS$}", error.code.to_string()),
    }
}

fn has_parenthesis_from(text: &str, at: Position) -> bool {
    let lines = text.split_inclusive('\n').skip(at.line.saturating_sub(1));
    let mut rest = lines.flat_map(str::chars).skip(at.col.saturating_sub(1));
    rest.any(|character| character == ')')
}

/// The key that a save says it has.
pub(in crate::save) fn stated_key(save: &str) -> Option<String> {
    leading_key(save).or_else(|| {
        let whole = save
            .contains("key")
            .then(|| read::<SaveFile>(save, limits::SAVE_BYTES));
        whole?.ok()?.key
    })
}

/// The key where it is written. This reads nothing else, so a save that is damaged still has one.
fn leading_key(save: &str) -> Option<String> {
    fn after<'a>(text: &'a str, words: [&str; 3]) -> Option<&'a str> {
        (words.iter()).try_fold(text, |rest, word| rest.trim_start().strip_prefix(word))
    }
    let rest = after(save.trim_start_matches('\u{feff}'), ["(", "version", ":"])?;
    let rest = rest
        .trim_start()
        .trim_start_matches(|it: char| it.is_ascii_digit());
    let mut reader = ron::Deserializer::from_str(after(rest, [",", "key", ":"])?).ok()?;
    serde::Deserialize::deserialize(&mut reader).ok()
}
