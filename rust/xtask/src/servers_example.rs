//! The example in which a player travels between two servers that share a database.

use std::process::Command;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::engine::Godot;
use crate::error::{Result, TaskError};
use crate::port::ReservedPort;
use crate::postgres::Cluster;
use crate::process::{self, Process, ProcessOutput};
use crate::{files, log, workspace};

pub const NAME: &str = "servers";

const SCENE: &str = "res://examples/servers/servers.tscn";
const SCRIPTED_PLAYER: &str = "res://scripted/servers_voyage.tscn";
const TIMEOUT: Duration = Duration::from_secs(120);

/// What the three processes share.
struct Archipelago<'a> {
    godot: &'a Godot,
    cluster: Cluster,
    ports: [ReservedPort; 2],
    homes: TempDir,
}

impl<'a> Archipelago<'a> {
    fn new(godot: &'a Godot) -> Result<Self> {
        Ok(Self {
            godot,
            cluster: Cluster::create()?,
            ports: [ReservedPort::new()?, ReservedPort::new()?],
            homes: files::scratch()?,
        })
    }

    fn server(&self, island: usize, options: &[&str]) -> Command {
        let access = self.cluster.access();
        let mut command = self.game(&format!("server-{island}"), SCENE, options);
        command.arg(format!("--island={island}"));
        command.arg(format!("--database={}", access.address()));
        access.grant(&mut command);
        command
    }

    /// Only the servers are told of the database.
    fn game(&self, name: &str, scene: &str, options: &[&str]) -> Command {
        let mut command = (self.godot).command(&workspace::demo(), &self.homes.path().join(name));
        let [north, south] = self.ports.each_ref().map(ReservedPort::number);
        command.arg(scene).args(options);
        command.args(["--", &format!("--ports={north},{south}")]);
        command
    }
}

/// Opens a window for each server and one for the player, and waits for that one to be closed.
pub fn open_windows(godot: &Godot, timeout: Duration) -> Result<()> {
    let world = Archipelago::new(godot)?;
    let window = |size, position| ["--resolution", size, "--position", position];
    let _north = Process::show(world.server(0, &window("560x315", "20,60")))?;
    let _south = Process::show(world.server(1, &window("560x315", "20,420")))?;
    // The player need not wait for the servers, as ENet keeps trying to connect.
    let player = Process::show(world.game("player", SCENE, &window("960x540", "600,60")))?;
    println!("Opened two servers and a player. Close the player's window to end the demo.");
    let exit = player.finish(Instant::now() + timeout)?.exit;
    if exit.is_success() {
        return Ok(());
    }
    let program = "the player".into();
    Err(TaskError::Exited { program, exit })
}

/// Plays a scripted voyage, and returns what the player saw on each island.
pub fn play(godot: &Godot) -> Result<Vec<String>> {
    let (world, headless) = (Archipelago::new(godot)?, ["--headless", "--no-header"]);
    let start = |island| Process::capture(world.server(island, &headless));
    let servers = [start(0)?, start(1)?];
    let deadline = Instant::now() + TIMEOUT;
    let until_ready = |server: &Process| -> Vec<String> {
        let lines = std::iter::from_fn(|| server.next_line(deadline));
        lines.take_while(|line| line != "READY").collect()
    };
    let early_lines = servers.each_ref().map(until_ready);

    let player = process::output(world.game("player", SCRIPTED_PLAYER, &headless), TIMEOUT)?;
    let mut problems = log::problems(&player);
    if !player.lines.iter().any(|line| line == "PLAYED") {
        problems.push("the player never came back".into());
    }
    for (server, mut lines) in servers.into_iter().zip(early_lines) {
        let ProcessOutput { lines: later, .. } = server.finish(Instant::now())?;
        lines.extend(later);
        let (messages, _) = log::parse(&lines.iter().map(String::as_str).collect::<Vec<_>>());
        problems.extend(messages.iter().map(|it| format!("a server: {}", it.text)));
    }
    TaskError::unless_empty(problems)?;
    let seen = player
        .lines
        .iter()
        .filter_map(|it| it.strip_prefix("SEES "));
    Ok(seen.map(String::from).collect())
}
