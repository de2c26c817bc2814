//! Tests of the ways in which a user gets the addon, each outside the checkout.

pub mod clone;
mod contents;
mod debugger;
pub mod export;
mod game;
mod moved_item;
mod new_project;
mod selection;

use std::path::Path;

use self::export::Export;
use crate::engine::Godot;
use crate::error::Result;
use crate::scoreboard::TestResults;
use crate::{demo, files, project};

/// Tests of a zip, given its path.
pub type ZipTest = fn(&Godot, &Path) -> Result<TestResults>;

pub const ZIP_TESTS: [(&str, ZipTest); 5] = [
    ("package/contents", |_, zip| contents::check(zip)),
    ("package/new_project", new_project::check),
    ("package/save_of_moved_item", |godot, zip| {
        moved_item::check(godot, zip).map(TestResults::one)
    }),
    ("package/selection", selection::check),
    ("package/exported_demo", |godot, zip| {
        play_exported_demo(godot, zip).map(TestResults::one)
    }),
];

/// A release build would hold `READY` back in its buffer, and macOS exports insist on ASTC.
const EXPORT_SETTINGS: &str = "\
[application]
run/flush_stdout_on_print=true
[rendering]
textures/vram_compression/import_etc2_astc=true
";

fn play_exported_demo(godot: &Godot, zip: &Path) -> Result<()> {
    let project = files::scratch()?;
    let project = project.path();
    project::stage_demo(project, EXPORT_SETTINGS)?;
    files::unzip(zip, project)?;
    project::list_extension(project)?;
    let game = Export::release(godot, project)?;
    let server = Export::dedicated_server(godot, project)?;
    demo::play_match(&|home| server.command(home), &|home| game.command(home)).map(drop)
}
