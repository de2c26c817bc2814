//! The in-engine tests: the other half of `tests/harness`.

mod event;
pub mod faults;
mod file_run;
mod judge;
mod venue;

use std::path::Path;

use self::file_run::FileRun;
use self::venue::Venue;
use crate::engine::Godot;
use crate::error::Result;
use crate::postgres::ClusterAccess;
use crate::scoreboard::TestResults;
use crate::screen::Screen;
use crate::windows::stage::WineStage;
use crate::{files, workspace};

/// A test file, and the part of a name that selects its tests.
pub struct TestSelection {
    /// Relative to the test project, such as `api/backpacks/test_slots.gd`.
    pub file: String,
    name_part: String,
    /// The largest packet that the peers of its tests may send, in bytes.
    packet_cap: Option<u32>,
    /// The database that its tests and their peers are told of.
    database: Option<ClusterAccess>,
}

impl TestSelection {
    /// The same tests, with the packet limit of Epic Online Services.
    pub fn capped(self) -> Self {
        let packet_cap = Some(1170);
        Self { packet_cap, ..self }
    }

    pub fn with_database(self, access: ClusterAccess) -> Self {
        let database = Some(access);
        Self { database, ..self }
    }

    /// What its results go by.
    pub fn name(&self) -> String {
        match self.packet_cap {
            Some(_) => format!("capped/{}", self.file),
            None => self.file.clone(),
        }
    }
}

/// The files in a folder of the test project that may have tests that match `filter`.
pub fn select(folder: &str, filter: &str) -> Result<Vec<TestSelection>> {
    let root = workspace::tests().join(folder);
    let mut selections = Vec::new();
    for path in files::list(&root)?
        .into_iter()
        .filter(|path| is_test_file(path))
    {
        let file = format!("{folder}/{}", files::with_slashes(&path));
        let source = files::read_text(&root.join(&path))?;
        if let Some(name_part) = name_part(filter, &file, &source) {
            selections.push(TestSelection {
                file,
                name_part: name_part.into(),
                packet_cap: None,
                database: None,
            });
        }
    }
    Ok(selections)
}

pub fn run_headless(godot: &Godot, selection: &TestSelection) -> Result<TestResults> {
    run(godot, Venue::Headless, selection)
}

pub fn run_in_window(godot: &Godot, selection: &TestSelection) -> Result<TestResults> {
    run(godot, Venue::Window(&Screen::open()?), selection)
}

pub fn run_in_editor(godot: &Godot, selection: &TestSelection) -> Result<TestResults> {
    run(godot, Venue::Editor(&Screen::open()?), selection)
}

pub fn run_under_wine(
    godot: &Godot,
    stage: &WineStage,
    selection: &TestSelection,
) -> Result<TestResults> {
    run(godot, Venue::Wine(stage), selection)
}

/// Runs a file's tests. After a crash or a timeout, the rest run in a new process.
fn run(godot: &Godot, venue: Venue, selection: &TestSelection) -> Result<TestResults> {
    let mut results = TestResults::default();
    let mut done = Vec::new();
    while FileRun::new(godot, venue, selection, &mut done, &mut results)?.run()? {}
    Ok(results)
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
