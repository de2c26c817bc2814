//! Plays a game that scripts itself, as a server and its clients on loopback.
//!
//! The game takes `--host` or `--join`, `--match` and `--port=`. Its server prints `READY` once
//! it listens, and every process prints what the backpacks hold in lines that start with `SEES`.

use std::fmt;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::error::{Result, TaskError};
use crate::port::ReservedPort;
use crate::process::{Process, ProcessOutput};
use crate::{files, log};

const TIMEOUT: Duration = Duration::from_secs(120);

/// Gives the command that starts one process, with its `user://` under a folder.
pub type GameCommand<'a> = &'a dyn Fn(&Path) -> Command;

/// What one process of a match says that the backpacks hold.
pub struct PlayerView {
    player: String,
    pub lines: Vec<String>,
}

impl fmt::Display for PlayerView {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.lines.join("\n  ");
        write!(formatter, "The {} sees:\n  {lines}", self.player)
    }
}

struct MatchPlayer {
    name: String,
    process: Process,
    /// What has been read of its output already.
    lines: Vec<String>,
}

/// Fails unless all see the same, and none complains.
pub fn play(server: GameCommand, clients: &[GameCommand]) -> Result<Vec<PlayerView>> {
    let (homes, port) = (files::scratch()?, ReservedPort::new()?);
    let deadline = Instant::now() + TIMEOUT;
    let start = |game: GameCommand, name: String, role| {
        let mut command = game(&homes.path().join(&name));
        command.args(["--", role, "--match", &port.argument()]);
        Process::capture(command).map(|process| MatchPlayer {
            name,
            process,
            lines: Vec::new(),
        })
    };

    let mut server = start(server, "server".into(), "--host")?;
    if !server.read_until_ready(deadline) {
        let (_, mut problems) = server.finish(deadline)?;
        problems.push("the server never printed READY".into());
        return Err(TaskError::Problems(problems));
    }
    let mut players = vec![server];
    for (number, client) in (1..).zip(clients) {
        players.push(start(client, format!("client {number}"), "--join")?);
    }

    let (mut views, mut problems) = (Vec::new(), Vec::new());
    for player in players {
        let (view, own_problems) = player.finish(deadline)?;
        views.push(view);
        problems.extend(own_problems);
    }
    problems.extend(disagreements(&views));
    TaskError::unless_empty(problems).map(|()| views)
}

impl MatchPlayer {
    fn read_until_ready(&mut self, deadline: Instant) -> bool {
        while let Some(line) = self.process.next_line(deadline) {
            if line == "READY" {
                return true;
            }
            self.lines.push(line);
        }
        false
    }

    /// What it saw, and what is wrong with its log.
    fn finish(self, deadline: Instant) -> Result<(PlayerView, Vec<String>)> {
        let ProcessOutput { exit, lines } = self.process.finish(deadline)?;
        let lines = [self.lines, lines].concat();
        let seen = lines.iter().filter_map(|line| line.strip_prefix("SEES "));
        let view = PlayerView {
            player: self.name,
            lines: seen.map(String::from).collect(),
        };
        let problems = log::problems(&ProcessOutput { exit, lines })
            .iter()
            .filter(|problem| !is_template_noise(problem))
            .map(|problem| format!("{}: {problem}", view.player))
            .collect();
        Ok((view, problems))
    }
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

fn disagreements(views: &[PlayerView]) -> Vec<String> {
    let blind = views.iter().filter(|view| view.lines.is_empty());
    let mut problems: Vec<_> = blind
        .map(|view| format!("{}: no SEES line", view.player))
        .collect();
    if problems.is_empty() && views.windows(2).any(|pair| pair[0].lines != pair[1].lines) {
        problems.push("the players see different backpacks".into());
        problems.extend(views.iter().map(PlayerView::to_string));
    }
    problems
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agree(seen: [&str; 3]) -> bool {
        let view = |text: &str| PlayerView {
            player: "player".into(),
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
