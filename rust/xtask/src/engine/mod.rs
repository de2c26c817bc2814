//! Finding, installing and starting Godot.

mod debian;
mod official;
mod version;

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use self::official::Release;
use self::version::GodotVersion;
use crate::cache::{cached, variable};
use crate::error::{At, Result, TaskError};
use crate::platform::{self, Platform};
use crate::process;

const TEMPLATE_VARIABLE: &str = "GODOT_TEMPLATE";
const VERSION_TIMEOUT: Duration = Duration::from_secs(60);

pub struct Godot {
    path: PathBuf,
    version: GodotVersion,
}

impl Godot {
    /// `$GODOT`, else the official `$GODOT_VERSION`, else a Godot 4 on the PATH, else a cached one.
    pub fn find() -> Result<Self> {
        if let Some(chosen) = path_from_environment("GODOT")? {
            return Self::at(chosen);
        }
        if let Some(number) = variable("GODOT_VERSION") {
            return Self::official(&Release::numbered(&number.to_string_lossy())?);
        }
        for path in ["godot4", "godot"]
            .into_iter()
            .filter_map(|name| which::which(name).ok())
        {
            match Self::at(path) {
                Ok(godot) => return Ok(godot),
                Err(error) => eprintln!("Passing over the Godot on the PATH: {error}"),
            }
        }
        if crate::debian::is_this_system() {
            Self::at(cached("godot-debian", debian::install)?.join(debian::EDITOR))
        } else {
            Self::official(&Release::pinned())
        }
    }

    fn official(release: &Release) -> Result<Self> {
        let name = format!("godot-{}", release.tag());
        Self::at(cached_editor(&name, release, Platform::this_system()?)?)
    }

    fn at(path: PathBuf) -> Result<Self> {
        let mut command = Command::new(&path);
        command.arg("--version");
        let lines = process::output(command, VERSION_TIMEOUT)?.lines;
        match lines.iter().find_map(|line| GodotVersion::parse(line)) {
            Some(version) if version.is_supported() => Ok(Self { path, version }),
            Some(version) => Err(TaskError::WrongVersion {
                path,
                found: version.number,
            }),
            None => Err(TaskError::NotGodot {
                path,
                answer: lines.join("\n"),
            }),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Godot on a project, with `user://` and the editor's settings under `home`.
    pub fn command(&self, project: &Path, home: &Path) -> Command {
        let mut command = isolated(&self.path, home);
        command.arg("--path").arg(project);
        command
    }

    pub fn headless(&self, project: &Path, home: &Path) -> Command {
        let mut command = self.command(project, home);
        command.args(["--headless", "--no-header"]);
        command
    }

    /// `$GODOT_TEMPLATE`, else the one that was installed with this Godot, else the official one.
    pub fn release_template(&self) -> Result<PathBuf> {
        let packaged = self.path.with_file_name(debian::TEMPLATE_NAME);
        if variable(TEMPLATE_VARIABLE).is_none() && packaged.is_file() {
            return Ok(packaged);
        }
        self.template(TEMPLATE_VARIABLE, Platform::this_system()?.template)
    }

    /// The export template that `variable` names, else the installed or official one of this `name`.
    pub fn template(&self, variable: &'static str, name: &str) -> Result<PathBuf> {
        if let Some(chosen) = path_from_environment(variable)? {
            return Ok(chosen);
        }
        let installed = dirs::data_dir().map(|data| {
            let godot = if cfg!(target_os = "linux") {
                "godot"
            } else {
                "Godot"
            };
            data.join(godot)
                .join("export_templates")
                .join(self.version.template_folder())
                .join(name)
        });
        if let Some(found) = installed.filter(|path| path.is_file()) {
            return Ok(found);
        }
        let release = Release::of(&self.version)
            .ok_or_else(|| TaskError::NoTemplate(self.version.template_folder(), variable))?;
        let folder = format!("template-{}-{name}", release.tag());
        Ok(cached(&folder, |folder| release.install_template(name, folder))?.join(name))
    }
}

/// A Godot to run under Wine: `$GODOT_WINDOWS`, else the official editor.
pub fn for_windows() -> Result<PathBuf> {
    if let Some(chosen) = path_from_environment("GODOT_WINDOWS")? {
        return fs::canonicalize(&chosen).at(&chosen);
    }
    let release = match variable("GODOT_VERSION") {
        Some(number) => Release::numbered(&number.to_string_lossy())?,
        None => Release::pinned(),
    };
    let name = format!("godot-windows-{}", release.tag());
    cached_editor(&name, &release, &platform::WINDOWS)
}

fn cached_editor(name: &str, release: &Release, platform: &Platform) -> Result<PathBuf> {
    let folder = cached(name, |folder| release.install_editor(platform, folder))?;
    Ok(folder.join(release.editor(platform).program))
}

/// Godot or an exported game, kept away from the user's own files and from other runs.
pub fn isolated(program: &Path, home: &Path) -> Command {
    let variables: &[&str] = match env::consts::OS {
        "windows" => &["APPDATA"],
        "macos" => &["HOME"],
        _ => &["XDG_DATA_HOME", "XDG_CONFIG_HOME"],
    };
    let mut command = Command::new(program);
    command.envs(variables.iter().map(|variable| (variable, home)));
    // With backtraces on, a debug library captures one in every call, which is 30 times slower.
    command.env("RUST_BACKTRACE", "0");
    command
}

/// A variable that holds a path, or the name of a program on the PATH.
fn path_from_environment(name: &str) -> Result<Option<PathBuf>> {
    let Some(value) = variable(name) else {
        return Ok(None);
    };
    let path = which::which(&value).unwrap_or(value.into());
    std::path::absolute(&path).at(&path).map(Some)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_program_is_not_taken_for_godot() {
        assert!(matches!(
            Godot::at(env!("CARGO").into()),
            Err(TaskError::NotGodot { .. })
        ));
    }
}
