//! Somewhere for Godot to open a window.

use std::env;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::process::Process;
use crate::tools;

const SIZE: &str = "1600x1000";
const START_TIMEOUT: Duration = Duration::from_secs(60);

/// The user's own display, or else a virtual one that ends with this value.
pub struct Screen {
    xvfb: Option<(Process, u32)>,
}

impl Screen {
    /// Xvfb is started here and not by `xvfb-run`, because killing that script after a timeout
    /// would leave both the server and Godot running.
    pub fn open() -> Result<Self> {
        if has_display() {
            return Ok(Self { xvfb: None });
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
                    let xvfb = Some((server, number));
                    return Ok(Self { xvfb });
                }
                Err(_) => said.push(line),
            }
        }
        Err(Error::Problems(said))
    }

    /// Has Godot open a silent window here.
    pub fn show(&self, godot: &mut Command) {
        if let Some((_, number)) = &self.xvfb {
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
