//! The demo as a release export, made from the packaged addon.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};

use crate::engine::{self, Godot};
use crate::error::{Error, Result};
use crate::project::{self, EDITOR_TIMEOUT};
use crate::{demo, files, log, process};

/// A release build would hold `READY` back in its buffer, and macOS exports insist on ASTC.
const SETTINGS: &str = "\
[application]
run/flush_stdout_on_print=true
[rendering]
textures/vram_compression/import_etc2_astc=true
";

struct Target {
    platform: &'static str,
    architecture: &'static str,
    file: &'static str,
}

/// Exports the demo with the addon in `zip`, less its editor tools, and plays the scripted match.
pub fn check_demo(godot: &Godot, zip: &Path) -> Result<()> {
    let (project, out) = (files::scratch()?, files::scratch()?);
    project::stage_demo(project.path(), SETTINGS)?;
    files::unzip(zip, project.path())?;
    let program = release(godot, project.path(), out.path())?;
    let game = |home: &Path| {
        let mut command = engine::isolated(&program, home);
        command.arg("--headless");
        command
    };
    demo::play_match(game).map(drop)
}

/// Imports `project`, exports it into the folder `out`, and gives the path of the program.
pub fn release(godot: &Godot, project: &Path, out: &Path) -> Result<PathBuf> {
    let (target, home) = (Target::this_system(), files::scratch()?);
    files::write(
        &project.join("export_presets.cfg"),
        target.preset(&godot.release_template()?),
    )?;
    project::import(godot, project)?;

    let exported = out.join(target.file);
    let mut export = godot.headless(project, home.path());
    export.args(["--export-release", "demo"]).arg(&exported);
    Error::unless_empty(log::problems(&process::output(export, EDITOR_TIMEOUT)?))?;
    program_in(exported)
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

impl Target {
    fn this_system() -> Self {
        let (platform, architecture, file) = match (OS, ARCH) {
            ("windows", _) => ("Windows Desktop", "x86_64", "demo.exe"),
            ("macos", _) => ("macOS", "universal", "demo.app"),
            (_, "aarch64") => ("Linux", "arm64", "demo.arm64"),
            _ => ("Linux", "x86_64", "demo.x86_64"),
        };
        Self {
            platform,
            architecture,
            file,
        }
    }

    fn preset(&self, template: &Path) -> String {
        let Self {
            platform,
            architecture,
            ..
        } = self;
        let template = serde_json::Value::from(template.to_string_lossy());
        format!(
            r#"[preset.0]
name="demo"
platform="{platform}"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter="addons/ns_backpack/editor/*"

[preset.0.options]
custom_template/release={template}
binary_format/architecture="{architecture}"
application/bundle_identifier="org.example.ns-backpack-demo"
application/modify_resources=false
"#
        )
    }
}
