//! The game servers: starting, killing and freezing them, and judging their logs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use fastrand::Rng;
use tempfile::TempDir;

use super::relay::CuttingRelay;
use super::tally::{self, HardshipTally};
use super::{LEASE, PLAYERS};
use crate::engine::Godot;
use crate::error::{At, Result, TaskError};
use crate::log::{self, LogLevel};
use crate::postgres::{Cluster, ClusterAccess};
use crate::process::{Exit, Process};
use crate::{files, workspace};

const SERVERS: usize = 4;
const EXIT_TIMEOUT: Duration = Duration::from_secs(60);
/// Words from the errors that tell of an outage. Any other error fails the run.
const OUTAGE: [&str; 4] = [
    "another server has taken the save",
    "cannot open the database",
    "cannot use postgres://",
    "the lease on the database has run out",
];

struct GameServer {
    process: Process,
    /// What it has logged, less its reports.
    log: Vec<String>,
    is_playing: bool,
    frozen_until: Option<Instant>,
}

pub struct Fleet<'a> {
    godot: &'a Godot,
    access: &'a ClusterAccess,
    arguments: [String; 2],
    servers: Vec<GameServer>,
    random: Rng,
    homes: TempDir,
    /// The servers quit when this file is gone. It goes with the cluster, even if this task is killed.
    running: PathBuf,
}

/// One of the scripts in `tests/database/hardship`, ready for more arguments.
pub fn script(godot: &Godot, name: &str, home: &Path, access: &ClusterAccess) -> Command {
    let mut command = godot.headless(&workspace::tests(), home);
    command.args(["--script", &format!("res://database/hardship/{name}")]);
    command.args(["--", &format!("--players={PLAYERS}")]);
    access.grant(&mut command);
    command
}

impl<'a> Fleet<'a> {
    pub fn start(
        godot: &'a Godot,
        cluster: &'a Cluster,
        relay: &CuttingRelay,
        random: Rng,
    ) -> Result<Self> {
        let (homes, access) = (files::scratch()?, cluster.access());
        let running = cluster.folder().join("running");
        files::write(&running, "")?;
        let (address, lease) = (access.address_at(relay.port()), LEASE.as_secs());
        let arguments = [
            format!("--address={address}?sslmode=disable&ledger=on&lease={lease}"),
            format!("--while={}", running.display()),
        ];
        let mut fleet = Self {
            godot,
            access,
            arguments,
            servers: Vec::new(),
            random,
            homes,
            running,
        };
        (0..SERVERS).try_for_each(|_| fleet.add_server())?;
        Ok(fleet)
    }

    /// Reads what the servers have said, and wakes those whose freeze is over.
    pub fn tend(&mut self, tally: &mut HardshipTally) -> Result<()> {
        for server in &mut self.servers {
            while let Some(line) = server.process.waiting_line() {
                if tally.read(&line)? {
                    server.is_playing = true;
                } else {
                    server.log.push(line);
                }
            }
            if server.frozen_until.is_some_and(|it| it < Instant::now()) {
                server.wake()?;
            }
        }
        Ok(())
    }

    /// Kills a server, and starts another in its place.
    pub fn kill_one(&mut self, tally: &mut HardshipTally) -> Result<()> {
        let Some(index) = self.choose_playing() else {
            return Ok(());
        };
        self.servers.remove(index).end(None, tally)?;
        tally.add(tally::KILLS);
        self.add_server()
    }

    #[cfg(unix)]
    pub fn freeze_one(&mut self, time: Duration, tally: &mut HardshipTally) -> Result<()> {
        let Some(index) = self.choose_playing() else {
            return Ok(());
        };
        let server = &mut self.servers[index];
        server.process.set_frozen(true)?;
        server.frozen_until = Some(Instant::now() + time);
        tally.add(tally::FREEZES);
        Ok(())
    }

    /// Has all servers quit in good order.
    pub fn stop(&mut self, tally: &mut HardshipTally) -> Result<()> {
        self.servers.iter_mut().try_for_each(GameServer::wake)?;
        fs::remove_file(&self.running).at(&self.running)?;
        (self.servers.drain(..)).try_for_each(|server| server.end(Some(EXIT_TIMEOUT), tally))
    }

    fn add_server(&mut self) -> Result<()> {
        let seed = self.random.u32(..);
        let home = self.homes.path().join(seed.to_string());
        let mut command = script(self.godot, "server.gd", &home, self.access);
        command.args(&self.arguments).arg(format!("--seed={seed}"));
        // If this task is killed, the system ends a frozen process that has a group of its own.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        self.servers.push(GameServer {
            process: Process::capture(command)?,
            log: Vec::new(),
            is_playing: false,
            frozen_until: None,
        });
        Ok(())
    }

    /// To harm one that is still starting, or is frozen already, would prove little.
    fn choose_playing(&mut self) -> Option<usize> {
        let servers = self.servers.iter().enumerate();
        let playing = servers.filter(|(_, it)| it.is_playing && it.frozen_until.is_none());
        (self.random).choice(playing.map(|(index, _)| index).collect::<Vec<_>>())
    }
}

impl GameServer {
    fn wake(&mut self) -> Result<()> {
        #[cfg(unix)]
        self.process.set_frozen(false)?;
        self.frozen_until = None;
        Ok(())
    }

    /// Waits for it to quit, or with no `patience` kills it. Fails on anything unexpected.
    fn end(mut self, patience: Option<Duration>, tally: &mut HardshipTally) -> Result<()> {
        let output = (self.process).finish(Instant::now() + patience.unwrap_or_default())?;
        for line in output.lines {
            if !tally.read(&line)? {
                self.log.push(line);
            }
        }
        let lines: Vec<_> = self.log.iter().map(String::as_str).collect();
        let (mut messages, prints) = log::parse(&lines);
        messages
            .retain(|it| it.level != LogLevel::Error || !OUTAGE.iter().any(|words| it.says(words)));
        let mut problems: Vec<_> = messages.into_iter().map(|it| it.text).collect();
        let is_as_asked = match patience {
            Some(_) => output.exit.is_success(),
            None => matches!(output.exit, Exit::TimedOut),
        };
        if !is_as_asked {
            problems.push(format!("a server {}", output.exit));
            problems.extend(log::last_prints(&prints));
        }
        TaskError::unless_empty(problems)
    }
}
