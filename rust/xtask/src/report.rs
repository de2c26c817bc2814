//! Prints results as they come, and counts them.

use std::time::Instant;

use crate::error::{Error, Result};

const MAX_SHOWN_PROBLEMS: usize = 60;

pub struct Failure {
    pub name: String,
    pub problems: Vec<String>,
}

/// The results of one file or step.
#[derive(Default)]
pub struct Tally {
    pub passed: usize,
    pub failures: Vec<Failure>,
}

impl Tally {
    /// A group that is one test, which passed.
    pub fn one((): ()) -> Self {
        Self {
            passed: 1,
            failures: Vec::new(),
        }
    }

    pub fn add_result(&mut self, name: &str, result: Result<()>) {
        self.add(
            name,
            result.err().map(Error::into_problems).unwrap_or_default(),
        );
    }

    /// Counts a test, which passed if it has no problems.
    pub fn add(&mut self, name: impl Into<String>, problems: Vec<String>) {
        if problems.is_empty() {
            self.passed += 1;
        } else {
            self.failures.push(Failure {
                name: name.into(),
                problems,
            });
        }
    }
}

#[derive(Default)]
pub struct Report {
    passed: usize,
    failed: usize,
}

impl Report {
    /// Runs a group of tests, and prints one line for it after any failures.
    pub fn group(&mut self, name: &str, run: impl FnOnce() -> Result<Tally>) {
        let start = Instant::now();
        let tally = match run() {
            Ok(tally) => tally,
            Err(error) => return self.fail(name, error.into_problems()),
        };
        for failure in &tally.failures {
            self.fail(&failure.name, failure.problems.clone());
        }
        if tally.passed > 0 {
            let verdict = if tally.failures.is_empty() {
                "ok  "
            } else {
                "    "
            };
            let seconds = start.elapsed().as_secs_f32();
            println!(
                "{verdict} {name}: {} passed in {seconds:.1} s",
                tally.passed
            );
        }
        self.passed += tally.passed;
    }

    /// Runs something that counts as one test.
    pub fn check(&mut self, name: &str, run: impl FnOnce() -> Result<()>) {
        self.group(name, || run().map(Tally::one));
    }

    /// Takes the result of a preparation, which counts only if it failed.
    pub fn prepared(&mut self, name: &str, result: Result<()>) {
        if let Err(error) = result {
            self.fail(name, error.into_problems());
        }
    }

    /// Prints the last line, and returns whether the run passed. An empty run does not.
    pub fn finish(self) -> bool {
        if self.passed + self.failed == 0 {
            println!("No test matches.");
        }
        println!("{} passed, {} failed", self.passed, self.failed);
        self.passed > 0 && self.failed == 0
    }

    fn fail(&mut self, name: &str, mut problems: Vec<String>) {
        self.failed += 1;
        println!("FAIL {name}");
        problems.dedup();
        for line in problems
            .iter()
            .take(MAX_SHOWN_PROBLEMS)
            .flat_map(|problem| problem.lines())
        {
            println!("       {line}");
        }
        if problems.len() > MAX_SHOWN_PROBLEMS {
            println!("       and {} more", problems.len() - MAX_SHOWN_PROBLEMS);
        }
    }
}
