//! Tells the tests that Wine or a trimmed engine cannot run from those that have failed.

use crate::scoreboard::{SkippedTest, TestFailure, TestResults};

/// The classes of engine modules that some tests use, and that the addon does without in a game.
const OPTIONAL_CLASSES: [&str; 4] = [
    "CSGBox3D",
    "RegEx",
    "WebRTCMultiplayerPeer",
    "WebSocketMultiplayerPeer",
];

/// Windows 10 can rename over a file whose reader allows that, and Wine 8 cannot.
const NEEDS_RENAME_OVER_READER: &str = "files::a_save_that_another_program_is_reading_is_replaced";

pub fn set_apart(mut results: TestResults) -> TestResults {
    for failure in std::mem::take(&mut results.failures) {
        match reason_to_skip(&failure) {
            Some(reason) => results.skipped.push(SkippedTest {
                name: failure.name,
                reason,
            }),
            None => results.failures.push(failure),
        }
    }
    results
}

/// Only a test's first problem counts, so that what is missing hides no failure before it.
fn reason_to_skip(failure: &TestFailure) -> Option<String> {
    let problem = failure.problems.first()?;
    if failure.name == NEEDS_RENAME_OVER_READER && problem.contains("(os error 5)") {
        return Some("this Wine cannot rename over a file that is open".into());
    }
    missing_class(problem).map(|class| format!("this Godot was built without {class}"))
}

/// The first wording is GDScript's, and the second that of `OptionalClass.make()`.
fn missing_class(problem: &str) -> Option<&'static str> {
    OPTIONAL_CLASSES.into_iter().find(|class| {
        problem.contains(&format!("Identifier \"{class}\" not declared"))
            || problem.ends_with(&format!("the engine lacks {class}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_test_that_stops_at_an_optional_class_is_skipped() {
        let no_regex = r#"SCRIPT ERROR: Parse Error: Identifier "RegEx" not declared in the"#;
        let mut results = TestResults::default();
        for (name, problems) in [
            ("parses", [no_regex, "the file did not load"]),
            ("asks", ["a.gd:3: the engine lacks CSGBox3D", "a.gd:4: no"]),
            ("fails first", ["a.gd:3: expected 1, got 2", no_regex]),
            ("ours", [r#"Identifier "NsBackpack" not declared"#, ""]),
        ] {
            results.add(name, problems.map(String::from).into());
        }
        let results = set_apart(results);
        let skipped: Vec<_> = results.skipped.iter().map(|it| &it.name).collect();
        let failed: Vec<_> = results.failures.iter().map(|it| &it.name).collect();
        assert_eq!(skipped, ["parses", "asks"]);
        assert_eq!(failed, ["fails first", "ours"]);
        assert_eq!(results.passed, 0);
    }
}
