//! Timing that other programs disturb little: this thread's processor time, at its least.

use std::time::{Duration, Instant};

/// Samples are taken for this long, set-up included.
const BUDGET: Duration = Duration::from_millis(300);
const FEWEST_SAMPLES: usize = 3;
/// A case that has gone quadratic is sampled once.
const PATIENCE: Duration = Duration::from_secs(2);

#[cfg(unix)]
fn now() -> Duration {
    use rustix::time::{ClockId, clock_gettime};
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap()
}

/// Windows counts a thread's time in steps of 16 ms, so there the wall clock is the better one.
#[cfg(not(unix))]
fn now() -> Duration {
    static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    START.elapsed()
}

pub fn time(work: impl FnOnce()) -> Duration {
    let start = now();
    work();
    now() - start
}

/// The least of many samples.
pub fn fastest(mut sample: impl FnMut() -> Duration) -> Duration {
    let start = Instant::now();
    let (mut best, mut samples) = (sample(), 1);
    while start.elapsed()
        < if samples < FEWEST_SAMPLES {
            PATIENCE
        } else {
            BUDGET
        }
    {
        (best, samples) = (best.min(sample()), samples + 1);
    }
    best
}

/// The time of one call that is too short to be timed alone.
pub fn fastest_call(mut call: impl FnMut()) -> Duration {
    const BATCH: u32 = 200;
    const BATCHES: usize = 30;
    let batches = (0..BATCHES).map(|_| time(|| (0..BATCH).for_each(|_| call())));
    batches.min().unwrap() / BATCH
}
