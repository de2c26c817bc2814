//! A Wine of the project's own, apart from the user's.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::build;
use crate::error::{At, Result, TaskError};
use crate::{cross, files, process, tools};

pub const PROGRAM: &str = "wine";
const SERVER: &str = "wineserver";

/// Rust takes its random numbers from this library, which Wine 8 lacks.
const RANDOM_LIBRARY: &str = "drive_c/windows/system32/bcryptprimitives.dll";
const RANDOM_SOURCE: &str = include_str!("process_prng.c");

/// Its server runs until this is dropped.
pub struct Wine {
    prefix: PathBuf,
    _turn: File,
}

impl Wine {
    pub fn start() -> Result<Self> {
        if cfg!(windows) {
            return Err(TaskError::NeedlessWine);
        }
        tools::require_from(PROGRAM, |manager| match manager {
            "apt-get" => "wine wine64",
            "brew" => "wine-stable",
            _ => "wine",
        })?;
        let prefix = cross::folder().join("wine");
        fs::create_dir_all(&prefix).at(&prefix)?;
        let _turn = files::lock(&prefix.with_added_extension("lock"))?;
        let wine = Self { prefix, _turn };
        wine.stop();
        // It outlasts the gaps between tests, and ends by itself if this task is killed.
        wine.run(SERVER, &["--persistent=600"])?;
        wine.run(PROGRAM, &["wineboot"])?;
        // Wine would put its own value over the one that gives each process a `user://`.
        let key = r"HKCU\Volatile Environment";
        let delete = ["reg", "delete", key, "/v", "APPDATA", "/f"];
        process::run_quietly(wine.command(PROGRAM, &delete))?;
        wine.supply_random_library()?;
        Ok(wine)
    }

    /// Has whatever `command` starts under Wine use this one.
    pub fn admit(&self, command: &mut Command) {
        command
            .env("WINEPREFIX", &self.prefix)
            .env("WINEDEBUG", "-all")
            // Otherwise it offers to download .NET and a browser, and adds to the desktop's menus.
            .env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=");
    }

    fn supply_random_library(&self) -> Result<()> {
        let library = self.prefix.join(RANDOM_LIBRARY);
        if library.exists() {
            return Ok(());
        }
        let source = self.prefix.join("process_prng.c");
        files::write(&source, RANDOM_SOURCE)?;
        let mut compiler = build::c_compiler()?;
        compiler.args(["-shared", "-o"]).args([library, source]);
        process::run_visibly(compiler)
    }

    fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        self.admit(command.args(arguments));
        command
    }

    fn run(&self, program: &str, arguments: &[&str]) -> Result<()> {
        process::run_visibly(self.command(program, arguments))
    }

    fn stop(&self) {
        // This fails if no server runs.
        let _ = self.run(SERVER, &["--kill"]);
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        self.stop();
    }
}

/// An absolute path of this system, as a Windows program spells it.
pub fn windows_path(path: &Path) -> String {
    format!("Z:{}", path.display()).replace('/', r"\")
}
