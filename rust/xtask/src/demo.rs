//! `cargo xtask demo`.

use std::path::Path;
use std::time::{Duration, Instant};

use crate::engine::Godot;
use crate::error::{Result, TaskError};
use crate::library::{self, Build};
use crate::port::ReservedPort;
use crate::process::Process;
use crate::screen::has_display;
use crate::scripted_match::{self, GameCommand, PlayerView};
use crate::{files, log, project, servers_example, workspace};

pub const AGREEMENT: &str = "The server and both clients see the same backpacks.";
const WINDOW_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);

/// The folders of `godot-project/examples`.
pub const EXAMPLES: [&str; 6] = [
    HOMESTEAD,
    MINIMAL,
    "hotbar",
    "adjacency",
    "furnace",
    servers_example::NAME,
];
const HOMESTEAD: &str = "homestead";
const MINIMAL: &str = "minimal";

#[derive(clap::Args)]
pub struct DemoOptions {
    /// Play a scripted match instead, as is done when there is no display
    #[arg(long)]
    headless: bool,
    /// Open an example instead of the extraction demo
    #[arg(long, value_parser = EXAMPLES)]
    example: Option<String>,
    #[command(flatten)]
    build: Build,
}

pub fn run(options: &DemoOptions) -> Result<()> {
    let godot = Godot::find()?;
    library::install_debug(options.build)?;
    project::refresh(&godot, &workspace::demo())?;
    let example = options.example.as_deref();
    if !options.headless && has_display() {
        return open_windows(&godot, example);
    }
    if example == Some(servers_example::NAME) {
        println!("{}", servers_example::play(&godot)?.join("\n"));
        return Ok(());
    }
    if let Some(example) = example {
        play_example(&godot, example)?;
        println!("The {example} example played to its end.");
        return Ok(());
    }
    for view in play_headless(&godot)? {
        println!("{view}");
    }
    println!("{AGREEMENT}");
    Ok(())
}

/// Plays the demo's match. The project must have been refreshed, as for an example.
pub fn play_headless(godot: &Godot) -> Result<Vec<PlayerView>> {
    let demo = workspace::demo();
    let game: GameCommand = &|home| godot.headless(&demo, home);
    play_match(game, game)
}

/// Plays an example with scripted input: those for several players as a match, the others alone.
pub fn play_example(godot: &Godot, example: &str) -> Result<()> {
    let demo = workspace::demo();
    let game = |home: &Path, scene: &str| {
        let mut command = godot.headless(&demo, home);
        command.arg(scene);
        command
    };
    if example == HOMESTEAD {
        let game: GameCommand = &|home| game(home, "res://scripted/homestead_match.tscn");
        return scripted_match::play(game, &[game]).map(drop);
    }
    if example == servers_example::NAME {
        return servers_example::play(godot).map(drop);
    }
    if example == MINIMAL {
        let game: GameCommand = &|home| game(home, &scene_of(example));
        return play_match(game, game).map(drop);
    }
    let home = files::scratch()?;
    let mut command = game(home.path(), "res://scripted/examples.tscn");
    command.args(["--", &format!("--example={example}")]);
    log::expect_line(command, "PLAYED")
}

fn scene_of(example: &str) -> String {
    format!("res://examples/{example}/{example}.tscn")
}

/// The demo's matches are written for a server and two clients.
pub fn play_match(server: GameCommand, client: GameCommand) -> Result<Vec<PlayerView>> {
    scripted_match::play(server, &[client, client])
}

fn open_windows(godot: &Godot, example: Option<&str>) -> Result<()> {
    if example == Some(servers_example::NAME) {
        return servers_example::open_windows(godot, WINDOW_TIMEOUT);
    }
    let (demo, port) = (workspace::demo(), ReservedPort::new()?);
    let mut windows = Vec::new();
    // The client need not wait for the host, as ENet keeps trying to connect.
    let seats = [("host", "--host", "40,60"), ("client", "--join", "440,260")];
    let is_solo = example.is_some_and(|example| ![HOMESTEAD, MINIMAL].contains(&example));
    for &(player, role, position) in if is_solo { &seats[..1] } else { &seats } {
        let mut command = godot.command(&demo, &workspace::target().join("demo").join(player));
        command.args(example.map(scene_of));
        if example == Some(HOMESTEAD) {
            // Twice its size. It scales by whole numbers, and would not fill the usual window.
            command.args(["--resolution", "960x540"]);
        }
        command.args(["--position", position, "--", role, &port.argument()]);
        windows.push((player, Process::show(command)?));
    }
    if !is_solo {
        println!("Opened a host and a client. Close both windows to end the demo.");
    }
    let deadline = Instant::now() + WINDOW_TIMEOUT;
    for (player, window) in windows {
        let exit = window.finish(deadline)?.exit;
        if !exit.is_success() {
            return Err(TaskError::Exited {
                program: format!("the {player}"),
                exit,
            });
        }
    }
    Ok(())
}
