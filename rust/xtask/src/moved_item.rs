//! A save outlasts an update in which its item's file was moved and the game was exported.

use std::fs;
use std::path::Path;

use crate::engine::{self, Godot};
use crate::error::{At, Result};
use crate::{export, files, package, project};

const OLD_FILE: &str = "items/gem.tres";
const NEW_FILE: &str = "items/treasure/gem.tres";
const PROJECT: [(&str, &str); 4] = [
    (
        "project.godot",
        "config_version=5\n[application]\nconfig/name=\"game\"\nrun/main_scene=\"res://main.tscn\"\n\
         [rendering]\ntextures/vram_compression/import_etc2_astc=true\n",
    ),
    (
        "main.tscn",
        "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://main.gd\" id=\"1\"]\n\
         [node name=\"Main\" type=\"Node\"]\nscript = ExtResource(\"1\")\n",
    ),
    ("main.gd", include_str!("../scripts/moved_item.gd")),
    (
        OLD_FILE,
        "[gd_resource type=\"ItemDefinition\" format=3]\n[resource]\nmax_stack = 5\n",
    ),
];

pub fn check(godot: &Godot, zip: &Path) -> Result<()> {
    let (folder, home, out) = (files::scratch()?, files::scratch()?, files::scratch()?);
    let (project, home) = (folder.path(), home.path());
    let holds = |file| format!("HOLDS 3 of res://{file}");
    for (file, text) in PROJECT {
        files::write(&project.join(file), text)?;
    }
    files::unzip(zip, project)?;
    project::import(godot, project)?;
    package::expect_line(godot.headless(project, home), &holds(OLD_FILE))?;

    let old = project.join(OLD_FILE);
    files::copy(&old, &project.join(NEW_FILE))?;
    fs::remove_file(&old).at(&old)?;

    let mut game = engine::isolated(&export::release(godot, project, out.path())?, home);
    game.arg("--headless");
    package::expect_line(game, &holds(NEW_FILE))
}
