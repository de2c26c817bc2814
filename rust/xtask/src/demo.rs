//! `cargo xtask demo`.

use std::net::{Ipv4Addr, UdpSocket};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::engine::Godot;
use crate::error::{Error, Result};
use crate::library::{self, Build};
use crate::process::{self, Output, Process};
use crate::screen::has_display;
use crate::{files, log, project, workspace};

const MATCH_TIMEOUT: Duration = Duration::from_secs(120);
const WINDOW_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);
const PLAYERS: [(&str, &str); 3] = [
    ("server", "--host"),
    ("client 1", "--join"),
    ("client 2", "--join"),
];

/// The folders of `godot-project/examples`.
pub const EXAMPLES: [&str; 4] = [MINIMAL, "hotbar", "adjacency", "furnace"];
const MINIMAL: &str = "minimal";

#[derive(clap::Args)]
pub struct Options {
    /// Play a scripted match instead, as is done when there is no display
    #[arg(long)]
    headless: bool,
    /// Open an example instead of the extraction demo
    #[arg(long, value_parser = EXAMPLES)]
    example: Option<String>,
    #[command(flatten)]
    build: Build,
}

/// What one process of a match says that the backpacks hold.
pub struct View {
    player: &'static str,
    lines: Vec<String>,
}

impl View {
    fn describe(&self) -> String {
        format!("The {} sees:\n  {}", self.player, self.lines.join("\n  "))
    }
}

pub fn run(options: &Options) -> Result<()> {
    let godot = Godot::find()?;
    library::install_debug(options.build)?;
    let example = options.example.as_deref();
    if !options.headless && has_display() {
        return open_windows(&godot, example);
    }
    if let Some(example) = example {
        play_example(&godot, example)?;
        println!("The {example} example played to its end.");
        return Ok(());
    }
    for view in play_headless(&godot)? {
        println!("{}", view.describe());
    }
    println!("The server and both clients see the same backpacks.");
    Ok(())
}

pub fn play_headless(godot: &Godot) -> Result<Vec<View>> {
    let demo = workspace::demo();
    project::refresh(godot, &demo)?;
    play_match(|home| godot.headless(&demo, home))
}

/// Plays an example with scripted input: the minimal one as a match, the others alone.
pub fn play_example(godot: &Godot, example: &str) -> Result<()> {
    let demo = workspace::demo();
    project::refresh(godot, &demo)?;
    let game = |home: &Path, scene: &str| {
        let mut command = godot.headless(&demo, home);
        command.arg(scene);
        command
    };
    if example == MINIMAL {
        return play_match(|home| game(home, &scene_of(example))).map(drop);
    }
    let home = files::scratch()?;
    let mut command = game(home.path(), "res://scripted/examples.tscn");
    command.args(["--", &format!("--example={example}")]);
    let output = process::output(command, MATCH_TIMEOUT)?;
    let mut problems = log::problems(&output);
    if !output.lines.iter().any(|line| line == "PLAYED") {
        problems.push("the example never printed PLAYED".into());
    }
    Error::unless_empty(problems)
}

fn scene_of(example: &str) -> String {
    format!("res://examples/{example}/{example}.tscn")
}

/// Plays the scripted match, and fails unless all see the same.
/// `game` gives the command that starts one process with its `user://` under a folder.
pub fn play_match(game: impl Fn(&Path) -> Command) -> Result<Vec<View>> {
    let (homes, port) = (files::scratch()?, port_argument()?);
    let deadline = Instant::now() + MATCH_TIMEOUT;
    let mut running = Vec::new();
    for (player, role) in PLAYERS {
        let mut command = game(&homes.path().join(player));
        command.args(["--", role, "--match", &port]);
        let process = Process::capture(command)?;
        let mut first_lines = Vec::new();
        if role == "--host" && !read_until_ready(&process, deadline, &mut first_lines) {
            let mut problems = log::problems(&finish(process, first_lines, deadline)?);
            problems.push("the server never printed READY".into());
            return Err(Error::Problems(problems));
        }
        running.push((player, process, first_lines));
    }

    let (mut views, mut problems) = (Vec::new(), Vec::new());
    for (player, process, first_lines) in running {
        let output = finish(process, first_lines, deadline)?;
        problems.extend(
            log::problems(&output)
                .iter()
                .filter(|problem| !is_template_noise(problem))
                .map(|problem| format!("{player}: {problem}")),
        );
        let seen = output
            .lines
            .iter()
            .filter_map(|line| line.strip_prefix("SEES "));
        views.push(View {
            player,
            lines: seen.map(String::from).collect(),
        });
    }
    problems.extend(disagreements(&views));
    Error::unless_empty(problems).map(|()| views)
}

