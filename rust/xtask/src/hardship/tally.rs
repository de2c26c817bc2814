//! Counts what happened, since a run in which little did would prove nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::time::Duration;

use crate::error::{Result, TaskError};

pub const KILLS: &str = "kills";
pub const FREEZES: &str = "freezes";
pub const CRASHES: &str = "database crashes";
pub const LOST_REQUESTS: &str = "commits cut off";
pub const LOST_ANSWERS: &str = "answers lost";
pub const LATE_REQUESTS: &str = "commits delayed";

/// The least that must happen in each [`PERIOD`] of a run. The servers report the later ones.
const MINIMUMS: &[(&str, u64)] = &[
    (KILLS, 1),
    #[cfg(unix)]
    (FREEZES, 1),
    (CRASHES, 1),
    (LOST_REQUESTS, 1),
    (LOST_ANSWERS, 1),
    (LATE_REQUESTS, 1),
    #[cfg(unix)]
    ("keys lost", 1),
    // Only a rollback shows that a server had something to write to a key that it had lost.
    #[cfg(unix)]
    ("rollbacks", 1),
    ("hand-overs", 50),
    ("transfers", 50),
    ("trades", 20),
    ("stacks mailed", 10),
    ("unique items mailed", 10),
    ("letters received", 20),
    ("flushes", 10),
];
const PERIOD: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct HardshipTally {
    counts: BTreeMap<String, u64>,
    /// Each is a key and its count of visits, which a server has been told is durable.
    durable_visits: BTreeSet<String>,
}

impl HardshipTally {
    pub fn add(&mut self, what: &str) {
        *self.counts.entry(what.into()).or_default() += 1;
    }

    /// Returns whether a server's line was a report.
    pub fn read(&mut self, line: &str) -> Result<bool> {
        if let Some(what) = line.strip_prefix("COUNT ") {
            self.add(what);
        } else if let Some(visit) = line.strip_prefix("DURABLE ") {
            self.add("flushes");
            if !self.durable_visits.insert(visit.into()) {
                let problem = format!("a flushed change was undone: {visit} was counted twice");
                return Err(TaskError::Problems(vec![problem]));
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    pub fn shortfalls(&self, length: Duration) -> Vec<String> {
        let periods = (length.as_secs() / PERIOD.as_secs()).max(1);
        let shortfall = |&(what, minimum): &(&str, u64)| {
            let (count, needed) = (self.counts.get(what).unwrap_or(&0), minimum * periods);
            (*count < needed).then(|| format!("too few {what}: {count} of {needed}"))
        };
        MINIMUMS.iter().filter_map(shortfall).collect()
    }
}

impl fmt::Display for HardshipTally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = self.counts.iter();
        let counts: Vec<_> = counts.map(|(what, n)| format!("{n} {what}")).collect();
        formatter.write_str(&counts.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_run_needs_more_of_everything() {
        let mut tally = HardshipTally::default();
        assert_eq!(tally.shortfalls(Duration::ZERO).len(), MINIMUMS.len());
        for &(what, minimum) in MINIMUMS {
            (0..minimum).for_each(|_| tally.add(what));
        }
        assert!(tally.shortfalls(PERIOD).is_empty());
        assert_eq!(tally.shortfalls(PERIOD * 2).len(), MINIMUMS.len());
    }

    #[test]
    fn a_visit_can_become_durable_only_once() {
        let mut tally = HardshipTally::default();
        assert!(tally.read("DURABLE visit 3 of player/7").unwrap());
        assert!(tally.read("DURABLE visit 4 of player/7").unwrap());
        assert!(tally.read("DURABLE visit 3 of player/7").is_err());
    }
}
