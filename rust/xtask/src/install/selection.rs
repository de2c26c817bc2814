//! Exports of selected files, with the plugin switched off: a game must be whole, and a mod's pack
//! must hold only what was selected.

use std::path::Path;

use super::export::{self, Export};
use super::game;
use crate::engine::Godot;
use crate::error::{Result, TaskError};
use crate::scoreboard::TestResults;
use crate::{files, log, project};

const SCRIPT: &str = include_str!("../../scripts/selected_scene.gd");
const SETTINGS: &str = r#"[ns_backpack]
item_folders=PackedStringArray("res://items", "res://more/")
"#;
const ORE: &str = r#"[gd_resource type="ItemDefinition" format=3]
[ext_resource type="Script" path="res://rules/ore.gd" id="1"]
[sub_resource type="ItemFragment" id="1"]
script = ExtResource("1")
[resource]
fragments = Array[ItemFragment]([SubResource("1")])
"#;
const RECIPE: &str = r#"[gd_resource type="NsRecipe" format=3]
[ext_resource type="ItemDefinition" path="res://outside/ring.tres" id="1"]
[sub_resource type="NsItemPreset" id="1"]
definition = ExtResource("1")
[resource]
results = Array[NsItemPreset]([SubResource("1")])
"#;
const SECRET: &str = r#"[gd_resource type="ItemDefinition" format=3]
[ext_resource type="PackedScene" path="res://outside/secret.tscn" id="1"]
[resource]
world_scene = ExtResource("1")
"#;
/// The main scene depends on none of them.
const FILES: [(&str, &str); 9] = [
    ("items/deep/ore.tres", ORE),
    ("items/secret.tres", SECRET),
    ("more/jewel.tres", RECIPE),
    (
        "more/chest.tres",
        "[gd_resource type=\"NsLootTable\" format=3]\n[resource]\n",
    ),
    (
        "outside/ring.tres",
        "[gd_resource type=\"ItemDefinition\" format=3]\n[resource]\n",
    ),
    (
        "outside/secret.tscn",
        "[gd_scene format=3]\n[node name=\"Secret\" type=\"Node\"]\n",
    ),
    ("outside/grades.gd", "const BEST := 9\n"),
    ("rules/ore.gd", "extends Mineral\n"),
    (
        "rules/mineral.gd",
        "class_name Mineral\nextends ItemFragment\n\
         var grade: int = preload(\"../outside/grades.gd\").BEST\n",
    ),
];

pub fn check(godot: &Godot, zip: &Path) -> Result<TestResults> {
    let project = game::create(zip, SCRIPT)?;
    let project = project.path();
    for (file, text) in FILES {
        files::write(&project.join(file), text)?;
    }
    let settings = project.join("project.godot");
    files::write(&settings, files::read_text(&settings)? + SETTINGS)?;
    project::list_extension(project)?;

    let mut results = TestResults::default();
    results.add_result("package/selection::game", play(godot, project));
    results.add_result("package/selection::mod", pack(godot, project));
    Ok(results)
}

fn play(godot: &Godot, project: &Path) -> Result<()> {
    let game = Export::of_scene(godot, project, "main.tscn", "*.txt, items/secret*")?;
    let home = files::scratch()?;
    log::expect_line(game.command(home.path()), "LACKS [], SHOULD LACK []")
}

fn pack(godot: &Godot, project: &Path) -> Result<()> {
    let folder = files::scratch()?;
    let (pack, unpacked) = (folder.path().join("mod.zip"), folder.path().join("mod"));
    export::write_pack(godot, project, "outside/ring.tres", &pack)?;
    files::unzip(&pack, &unpacked)?;
    let held = files::list(&unpacked)?;
    if held == ["outside/ring.tres.remap", "project.binary"].map(Path::new) {
        return Ok(());
    }
    Err(TaskError::Problems(vec![format!("it holds {held:?}")]))
}
