//! Release exports for this system, which leave out the addon's editor tools.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::engine::{self, Godot};
use crate::error::{Result, TaskError};
use crate::platform::Platform;
use crate::project::EDITOR_TIMEOUT;
use crate::{files, log, process};

const ALL_RESOURCES: &str = r#"export_filter="all_resources""#;
/// What the editor writes for the mode "Export as dedicated server".
const DEDICATED_SERVER: &str = r#"dedicated_server=true
export_filter="customized"
customized_files={"res://": "strip"}"#;

/// An exported game, which is removed when the value is dropped.
pub struct Export {
    program: PathBuf,
    _folder: TempDir,
}

impl Export {
    /// The editor first imports whatever has changed, and any error in that fails the export.
    pub fn release(godot: &Godot, project: &Path) -> Result<Self> {
        Self::new(godot, project, ALL_RESOURCES)
    }

    /// Like [`Self::release`], with placeholders for textures and meshes.
    pub fn dedicated_server(godot: &Godot, project: &Path) -> Result<Self> {
        Self::new(godot, project, DEDICATED_SERVER)
    }

    /// The game with no window, and with its `user://` under `home`.
    pub fn command(&self, home: &Path) -> Command {
        let mut command = engine::isolated(&self.program, home);
        command.arg("--headless");
        command
    }

    fn new(godot: &Godot, project: &Path, mode: &str) -> Result<Self> {
        let (platform, folder) = (Platform::this_system()?, files::scratch()?);
        let preset = preset(platform, mode, &godot.release_template()?);
        files::write(&project.join("export_presets.cfg"), preset)?;

        let (exported, home) = (folder.path().join(platform.export_file), files::scratch()?);
        let mut export = godot.headless(project, home.path());
        export.args(["--export-release", "game"]).arg(&exported);
        // Every export on a machine writes temporary files of the same names.
        let _turn = files::lock_quietly(&files::shared_lock("export"))?;
        TaskError::unless_empty(log::problems(&process::output(export, EDITOR_TIMEOUT)?))?;
        Ok(Self {
            program: program_in(exported)?,
            _folder: folder,
        })
    }
}

/// A macOS export is a bundle, whose program is named after the project.
fn program_in(exported: PathBuf) -> Result<PathBuf> {
    if !exported.is_dir() {
        return Ok(exported);
    }
    let programs = exported.join("Contents/MacOS");
    Ok(files::list(&programs)?
        .first()
        .map_or(exported, |name| programs.join(name)))
}

fn preset(platform: &Platform, mode: &str, template: &Path) -> String {
    let (platform, architecture) = (platform.export_platform, platform.export_architecture);
    let template = serde_json::Value::from(files::with_slashes(template));
    format!(
        r#"[preset.0]
name="game"
platform="{platform}"
runnable=true
{mode}
include_filter=""
exclude_filter="addons/ns_backpack/editor/*"

[preset.0.options]
custom_template/release={template}
binary_format/architecture="{architecture}"
application/bundle_identifier="org.example.ns-backpack-game"
application/modify_resources=false
"#
    )
}
