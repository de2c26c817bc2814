//! A game answers the editor's debugger tab only if it is a debug build with a debugger attached.

use std::net::{Ipv4Addr, TcpListener};

use crate::error::{Result, TaskError};
use crate::port::ReservedPort;
use crate::process::ProcessOutput;
use crate::project::EDITOR_TIMEOUT;
use crate::scripted_match::GameCommand;
use crate::{files, process};

/// A release template of Godot 4.6 does not even start with `--remote-debug`.
const REFUSAL: &str = "this Godot binary was compiled without debug";

pub fn check(debug: GameCommand, release: GameCommand) -> Result<()> {
    let mut problems = Vec::new();
    for (name, game, has_debugger, answers) in [
        ("a debug build", debug, true, true),
        ("a debug build", debug, false, false),
        ("a release export", release, true, false),
        ("a release export", release, false, false),
    ] {
        let (home, port) = (files::scratch()?, ReservedPort::new()?);
        let address = (Ipv4Addr::LOCALHOST, port.number());
        // The game only needs its connection to be accepted, which the system does.
        let _debugger = TcpListener::bind(address);
        let mut command = game(home.path());
        if has_debugger {
            let address = format!("tcp://{}:{}", address.0, address.1);
            command.args(["--remote-debug", &address]);
        }
        command.args(["--", "--tell-debugger"]);
        let ProcessOutput { exit, lines } = process::output(command, EDITOR_TIMEOUT)?;
        let expected = format!("debugger: {has_debugger}, tab: {answers}");
        let is_refused = has_debugger && !answers && lines.iter().any(|it| it.contains(REFUSAL));
        if !(is_refused || lines.contains(&expected) && exit.is_success()) {
            problems.push(format!(
                "{name} must say {expected:?} and end well, but {exit}:\n{}",
                lines.join("\n")
            ));
        }
    }
    TaskError::unless_empty(problems)
}
