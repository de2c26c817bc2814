//! Runs groups of tests side by side, the longest first.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use crate::error::{At, Result};
use crate::scoreboard::{Scoreboard, TestResults};
use crate::{files, workspace};

/// An engine's test spends much of its time waiting for the next frame or for a peer.
const JOBS_PER_CORE: usize = 2;
const DURATIONS_FILE: &str = "test-durations.json";

/// How long each job took when it last passed, by its name.
type Durations = BTreeMap<String, Duration>;

/// A file of tests, or a check, which shares nothing with the others that it could disturb.
pub struct TestJob<'a> {
    name: String,
    run: Box<dyn FnOnce() -> Result<TestResults> + Send + 'a>,
}

impl<'a> TestJob<'a> {
    pub fn group(
        name: impl Into<String>,
        run: impl FnOnce() -> Result<TestResults> + Send + 'a,
    ) -> Self {
        Self {
            name: name.into(),
            run: Box::new(run),
        }
    }

    /// A job that counts as one test.
    pub fn check(name: impl Into<String>, run: impl FnOnce() -> Result<()> + Send + 'a) -> Self {
        Self::group(name, || run().map(TestResults::one))
    }
}

#[derive(Clone, Copy, clap::Args)]
pub struct JobPool {
    /// How many files or checks run at once [default: two for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl JobPool {
    /// Runs every job, and remembers how long each took for the order of later runs.
    pub fn run(self, jobs: Vec<TestJob>, scoreboard: &Scoreboard) {
        let measured = self.run_in_order(longest_first(jobs), scoreboard);
        let path = workspace::target().join(DURATIONS_FILE);
        if let Err(error) = remember(&path, measured) {
            eprintln!("note: the durations were not kept: {error}");
        }
    }

    /// Like [`Self::run`], for jobs that leave out tests and so say nothing of their usual length.
    pub fn run_filtered(self, jobs: Vec<TestJob>, scoreboard: &Scoreboard) {
        self.run_in_order(longest_first(jobs), scoreboard);
    }

    fn run_in_order(self, jobs: Vec<TestJob>, scoreboard: &Scoreboard) -> Durations {
        let workers = self.size().min(jobs.len());
        let queue = Mutex::new(jobs.into_iter());
        let take = || queue.lock().ok()?.next();
        let work = || -> Durations {
            let run = |job: TestJob| {
                let duration = scoreboard.group(&job.name, job.run)?;
                Some((job.name, duration))
            };
            std::iter::from_fn(take).filter_map(run).collect()
        };
        thread::scope(|scope| {
            let workers: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
            workers.into_iter().flat_map(join).collect()
        })
    }

    fn size(self) -> usize {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        self.jobs.map_or(cores * JOBS_PER_CORE, usize::from)
    }
}

/// Waits for a thread, and passes on its panic.
pub fn join<T>(thread: thread::ScopedJoinHandle<T>) -> T {
    (thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn longest_first(mut jobs: Vec<TestJob>) -> Vec<TestJob> {
    sort(
        &mut jobs,
        &recall(&workspace::target().join(DURATIONS_FILE)),
    );
    jobs
}

/// Jobs of unknown length come first, in the order given.
fn sort(jobs: &mut [TestJob], durations: &Durations) {
    jobs.sort_by_key(|job| Reverse(*durations.get(&job.name).unwrap_or(&Duration::MAX)));
}

/// A missing or damaged file only costs the best order.
fn recall(path: &Path) -> Durations {
    serde_json::from_slice(&files::read(path).unwrap_or_default()).unwrap_or_default()
}

fn remember(path: &Path, measured: Durations) -> Result<()> {
    let mut durations = recall(path);
    durations.extend(measured);
    files::write(path, serde_json::to_vec(&durations).at(path)?)
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;
    use crate::error::TaskError;

    fn pool(size: usize) -> JobPool {
        JobPool {
            jobs: NonZeroUsize::new(size),
        }
    }

    #[test]
    fn new_jobs_start_first_and_then_the_longest() {
        let folder = files::scratch().unwrap();
        let path = folder.path().join(DURATIONS_FILE);
        files::write(&path, "damaged").unwrap();
        for (name, seconds) in [("short", 9), ("long", 5), ("short", 1)] {
            remember(&path, [(name.into(), Duration::from_secs(seconds))].into()).unwrap();
        }
        let mut jobs = ["short", "new b", "long", "new a"].map(|it| TestJob::check(it, || Ok(())));
        sort(&mut jobs, &recall(&path));
        assert_eq!(jobs.map(|it| it.name), ["new b", "new a", "long", "short"]);
    }

    #[test]
    fn a_job_runs_while_another_waits() {
        let (sender, receiver) = mpsc::channel();
        let wait = move || {
            receiver.recv_timeout(Duration::from_secs(60)).unwrap();
            Ok(())
        };
        let send = move || {
            sender.send(()).unwrap();
            Ok(())
        };
        let jobs = vec![TestJob::check("waits", wait), TestJob::check("sends", send)];
        assert_eq!(pool(2).run_in_order(jobs, &Scoreboard::default()).len(), 2);
    }

    #[test]
    fn a_failed_job_fails_the_run_and_stops_no_other() {
        let jobs = vec![
            TestJob::check("fails", || Err(TaskError::NoMirror)),
            TestJob::check("passes", || Ok(())),
        ];
        let scoreboard = Scoreboard::default();
        let passed = pool(1).run_in_order(jobs, &scoreboard);
        assert_eq!(passed.into_keys().collect::<Vec<_>>(), ["passes"]);
        assert!(!scoreboard.finish());
    }
}
