//! From a file's bytes to its text.

use encoding_rs::{UTF_8, WINDOWS_1252};

use crate::limits;

/// Why a file is not read at all.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's text documents it")]
pub enum TextError {
    #[error("The file is larger than {} MiB, which is the limit.", limits::FILE_BYTES >> 20)]
    TooLarge,
    #[error("The file is not text, or is damaged. Save it as UTF-8 text, such as \"CSV UTF-8\".")]
    NotText,
}

/// To be asked before a file is read.
pub fn check_file_size(bytes: u64) -> Result<(), TextError> {
    (bytes <= limits::FILE_BYTES)
        .then_some(())
        .ok_or(TextError::TooLarge)
}

/// Reads UTF-8, UTF-16 with a byte order mark, or else Windows-1252. Lines then end in `\n`.
/// On the web it reads UTF-8 only.
pub fn decode(bytes: &[u8]) -> Result<String, TextError> {
    check_file_size(bytes.len() as u64)?;
    let (text, is_damaged) = if cfg!(target_family = "wasm") {
        // The decoder comes with all its code pages, which would be a twelfth of the download.
        let text = str::from_utf8(bytes).map_err(|_| TextError::NotText)?;
        (text.trim_start_matches('\u{feff}').into(), false)
    } else {
        let unmarked = str::from_utf8(bytes).map_or(WINDOWS_1252, |_| UTF_8);
        let (text, _, is_damaged) = unmarked.decode(bytes);
        (text, is_damaged)
    };
    if is_damaged || text.contains('\0') {
        return Err(TextError::NotText);
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
