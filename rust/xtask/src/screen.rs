//! Somewhere for Godot to open a window.

use std::env;
use std::fs::File;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::error::{Result, TaskError};
use crate::process::Process;
use crate::{files, tools};

const SIZE: &str = "1600x1000";
const START_TIMEOUT: Duration = Duration::from_secs(60);

/// A display for one job alone, since windows on one display take the focus from each other.
pub enum Screen {
    /// The user's own, at which jobs take turns.
    Desktop { _turn: File },
    /// One that ends with this value.
    Virtual { _xvfb: Process, number: u32 },
}

impl Screen {
    /// Xvfb is started here and not by `xvfb-run`, because killing that script after a timeout
    /// would leave both the server and Godot running.
    pub fn open() -> Result<Self> {
        if has_display() {
            let _turn = files::lock_quietly(&files::shared_lock("display"))?;
            return Ok(Self::Desktop { _turn });
        }
        tools::require_from("Xvfb", xvfb_package)?;
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"]);
        command.args(["-screen", "0", &format!("{SIZE}x24")]);
        let server = Process::capture(command)?;
        let deadline = Instant::now() + START_TIMEOUT;
        let mut said = vec!["Xvfb did not start".to_string()];
        // It prints the number of a free display once it is ready.
        while let Some(line) = server.next_line(deadline) {
            match line.parse() {
                Ok(number) => {
                    return Ok(Self::Virtual {
                        _xvfb: server,
                        number,
                    });
                }
                Err(_) => said.push(line),
            }
        }
        Err(TaskError::Problems(said))
    }

    /// Has Godot open a silent window here.
    pub fn show(&self, godot: &mut Command) {
        if let Self::Virtual { number, .. } = self {
            godot.env("DISPLAY", format!(":{number}"));
        }
        godot.args(["--no-header", "--single-window"]);
        godot.args(["--audio-driver", "Dummy", "--resolution", SIZE]);
    }
}

pub fn has_display() -> bool {
    let is_set = |variable| env::var_os(variable).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

fn xvfb_package(manager: &str) -> &'static str {
    match manager {
        "dnf" | "zypper" => "xorg-x11-server-Xvfb",
        "pacman" => "xorg-server-xvfb",
        _ => "xvfb",
    }
}
