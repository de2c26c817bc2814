//! Runs a random test from fixed seeds, and keeps count of what it reached.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use fastrand::Rng;

/// How often each kind of thing has happened.
#[derive(Debug, Default)]
pub struct Tally(BTreeMap<String, usize>);

impl Tally {
    pub fn note(&mut self, what: impl Into<String>) {
        *self.0.entry(what.into()).or_default() += 1;
    }

    pub fn note_call(&mut self, call: &str, succeeded: bool) {
        self.note(format!(
            "{call} {}",
            if succeeded { "done" } else { "refused" }
        ));
    }

    /// A generator that never gets somewhere proves nothing about it.
    #[track_caller]
    pub fn assert_reached(&self, outcomes: &[&str]) {
        const ENOUGH: usize = 15;
        for outcome in outcomes {
            let count = self.0.get(*outcome).copied().unwrap_or(0);
            assert!(count >= ENOUGH, "{outcome}: only {count} in {self:#?}");
        }
    }

    /// Each of the calls, which are parted by spaces, has often succeeded and often been refused.
    #[track_caller]
    pub fn assert_both_ways(&self, calls: &str) {
        for call in calls.split_whitespace() {
            self.assert_reached(&[&format!("{call} done"), &format!("{call} refused")]);
        }
    }
}

/// Runs `game` once for each seed. `NS_SEEDS` asks for more of them than `count`, and `NS_FIRST_SEED`
/// for others.
pub fn play(count: u64, game: impl Fn(Rng, &mut Tally)) -> Tally {
    let [first, asked] = ["NS_FIRST_SEED", "NS_SEEDS"]
        .map(|name| std::env::var(name).map_or(0, |text| text.parse().expect(name)));
    let mut tally = Tally::default();
    for seed in first..first + count.max(asked) {
        let run = AssertUnwindSafe(|| game(Rng::with_seed(seed), &mut tally));
        if let Err(panic) = catch_unwind(run) {
            eprintln!("NS_FIRST_SEED={seed} replays it.");
            resume_unwind(panic);
        }
    }
    tally
}

/// Names the call that was under way if a check fails.
pub struct During<T: std::fmt::Debug>(pub T);

impl<T: std::fmt::Debug> Drop for During<T> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("During {:?}.", self.0);
        }
    }
}

/// The name of an enum's variant.
pub fn variant(value: &impl std::fmt::Debug) -> String {
    let text = format!("{value:?}");
    text.chars().take_while(|c| c.is_alphabetic()).collect()
}
