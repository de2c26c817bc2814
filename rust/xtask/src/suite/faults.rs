//! Proves that the harness fails tests that are broken on purpose.

use super::{TestSelection, Venue};
use crate::engine::Godot;
use crate::error::Result;
use crate::scoreboard::TestResults;

pub const FILE: &str = "harness/self_test/faults.gd";

/// Each test of the file, with words from the reason why it must fail.
const FAULTS: [(&str, &str); 14] = [
    ("test_failed_check", "expected 1.0, got 1"),
    ("test_no_check", "made no check"),
    ("test_script_error", "SCRIPT ERROR"),
    ("test_stray_warning", "WARNING: stray"),
    ("test_absent_error", "no Error with \"absent\""),
    ("test_condition_never_met", "still not true"),
    ("test_leaked_node", "leaked 1 node"),
    ("test_crash", "did not finish"),
    ("test_early_quit", "did not finish"),
    ("test_endless_loop", "timed out"),
    ("test_packet_over_the_cap", "1171 bytes is over the cap"),
    ("test_failed_check_in_peer", "expected 1.0, got 1"),
    ("test_leak_in_peer", "leaked at exit"),
    ("test_crash_in_peer", "the peer is gone"),
];

pub fn run(godot: &Godot) -> Result<TestResults> {
    let selection = TestSelection {
        file: FILE.into(),
        name_part: String::new(),
        packet_cap: None,
        database: None,
    }
    .capped();
    let failures = super::run(godot, Venue::Headless, &selection)?.failures;
    let mut results = TestResults::default();
    for (test, reason) in FAULTS {
        let name = format!("{FILE}::{test}");
        let failure = (failures.iter()).find(|failure| failure.name.ends_with(&name));
        let given = failure
            .map(|failure| failure.problems.join("\n"))
            .unwrap_or_default();
        let problem =
            (!given.contains(reason)).then(|| format!("should fail with {reason:?}\n{given}"));
        results.add(name, problem.into_iter().collect());
    }
    Ok(results)
}
