//! A save outlasts an update in which its item's file was moved and the game was exported.

use std::fs;
use std::path::Path;

use super::export::Export;
use super::game::{self, GEM};
use crate::engine::Godot;
use crate::error::{At, Result};
use crate::{files, log, project};

const SCRIPT: &str = include_str!("../../scripts/moved_item.gd");
const MOVED_GEM: &str = "items/treasure/gem.tres";

pub fn check(godot: &Godot, zip: &Path) -> Result<()> {
    let (project, home) = (game::create(zip, SCRIPT)?, files::scratch()?);
    let (project, home) = (project.path(), home.path());
    let holds = |file| format!("HOLDS 3 of res://{file}");
    project::import(godot, project)?;
    log::expect_line(godot.headless(project, home), &holds(GEM))?;

    let old = project.join(GEM);
    files::copy(&old, &project.join(MOVED_GEM))?;
    fs::remove_file(&old).at(&old)?;

    let game = Export::release(godot, project)?;
    log::expect_line(game.command(home), &holds(MOVED_GEM))
}
