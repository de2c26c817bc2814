//! Prints results as they come, and counts them.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::error::{Result, TaskError};

const MAX_SHOWN_PROBLEMS: usize = 60;

pub struct TestFailure {
    pub name: String,
    pub problems: Vec<String>,
}

/// A test, or a whole file, that could not be run.
pub struct SkippedTest {
    pub name: String,
    pub reason: String,
}

/// The results of one file or step.
#[derive(Default)]
pub struct TestResults {
    pub passed: usize,
    pub failures: Vec<TestFailure>,
    pub skipped: Vec<SkippedTest>,
}

impl TestResults {
    /// A group that is one test, which passed.
    pub fn one((): ()) -> Self {
        Self {
            passed: 1,
            ..Self::default()
        }
    }

    pub fn add_result(&mut self, name: &str, result: Result<()>) {
        self.add(
            name,
            result
                .err()
                .map(TaskError::into_problems)
                .unwrap_or_default(),
        );
    }

    /// Counts a test, which passed if it has no problems.
    pub fn add(&mut self, name: impl Into<String>, problems: Vec<String>) {
        if problems.is_empty() {
            self.passed += 1;
        } else {
            self.failures.push(TestFailure {
                name: name.into(),
                problems,
            });
        }
    }
}

/// Shared by the jobs of a run. Each prints all that it has to say at once, so nothing is interleaved.
#[derive(Default)]
pub struct Scoreboard {
    passed: AtomicUsize,
    failed: AtomicUsize,
    skipped: AtomicUsize,
}

impl Scoreboard {
    /// Runs a group of tests, and prints one line for it after any failures.
    /// Returns how long it took, unless something failed.
    pub fn group(&self, name: &str, run: impl FnOnce() -> Result<TestResults>) -> Option<Duration> {
        let start = Instant::now();
        let TestResults {
            passed,
            failures,
            skipped,
        } = self.prepared(name, run())?;
        let (duration, is_ok) = (start.elapsed(), failures.is_empty());
        let mut text: String = failures.into_iter().map(|it| self.fail(it)).collect();
        self.skipped.fetch_add(skipped.len(), Ordering::Relaxed);
        for SkippedTest { name, reason } in skipped {
            text += &format!("skip {name}: {reason}\n");
        }
        if passed > 0 {
            let verdict = if is_ok { "ok  " } else { "    " };
            let seconds = duration.as_secs_f32();
            text += &format!("{verdict} {name}: {passed} passed in {seconds:.1} s\n");
        }
        print!("{text}");
        self.passed.fetch_add(passed, Ordering::Relaxed);
        is_ok.then_some(duration)
    }

    /// Takes the result of a preparation, which counts only if it failed.
    pub fn prepared<T>(&self, name: &str, result: Result<T>) -> Option<T> {
        let print = |error: TaskError| {
            let (name, problems) = (name.into(), error.into_problems());
            print!("{}", self.fail(TestFailure { name, problems }));
        };
        result.map_err(print).ok()
    }

    /// Prints the last line, and returns whether the run passed. An empty run does not.
    pub fn finish(self) -> bool {
        let (passed, failed) = (self.passed.into_inner(), self.failed.into_inner());
        let skipped = self.skipped.into_inner();
        if skipped > 0 {
            println!("{skipped} tests or whole files were skipped, and are named above.");
        } else if passed + failed == 0 {
            println!("No test matches.");
        }
        println!("{passed} passed, {failed} failed");
        passed > 0 && failed == 0
    }

    /// Counts a failure, and returns the text to print for it.
    fn fail(&self, TestFailure { name, mut problems }: TestFailure) -> String {
        self.failed.fetch_add(1, Ordering::Relaxed);
        problems.dedup();
        let hidden = problems.len().saturating_sub(MAX_SHOWN_PROBLEMS);
        if hidden > 0 {
            problems.truncate(MAX_SHOWN_PROBLEMS);
            problems.push(format!("and {hidden} more"));
        }
        let lines = problems.iter().flat_map(|problem| problem.lines());
        lines.fold(format!("FAIL {name}\n"), |text, line| {
            text + "       " + line + "\n"
        })
    }
}
