//! One Godot process that runs the tests of a file, and the peers that it asks for.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::event::HarnessEvent;
use super::judge::{Transcript, judge};
use super::{TestSelection, Venue};
use crate::engine::Godot;
use crate::error::Result;
use crate::process::{Exit, Process, ProcessOutput};
use crate::project::EDITOR_TIMEOUT;
use crate::scoreboard::TestResults;
use crate::{files, log};

/// For a test, and for whatever the process does between tests.
const TIMEOUT: Duration = Duration::from_secs(60);
const PEER_EXIT_TIMEOUT: Duration = Duration::from_secs(20);

pub struct FileRun<'a> {
    godot: &'a Godot,
    venue: Venue<'a>,
    selection: &'a TestSelection,
    done: &'a mut Vec<String>,
    results: &'a mut TestResults,
    /// Holds the `user://` folder of each process.
    homes: TempDir,
    deadline: Instant,
    plan: Option<Vec<String>>,
    test: Option<Test>,
    lines_outside_tests: Vec<String>,
}

struct Test {
    name: String,
    lines: Vec<String>,
    peers: BTreeMap<u32, PeerProcess>,
}

struct PeerProcess {
    process: Process,
    killed: bool,
}

impl<'a> FileRun<'a> {
    /// A run skips the tests in `done`, and adds those that it runs.
    pub fn new(
        godot: &'a Godot,
        venue: Venue<'a>,
        selection: &'a TestSelection,
        done: &'a mut Vec<String>,
        results: &'a mut TestResults,
    ) -> Result<Self> {
        let start_timeout = match venue {
            Venue::Editor(_) => EDITOR_TIMEOUT,
            _ => venue.allow(TIMEOUT),
        };
        Ok(Self {
            godot,
            venue,
            selection,
            done,
            results,
            homes: files::scratch()?,
            deadline: Instant::now() + start_timeout,
            plan: None,
            test: None,
            lines_outside_tests: Vec::new(),
        })
    }

    /// Returns whether tests are left for another process.
    pub fn run(mut self) -> Result<bool> {
        let mut command = self.command("runner.gd", &self.homes.path().join("runner"))?;
        command.arg(format!("--filter={}", self.selection.name_part));
        command.args(self.done.iter().map(|test| format!("--done={test}")));
        let runner = Process::capture(command)?;
        while let Some(line) = runner.next_line(self.deadline) {
            self.read(line)?;
        }
        let ProcessOutput { exit, lines } = runner.finish(self.deadline)?;
        for line in lines {
            self.read(line)?;
        }

        let was_in_test = self.test.is_some();
        self.end_test(Some(exit))?;
        let is_cut_short = self
            .plan
            .iter()
            .flatten()
            .any(|test| !self.done.contains(test));
        self.judge_file((!was_in_test).then_some(exit), is_cut_short && !was_in_test);
        Ok(was_in_test && is_cut_short)
    }

    fn read(&mut self, line: String) -> Result<()> {
        match (HarnessEvent::parse(&line), &mut self.test) {
            (Some(HarnessEvent::Plan { tests }), None) => self.plan = Some(tests),
            (Some(HarnessEvent::Begin { test }), None) => {
                self.deadline = Instant::now() + self.venue.allow(TIMEOUT);
                self.test = Some(Test {
                    name: test,
                    lines: Vec::new(),
                    peers: BTreeMap::new(),
                });
            }
            (Some(HarnessEvent::End), Some(_)) => {
                self.end_test(None)?;
                self.deadline = Instant::now() + self.venue.allow(TIMEOUT);
            }
            (Some(HarnessEvent::Timeout { seconds }), Some(_)) => {
                self.deadline =
                    Instant::now() + self.venue.allow(Duration::from_secs(seconds.into()));
            }
            (
                Some(HarnessEvent::StartPeer {
                    peer,
                    port,
                    profile,
                }),
                Some(_),
            ) => {
                self.start_peer(peer, port, &profile)?;
            }
            (Some(HarnessEvent::KillPeer { peer }), Some(test)) => {
                if let Some(peer) = test.peers.get_mut(&peer) {
                    peer.process.kill();
                    peer.killed = true;
                }
            }
            (_, Some(test)) => test.lines.push(line),
            (Some(event), None) => {
                self.lines_outside_tests
                    .push(format!("ERROR: outside any test: {event:?}"));
            }
            (None, None) => self.lines_outside_tests.push(line),
        }
        Ok(())
    }

    fn start_peer(&mut self, number: u32, port: u16, profile: &str) -> Result<()> {
        // Hashed, since a profile may be any text.
        let owner = (
            self.done.len(),
            profile,
            profile.is_empty().then_some(number),
        );
        let home = BuildHasherDefault::<DefaultHasher>::new()
            .hash_one(owner)
            .to_string();
        let mut command = self.command("peer_runner.gd", &self.homes.path().join(home))?;
        command.arg(format!("--control-port={port}"));
        if let Some(test) = &mut self.test {
            test.peers.insert(
                number,
                PeerProcess {
                    process: Process::capture(command)?,
                    killed: false,
                },
            );
        }
        Ok(())
    }

    /// `early_exit` is how the process ended, if it did so during the test.
    fn end_test(&mut self, early_exit: Option<Exit>) -> Result<()> {
        let Some(test) = self.test.take() else {
            return Ok(());
        };
        let bad_end = early_exit.map(|exit| format!("the test did not finish: its process {exit}"));
        let mut transcripts = vec![Transcript {
            label: String::new(),
            lines: test.lines,
            bad_end,
        }];
        for (number, mut peer) in test.peers {
            if early_exit.is_some() {
                peer.process.kill();
                peer.killed = true;
            }
            let ProcessOutput { exit, lines } = peer
                .process
                .finish(Instant::now() + self.venue.allow(PEER_EXIT_TIMEOUT))?;
            let bad_end =
                (!peer.killed && !exit.is_success()).then(|| format!("the process {exit}"));
            transcripts.push(Transcript {
                label: format!("peer {number}: "),
                lines,
                bad_end,
            });
        }
        self.results.add(
            format!("{}::{}", self.selection.name(), test.name),
            judge(&transcripts),
        );
        self.done.push(test.name);
        Ok(())
    }

    /// Parse errors come before the first test, and leak reports after the last.
    /// `exit` is `None` if a test has answered for it.
    fn judge_file(&mut self, exit: Option<Exit>, lost_tests: bool) {
        let lines = std::mem::take(&mut self.lines_outside_tests);
        let exit = exit.unwrap_or(Exit::Ended(Default::default()));
        let mut problems = log::problems(&ProcessOutput { exit, lines });
        let takes_all = self.selection.name_part.is_empty();
        match &self.plan {
            None => problems.push("the file did not load".into()),
            Some(plan) if plan.is_empty() && takes_all => {
                problems.push("the file has no tests".into())
            }
            Some(_) if lost_tests => problems.push("the process ended before its last test".into()),
            Some(_) => {}
        }
        if !problems.is_empty() {
            self.results.add(self.selection.name(), problems);
        }
    }

    fn command(&self, main_loop: &str, home: &Path) -> Result<Command> {
        let mut command = self.venue.command(self.godot, main_loop, home)?;
        if let Some(database) = &self.selection.database {
            database.grant(&mut command);
        }
        command.arg("--");
        command.arg(format!("--file=res://{}", self.selection.file));
        command.args((self.selection.packet_cap).map(|bytes| format!("--packet-cap={bytes}")));
        Ok(command)
    }
}
