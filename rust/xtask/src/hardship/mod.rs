//! Four servers share one database while everything that can fail does, and no item may be lost
//! or doubled. What the servers do is in `tests/database/hardship`.

mod audit;
mod fleet;
mod relay;
mod tally;

use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use fastrand::Rng;

use self::audit::Census;
use self::fleet::Fleet;
use self::relay::{CommitCut, CuttingRelay};
use self::tally::HardshipTally;
use crate::engine::Godot;
use crate::error::{At, Result, TaskError};
use crate::postgres::Cluster;
use crate::{cache, files, log};

pub const NAME: &str = "database/hardship";

const PLAYERS: usize = 200;
const LEASE: Duration = Duration::from_secs(2);
/// How much longer a run may last on a slow machine, until enough has happened.
const OVERTIME: Duration = Duration::from_secs(180);
const AUDIT_INTERVAL: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
enum Hardship {
    Kill,
    #[cfg(unix)]
    Freeze,
    Cut(CommitCut),
    Crash,
}

pub fn check(godot: &Godot) -> Result<()> {
    let length = Duration::from_secs(number_from("NS_BACKPACK_HARDSHIP_SECONDS", 18)?);
    let seed = number_from("NS_BACKPACK_HARDSHIP_SEED", 1)?;
    let cluster = Cluster::create()?;
    let stock = stock_players(godot, &cluster)?;
    let relay = CuttingRelay::start(cluster.access().port())?;
    let mut random = Rng::with_seed(seed);
    let fleet = Fleet::start(godot, &cluster, &relay, random.fork())?;
    let mut run = HardshipRun {
        cluster: &cluster,
        relay: &relay,
        stock,
        fleet,
        random,
        tally: HardshipTally::default(),
    };
    let outcome = run.play(length).and_then(|()| run.finish(length));
    println!("note {NAME} with seed {seed}: {}", run.tally);
    outcome
}

struct HardshipRun<'a> {
    cluster: &'a Cluster,
    relay: &'a CuttingRelay,
    /// What there was at the start.
    stock: Census,
    fleet: Fleet<'a>,
    random: Rng,
    tally: HardshipTally,
}

impl HardshipRun<'_> {
    fn play(&mut self, length: Duration) -> Result<()> {
        let start = Instant::now();
        let (mut round, mut last_audit) = (Vec::new(), start);
        while start.elapsed() < length
            || start.elapsed() < length + OVERTIME && !self.tally.shortfalls(length).is_empty()
        {
            let pause = self.random_time(LEASE / 2..LEASE);
            self.let_pass(pause)?;
            if round.is_empty() {
                round = self.plan_round();
            }
            round.pop().map_or(Ok(()), |it| self.inflict(it))?;
            if last_audit.elapsed() > AUDIT_INTERVAL {
                self.audit()?;
                last_audit = Instant::now();
            }
        }
        Ok(())
    }

    fn finish(&mut self, length: Duration) -> Result<()> {
        self.relay.spare_the_rest();
        let stopped = self.fleet.stop(&mut self.tally);
        let failures = [self.audit(), stopped].into_iter().filter_map(Result::err);
        let problems = failures.flat_map(TaskError::into_problems);
        TaskError::unless_empty(problems.chain(self.tally.shortfalls(length)).collect())
    }

    /// Each hardship once, in any order.
    fn plan_round(&mut self) -> Vec<Hardship> {
        let delay = self.random_time(Duration::ZERO..LEASE * 2);
        let mut round = vec![
            Hardship::Kill,
            #[cfg(unix)]
            Hardship::Freeze,
            Hardship::Cut(CommitCut::BeforeRequest),
            Hardship::Cut(CommitCut::BeforeAnswer),
            Hardship::Cut(CommitCut::DelayingRequest(delay)),
            Hardship::Crash,
        ];
        self.random.shuffle(&mut round);
        round
    }

    fn inflict(&mut self, hardship: Hardship) -> Result<()> {
        match hardship {
            Hardship::Kill => self.fleet.kill_one(&mut self.tally)?,
            #[cfg(unix)]
            Hardship::Freeze => {
                let time = self.random_time(LEASE * 2..LEASE * 3);
                self.fleet.freeze_one(time, &mut self.tally)?;
            }
            // Several, so that the repeat of a commit may be cut as well.
            Hardship::Cut(cut) => self.relay.cut_next(self.random.usize(1..=3), cut),
            Hardship::Crash => {
                self.cluster.crash()?;
                // Some outages outlast the leases, and some do not.
                let outage = self.random_time(Duration::ZERO..LEASE * 3 / 2);
                self.let_pass(outage)?;
                self.cluster.start()?;
                self.tally.add(tally::CRASHES);
            }
        }
        Ok(())
    }

    fn let_pass(&mut self, time: Duration) -> Result<()> {
        let end = Instant::now() + time;
        while Instant::now() < end {
            thread::sleep(Duration::from_millis(100));
            self.fleet.tend(&mut self.tally)?;
            for cut in self.relay.take_cuts_made() {
                self.tally.add(cut.name());
            }
        }
        Ok(())
    }

    fn audit(&self) -> Result<()> {
        TaskError::unless_empty(Census::take(self.cluster.access())?.problems_since(&self.stock))
    }

    fn random_time(&mut self, range: std::ops::Range<Duration>) -> Duration {
        range.start + (range.end - range.start).mul_f64(self.random.f64())
    }
}

/// Gives every player their items, which are all that there will ever be.
fn stock_players(godot: &Godot, cluster: &Cluster) -> Result<Census> {
    let (home, access) = (files::scratch()?, cluster.access());
    let mut command = fleet::script(godot, "stock.gd", home.path(), access);
    command.arg(format!("--address={}?ledger=on", access.address()));
    log::expect_line(command, "STOCKED")?;
    let stock = Census::take(access)?;
    TaskError::unless_empty(stock.problems_as_stock(PLAYERS))?;
    Ok(stock)
}

fn number_from(variable: &str, default: u64) -> Result<u64> {
    cache::variable(variable).map_or(Ok(default), |text| {
        text.to_string_lossy().parse().at(Path::new(variable))
    })
}
