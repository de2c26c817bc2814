//! The smallest project: one scene, one item, and no setting that concerns the addon.

use std::path::Path;

use tempfile::TempDir;

use super::EXPORT_SETTINGS;
use crate::error::Result;
use crate::files;

pub const GEM: &str = "items/gem.tres";

const SETTINGS: &str = r#"config_version=5
[application]
config/name="game"
run/main_scene="res://main.tscn"
run/max_fps=60
"#;
const SCENE: &str = r#"[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[node name="Main" type="Node"]
script = ExtResource("1")
"#;
const DEFINITION: &str = r#"[gd_resource type="ItemDefinition" format=3]
[ext_resource type="Texture2D" path="res://gem.svg" id="1"]
[resource]
icon = ExtResource("1")
max_stack = 5
"#;
const ICON: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8">
<circle cx="4" cy="4" r="4"/></svg>"#;

/// The project with the zip unpacked into it, and with `script` on its scene. It is not imported.
pub fn create(zip: &Path, script: &str) -> Result<TempDir> {
    let project = files::scratch()?;
    for (file, text) in [
        ("project.godot", &*[SETTINGS, EXPORT_SETTINGS].concat()),
        ("main.tscn", SCENE),
        ("main.gd", script),
        ("gem.svg", ICON),
        (GEM, DEFINITION),
    ] {
        files::write(&project.path().join(file), text)?;
    }
    files::unzip(zip, project.path())?;
    Ok(project)
}
