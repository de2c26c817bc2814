//! The zip in a new project, which plays a match around the script in the zip's README: from the
//! editor's binary, as a release export, and with a dedicated server.

use std::path::Path;

use super::export::Export;
use super::{debugger, game};
use crate::engine::Godot;
use crate::error::{Result, TaskError};
use crate::scoreboard::TestResults;
use crate::scripted_match::{self, GameCommand};
use crate::workspace::ADDON;
use crate::{files, project};

const SCRIPT: &str = include_str!("../../scripts/first_match.gd");
/// The client takes 3 of the README's 7 gems.
const OUTCOME: &str = "4 in the chest, 3 in the bag";

pub fn check(godot: &Godot, zip: &Path) -> Result<TestResults> {
    let project = game::create(zip, SCRIPT)?;
    let project = project.path();
    let readme = files::read_text(&project.join(ADDON).join("README.md"))?;
    let sample = readme
        .split("```")
        .find_map(|it| it.strip_prefix("gdscript"));
    files::write(&project.join("level.gd"), sample.unwrap_or_default())?;
    project::import_as_new_user(godot, project)?;

    let mut results = TestResults::default();
    let editor: GameCommand = &|home| godot.headless(project, home);
    results.add_result(
        "package/new_project::editor",
        play(editor, editor, "editor"),
    );

    let release = Export::release(godot, project)?;
    let release: GameCommand = &|home| release.command(home);
    let played = play(release, release, "release");
    results.add_result("package/new_project::release_export", played);
    let checked = debugger::check(editor, release);
    results.add_result("package/new_project::debugger_only_in_debug", checked);

    let server = Export::dedicated_server(godot, project)?;
    let played = play(&|home| server.command(home), release, "stripped dedicated");
    results.add_result("package/new_project::dedicated_server", played);
    Ok(results)
}

/// `build` is what the server must say that it is.
fn play(server: GameCommand, client: GameCommand, build: &str) -> Result<()> {
    let expected = [format!("{build} server"), OUTCOME.into()];
    let views = scripted_match::play(server, &[client])?;
    let wrong = views.iter().filter(|view| view.lines != expected);
    TaskError::unless_empty(
        wrong
            .map(|it| format!("{it}\nand not {expected:?}"))
            .collect(),
    )
}
