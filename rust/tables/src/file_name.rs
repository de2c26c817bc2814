//! Ids, and the files that are named after them.

use crate::limits;

const STEM_BYTES: usize = 64;

/// Why a text is no id.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's text documents it")]
pub enum IdError {
    #[error("it has no id")]
    Empty,
    #[error("an id has at most {} characters", limits::ID_CHARACTERS)]
    TooLong,
    #[error("an id cannot hold a line break or another control character")]
    ControlCharacter,
}

/// Any other text is an id, since it is stored in its file and is not that file's path.
pub fn check_id(id: &str) -> Result<(), IdError> {
    match id.chars().count() {
        0 => Err(IdError::Empty),
        length if length > limits::ID_CHARACTERS => Err(IdError::TooLong),
        _ if id.contains(char::is_control) => Err(IdError::ControlCharacter),
        _ => Ok(()),
    }
}

/// A file's base name that is like `id`, is valid on every system and names no other folder.
/// `claim` takes a name and tells whether it was free. It gets names in lower case, since some file
/// systems ignore case.
pub fn free_file_stem(id: &str, mut claim: impl FnMut(&str) -> bool) -> String {
    let is_safe = |it: char| it.is_alphanumeric() || it == '-' || it == '_';
    let mut stem = id.replace(|it| !is_safe(it), "_");
    stem.truncate(stem.floor_char_boundary(STEM_BYTES));
    if stem.is_empty() || is_windows_device(&stem.to_lowercase()) {
        stem.push_str("_item");
    }
    if claim(&stem.to_lowercase()) {
        return stem;
    }
    // Counting from 1 would take quadratic time for many ids with one stem.
    let mut number = id.bytes().fold(0_u32, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    });
    loop {
        let numbered = format!("{stem}_{number:x}");
        if claim(&numbered.to_lowercase()) {
            return numbered;
        }
        number = number.wrapping_add(1);
    }
}

/// Windows can neither make nor check out a file of such a name, whatever its extension.
fn is_windows_device(stem: &str) -> bool {
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    let is_digit = |it: &str| it.chars().count() == 1 && it.starts_with(char::is_numeric);
    ["con", "prn", "aux", "nul"].contains(&stem) || port.is_some_and(is_digit)
}
