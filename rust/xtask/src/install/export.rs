//! Release exports for this system.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::engine::{self, Godot};
use crate::error::{Result, TaskError};
use crate::platform::Platform;
use crate::project::EDITOR_TIMEOUT;
use crate::{files, log, process};

const ALL_RESOURCES: &str = r#"export_filter="all_resources"
exclude_filter="""#;
/// What the editor writes for the mode "Export as dedicated server".
const DEDICATED_SERVER: &str = r#"dedicated_server=true
export_filter="customized"
exclude_filter=""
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

    /// Like [`Self::release`], with only one scene selected, and without what `excluded` matches.
    pub fn of_scene(godot: &Godot, project: &Path, scene: &str, excluded: &str) -> Result<Self> {
        Self::new(godot, project, &selection("scenes", scene, excluded))
    }

    /// The game with no window, and with its `user://` under `home`.
    pub fn command(&self, home: &Path) -> Command {
        let mut command = engine::isolated(&self.program, home);
        command.arg("--headless");
        command
    }

    fn new(godot: &Godot, project: &Path, mode: &str) -> Result<Self> {
        let (platform, folder) = (Platform::this_system()?, files::scratch()?);
        let exported = folder.path().join(platform.export_file);
        run(godot, project, mode, "--export-release", &exported)?;
        Ok(Self {
            program: program_in(exported)?,
            _folder: folder,
        })
    }
}

/// Exports one resource and its dependencies as a pack, in the zip file `pack`.
pub fn write_pack(godot: &Godot, project: &Path, resource: &str, pack: &Path) -> Result<()> {
    let mode = selection("resources", resource, "");
    run(godot, project, &mode, "--export-pack", pack)
}

/// The text of a preset that is named "game", for a release of all resources.
pub fn whole_game_preset(godot: &Godot) -> Result<String> {
    let template = godot.release_template()?;
    Ok(preset(Platform::this_system()?, ALL_RESOURCES, &template))
}

fn selection(kind: &str, file: &str, excluded: &str) -> String {
    format!(
        r#"export_filter="{kind}"
export_files=PackedStringArray("res://{file}")
exclude_filter="{excluded}""#
    )
}

fn run(godot: &Godot, project: &Path, mode: &str, flag: &str, exported: &Path) -> Result<()> {
    let preset = preset(Platform::this_system()?, mode, &godot.release_template()?);
    run_preset(godot, project, &preset, flag, exported)
}

/// Exports with the text of a `preset` that is named "game".
pub fn run_preset(
    godot: &Godot,
    project: &Path,
    preset: &str,
    flag: &str,
    exported: &Path,
) -> Result<()> {
    files::write(&project.join("export_presets.cfg"), preset)?;
    let home = files::scratch()?;
    let mut export = godot.headless(project, home.path());
    export.args([flag, "game"]).arg(exported);
    // Every export on a machine writes temporary files of the same names.
    let _turn = files::lock_quietly(&files::shared_lock("export"))?;
    TaskError::unless_empty(log::problems(&process::output(export, EDITOR_TIMEOUT)?))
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
include_filter=""
{mode}

[preset.0.options]
custom_template/release={template}
binary_format/architecture="{architecture}"
application/bundle_identifier="org.example.ns-backpack-game"
application/modify_resources=false
"#
    )
}
