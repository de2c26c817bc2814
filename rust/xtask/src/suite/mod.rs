//! The in-engine tests: the other half of `tests/harness`.

mod event;
pub mod faults;
mod judge;
mod session;
mod venue;

use std::path::Path;

use self::session::Session;
pub use self::venue::Venue;
use crate::engine::Godot;
use crate::error::Result;
use crate::report::Tally;
use crate::{files, workspace};

/// A test file, and the part of a name that selects its tests.
pub struct Selection {
    /// Relative to the test project, such as `api/test_slots.gd`.
    pub file: String,
    name_part: String,
}

/// The files in a folder of the test project that may have tests that match `filter`.
pub fn select(folder: &str, filter: &str) -> Result<Vec<Selection>> {
    let root = workspace::tests().join(folder);
    let mut selections = Vec::new();
    for path in files::list(&root)?
        .into_iter()
        .filter(|path| is_test_file(path))
    {
        let file = format!("{folder}/{}", files::with_slashes(&path));
        let source = files::read_text(&root.join(&path))?;
        if let Some(name_part) = name_part(filter, &file, &source) {
            selections.push(Selection {
                file,
                name_part: name_part.into(),
            });
        }
    }
    Ok(selections)
}

/// Runs a file's tests. After a crash or a timeout, the rest run in a new process.
pub fn run(godot: &Godot, venue: Venue, selection: &Selection) -> Result<Tally> {
    let mut tally = Tally::default();
    let mut done = Vec::new();
    while Session::new(godot, venue, selection, &mut done, &mut tally)?.run()? {}
    Ok(tally)
}

fn is_test_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b"test_") && files::has_extension(path, "gd")
}

/// A filter is part of a file's path, part of a test's name, or both as `FILE::TEST`.
fn name_part<'a>(filter: &'a str, file: &str, source: &str) -> Option<&'a str> {
    if let Some((file_part, name_part)) = filter.split_once("::") {
        return file.contains(file_part).then_some(name_part);
    }
    if file.contains(filter) {
        return Some("");
    }
    // Starting Godot for every file is slow, but only Godot knows the tests that one inherits.
    let extends_test = |line: &str| line.starts_with("extends \"test_");
    let may_inherit = source.lines().any(extends_test);
    let defines = source
        .lines()
        .any(|line| line.starts_with("func test_") && line.contains(filter));
    (defines || may_inherit).then_some(filter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_selects_files_or_tests() {
        let (file, source) = ("api/test_grid.gd", "extends TestCase\nfunc test_rotates():");
        assert_eq!(name_part("", file, source), Some(""));
        assert_eq!(name_part("grid", file, source), Some(""));
        assert_eq!(name_part("rotates", file, source), Some("rotates"));
        assert_eq!(name_part("grid::rot", file, source), Some("rot"));
        assert_eq!(name_part("slots::rot", file, source), None);
        assert_eq!(name_part("swaps", file, source), None);
        assert_eq!(
            name_part("swaps", file, "extends \"test_slots.gd\""),
            Some("swaps")
        );
    }
}