/// Some release templates cannot match the engine's own native callables, and say so whenever a
/// child leaves a container, even in a project without the addon (godot#94868). Only a release
/// build prints such a callable without a name, and a script's method always has one.
fn is_template_noise(problem: &str) -> bool {
    let heading = problem.lines().next().unwrap_or_default();
    let is_disconnect = heading.contains("Attempt to disconnect a nonexistent connection");
    is_disconnect && heading.ends_with("callable: ''.")
        || heading.contains("is already connected to given callable '' ")
}

fn read_until_ready(server: &Process, deadline: Instant, lines: &mut Vec<String>) -> bool {
    while let Some(line) = server.next_line(deadline) {
        if line == "READY" {
            return true;
        }
        lines.push(line);
    }
    false
}

fn finish(process: Process, first_lines: Vec<String>, deadline: Instant) -> Result<Output> {
    let Output { exit, lines } = process.finish(deadline)?;
    Ok(Output {
        exit,
        lines: [first_lines, lines].concat(),
    })
}

fn disagreements(views: &[View]) -> Vec<String> {
    let blind = views.iter().filter(|view| view.lines.is_empty());
    let mut problems: Vec<_> = blind
        .map(|view| format!("{}: no SEES line", view.player))
        .collect();
    if problems.is_empty() && views.windows(2).any(|pair| pair[0].lines != pair[1].lines) {
        problems.push("the players see different backpacks".into());
        problems.extend(views.iter().map(View::describe));
    }
    problems
}

fn open_windows(godot: &Godot, example: Option<&str>) -> Result<()> {
    let (demo, port) = (workspace::demo(), port_argument()?);
    project::refresh(godot, &demo)?;
    let mut windows = Vec::new();
    // The client need not wait for the host, as ENet keeps trying to connect.
    let seats = [("host", "--host", "40,60"), ("client", "--join", "440,260")];
    let is_solo = example.is_some_and(|example| example != MINIMAL);
    for &(player, role, position) in if is_solo { &seats[..1] } else { &seats } {
        let mut command = godot.command(&demo, &workspace::target().join("demo").join(player));
        command.args(example.map(scene_of));
        command.args(["--position", position, "--", role, &port]);
        windows.push((player, Process::show(command)?));
    }
    if !is_solo {
        println!("Opened a host and a client. Close both windows to end the demo.");
    }
    let deadline = Instant::now() + WINDOW_TIMEOUT;
    for (player, window) in windows {
        let exit = window.finish(deadline)?.exit;
        if !exit.is_success() {
            return Err(Error::Exited {
                program: format!("the {player}"),
                exit,
            });
        }
    }
    Ok(())
}

fn port_argument() -> Result<String> {
    let address = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|probe| probe.local_addr());
    Ok(format!("--port={}", address.map_err(Error::NoPort)?.port()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agree(seen: [&str; 3]) -> bool {
        let view = |text: &str| View {
            player: "player",
            lines: text.lines().map(String::from).collect(),
        };
        disagreements(&seen.map(view)).is_empty()
    }

    #[test]
    fn only_a_nameless_callable_is_excused() {
        let disconnect = |callable| {
            format!(
                "ERROR: Attempt to disconnect a nonexistent connection from 'A:<Label#1>'. \
                 Signal: 'visibility_changed', callable: '{callable}'.\n   at: _disconnect"
            )
        };
        assert!(is_template_noise(&disconnect("")));
        assert!(!is_template_noise(&disconnect("Node(hud.gd)::_refresh")));
        assert!(!is_template_noise("ERROR: Expected an answer."));
    }

    #[test]
    fn all_players_must_see_the_same_and_see_something() {
        assert!(agree(["a\nb", "a\nb", "a\nb"]));
        assert!(!agree(["a\nb", "a\nb", "a\nc"]));
        assert!(!agree(["a\nb", "a", "a\nb"]));
        assert!(!agree(["", "", ""]));
    }
}
