//! Decides from the logs of a test's processes whether it passed.

use super::event::HarnessEvent;
use crate::log::{self, LogLevel};

/// What one process wrote during one test.
pub struct Transcript {
    /// Such as `peer 1: `, or empty for the test's own process.
    pub label: String,
    pub lines: Vec<String>,
    /// How the process ended, if it should not have ended that way.
    pub bad_end: Option<String>,
}

/// Everything that is wrong with a test.
pub fn judge(transcripts: &[Transcript]) -> Vec<String> {
    let (mut problems, mut prints, mut checked) = (Vec::new(), Vec::new(), false);
    for transcript in transcripts {
        let findings = examine(transcript);
        let labelled = |text| format!("{}{text}", transcript.label);
        problems.extend(findings.problems.into_iter().map(labelled));
        prints.extend(findings.prints.map(labelled));
        checked |= findings.checked;
    }
    if problems.is_empty() && !checked {
        problems.push("the test made no check".into());
    }
    if !problems.is_empty() {
        problems.extend(prints);
    }
    problems
}

#[derive(Default)]
struct LogFindings {
    problems: Vec<String>,
    prints: Option<String>,
    checked: bool,
}

fn examine(transcript: &Transcript) -> LogFindings {
    let mut findings = LogFindings::default();
    let (mut expectations, mut engine_lines) = (Vec::new(), Vec::new());
    for line in &transcript.lines {
        match HarnessEvent::parse(line) {
            Some(HarnessEvent::Checked) => findings.checked = true,
            Some(HarnessEvent::Failure { message }) => findings.problems.push(message),
            Some(HarnessEvent::Expect { level, text, place }) => {
                expectations.push((level, text, place))
            }
            Some(other) => findings
                .problems
                .push(format!("only the test's own process may ask for {other:?}")),
            None => engine_lines.push(line.as_str()),
        }
    }

    let (messages, prints) = log::parse(&engine_lines);
    let meets = |message: &log::LogMessage, level: LogLevel, text: &str| {
        message.level == level && message.says(text)
    };
    for message in &messages {
        if !expectations
            .iter()
            .any(|(level, text, _)| meets(message, *level, text))
        {
            findings.problems.push(message.text.clone());
        }
    }
    for (level, text, place) in &expectations {
        if !messages.iter().any(|message| meets(message, *level, text)) {
            findings
                .problems
                .push(format!("{place}: no {level:?} with {text:?} was logged"));
        }
    }
    findings.problems.extend(transcript.bad_end.clone());
    findings.prints = log::last_prints(&prints);
    findings
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHECKED: &str = r#"@harness {"event":"checked"}"#;
    const EXPECT: &str =
        r#"@harness {"event":"expect","level":"error","text":"jam","place":"a.gd:3"}"#;

    fn judged(logs: &[&[&str]]) -> Vec<String> {
        let transcript = |(index, log): (usize, &&[&str])| Transcript {
            label: format!("{index}: "),
            lines: log.iter().map(|line| line.to_string()).collect(),
            bad_end: None,
        };
        judge(&logs.iter().enumerate().map(transcript).collect::<Vec<_>>())
    }

    #[test]
    fn a_test_needs_a_check_in_some_process() {
        assert_eq!(judged(&[&[]]), ["the test made no check"]);
        assert!(judged(&[&["hello"], &[CHECKED]]).is_empty());
    }

    #[test]
    fn a_failure_comes_with_what_was_printed() {
        let failure = r#"@harness {"event":"failure","message":"a.gd:3: no"}"#;
        assert_eq!(
            judged(&[&["hello", failure]]),
            ["0: a.gd:3: no", "0: it printed:\n  hello"]
        );
    }

    #[test]
    fn an_expectation_covers_its_messages_in_any_order_and_no_others() {
        assert!(judged(&[&["ERROR: jam", CHECKED, EXPECT, "ERROR: jammed"]]).is_empty());
        assert_eq!(
            judged(&[&[CHECKED, EXPECT, "ERROR: jam", "ERROR: torn"]]),
            ["0: ERROR: torn"]
        );
    }

    #[test]
    fn an_expectation_is_not_met_by_another_level_or_process_or_by_a_panic() {
        let unmet = "0: a.gd:3: no Error with \"jam\" was logged".to_string();
        for problems in [
            judged(&[&[CHECKED, EXPECT, "WARNING: jam"]]),
            judged(&[&[CHECKED, EXPECT, "SCRIPT ERROR: jam"]]),
            judged(&[&[CHECKED, EXPECT, "ERROR: [panic a.rs:1] jam"]]),
            judged(&[&[CHECKED, EXPECT], &["ERROR: jam"]]),
        ] {
            assert!(
                problems.len() == 2 && problems.contains(&unmet),
                "{problems:?}"
            );
        }
    }

    #[test]
    fn a_garbled_event_fails_the_test() {
        assert!(judged(&[&[CHECKED, r#"@harness {"event":"fail"#]])[0].contains("cannot read"));
    }
}
