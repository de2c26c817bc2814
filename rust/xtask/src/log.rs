//! Finds the errors, warnings, panics, crashes and leaks in a Godot log.

use std::process::Command;
use std::time::Duration;

use serde::Deserialize;

use crate::error::{Result, TaskError};
use crate::process::{self, ProcessOutput};

/// How many of a process's last lines are shown when it fails without saying why.
const TAIL: usize = 30;
const GAME_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum LogLevel {
    Error,
    ScriptError,
    Warning,
    /// A panic, crash or leak, which no test may expect.
    #[serde(skip)]
    Fatal,
}

const HEADINGS: [(&str, LogLevel); 4] = [
    ("ERROR:", LogLevel::Error),
    ("SHADER ERROR:", LogLevel::Error),
    ("SCRIPT ERROR:", LogLevel::ScriptError),
    ("WARNING:", LogLevel::Warning),
];

const FATAL_SIGNS: [&str; 9] = [
    "[panic",
    "panicked",
    "Program crashed",
    "leaked at exit",
    "were leaked",
    "still in use at exit",
    "Pages in use exist at exit",
    "Leaked instance:",
    "Orphan StringName",
];

/// Whatever the project does, a window that is drawn in software has no V-Sync, and the editor
/// complains from these files of the engine when it finds no Vulkan or no desktop.
const MACHINE_NOISE: [&str; 3] = [
    "Could not set V-Sync mode",
    "(drivers/vulkan/rendering_context_driver_vulkan.cpp:",
    "(platform/linuxbsd/freedesktop_portal_desktop.cpp:",
];

#[derive(Debug)]
pub struct LogMessage {
    pub level: LogLevel,
    /// The message with its origin and backtrace.
    pub text: String,
}

impl LogMessage {
    /// Ignores the origin and backtrace, whose file and function names would match by accident.
    pub fn says(&self, words: &str) -> bool {
        self.text
            .lines()
            .take_while(|line| !is_origin(line))
            .any(|line| line.contains(words))
    }
}

/// The messages in a log, and the lines that belong to none.
pub fn parse<'a>(lines: &[&'a str]) -> (Vec<LogMessage>, Vec<&'a str>) {
    let (mut messages, mut prints) = (Vec::new(), Vec::new());
    let mut rest = lines;
    while let Some((&line, after)) = rest.split_first() {
        let Some(level) = level_of(line) else {
            prints.push(line);
            rest = after;
            continue;
        };
        let (own, after) = rest.split_at(1 + count_continuation(after));
        rest = after;
        let text = own.join("\n");
        if MACHINE_NOISE.iter().any(|noise| text.contains(noise)) {
            continue;
        }
        messages.push(LogMessage {
            level: if is_fatal(&text) {
                LogLevel::Fatal
            } else {
                level
            },
            text,
        });
    }
    (messages, prints)
}

/// What is wrong with a process that should end well and complain of nothing.
pub fn problems(output: &ProcessOutput) -> Vec<String> {
    let lines: Vec<&str> = output.lines.iter().map(String::as_str).collect();
    let (messages, prints) = parse(&lines);
    let mut problems: Vec<String> = messages.into_iter().map(|message| message.text).collect();
    if !output.exit.is_success() {
        problems.push(format!("the process {}", output.exit));
        problems.extend(last_prints(&prints));
    }
    problems
}

/// Runs a game that must print `expected`, end well and complain of nothing.
pub fn expect_line(game: Command, expected: &str) -> Result<()> {
    let output = process::output(game, GAME_TIMEOUT)?;
    let mut problems = problems(&output);
    if !output.lines.iter().any(|line| line == expected) {
        problems.push(format!("the game never printed {expected:?}"));
    }
    TaskError::unless_empty(problems)
}

pub fn last_prints(prints: &[&str]) -> Option<String> {
    // A crash prints dozens of native frames that have no symbols.
    let prints: Vec<&str> = prints
        .iter()
        .copied()
        .filter(|line| !line.is_empty() && !line.ends_with("(??:?)"))
        .collect();
    let tail = &prints[prints.len().saturating_sub(TAIL)..];
    (!tail.is_empty()).then(|| format!("it printed:\n  {}", tail.join("\n  ")))
}

fn level_of(line: &str) -> Option<LogLevel> {
    let bare = line.strip_prefix("USER ").unwrap_or(line);
    let heading = HEADINGS
        .iter()
        .find(|(heading, _)| bare.starts_with(heading));
    heading
        .map(|&(_, level)| level)
        .or(is_fatal(line).then_some(LogLevel::Fatal))
}

/// A message runs to its origin if it has one, and then on through the indented lines.
fn count_continuation(lines: &[&str]) -> usize {
    let is_indented = |line: &str| line.starts_with([' ', '\t']);
    let own = lines
        .iter()
        .take_while(|line| is_indented(line) || level_of(line).is_none());
    let to_origin = own.clone().position(|line| is_origin(line)).unwrap_or(0);
    to_origin
        + own
            .skip(to_origin)
            .take_while(|line| is_indented(line))
            .count()
}

fn is_origin(line: &str) -> bool {
    line.trim_start().starts_with("at: ")
}

fn is_fatal(text: &str) -> bool {
    FATAL_SIGNS.iter().any(|sign| text.contains(sign))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn messages(log: &str) -> Vec<LogMessage> {
        parse(&log.lines().collect::<Vec<_>>()).0
    }

    #[test]
    fn every_kind_of_complaint_is_found() {
        for (log, level) in [
            ("ERROR: jammed", LogLevel::Error),
            ("USER ERROR: jammed", LogLevel::Error),
            ("SCRIPT ERROR: Parse Error: no", LogLevel::ScriptError),
            ("WARNING: heavy", LogLevel::Warning),
            ("ERROR: [panic src/lib.rs:1:1]\n  overflow", LogLevel::Fatal),
            (
                "ERROR: call failed\n    Reason: function panicked: overflow",
                LogLevel::Fatal,
            ),
            ("thread 'main' panicked at src/lib.rs:1:1:", LogLevel::Fatal),
            (
                "handle_crash: Program crashed with signal 11",
                LogLevel::Fatal,
            ),
            (
                "WARNING: ObjectDB instances leaked at exit (run with --verbose)",
                LogLevel::Fatal,
            ),
            ("ERROR: 1 resources still in use at exit", LogLevel::Fatal),
        ] {
            let levels: Vec<_> = messages(log).iter().map(|message| message.level).collect();
            assert_eq!(levels, [level], "{log}");
        }
    }

    #[test]
    fn a_message_takes_its_own_lines_and_no_others() {
        let log = [
            "ERROR: one",
            "two",
            "   at: f (a.cpp:1)",
            "   [0] g",
            "hello",
            "WARNING: x",
            "bye",
        ];
        let (messages, prints) = parse(&log);
        assert_eq!(messages[0].text, log[..4].join("\n"));
        assert_eq!(messages[1].text, "WARNING: x");
        assert_eq!(prints, ["hello", "bye"]);
    }

    #[test]
    fn a_backtrace_is_not_part_of_what_a_message_says() {
        let message = &messages("ERROR: jammed\n   at: push_error\n   [0] test_full_slot")[0];
        assert!(message.says("jammed") && !message.says("slot"));
    }
}
