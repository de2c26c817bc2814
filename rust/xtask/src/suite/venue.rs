//! What kind of Godot process runs a test file.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::engine::Godot;
use crate::error::Result;
use crate::screen::Screen;
use crate::windows::stage::WineStage;
use crate::workspace::{self, ADDON};
use crate::{files, project};

#[derive(Clone, Copy)]
pub enum Venue<'a> {
    /// The test project, drawing nothing.
    Headless,
    /// The test project, in a window.
    Window(&'a Screen),
    /// The editor, opening a project for the first time with the plugin switched on.
    Editor(&'a Screen),
    /// A copy of the test project, in a Godot for Windows that draws nothing.
    Wine(&'a WineStage),
}

impl Venue<'_> {
    /// How long to wait here for what takes up to `usual` elsewhere.
    pub fn allow(self, usual: Duration) -> Duration {
        match self {
            // Every file and socket goes through Wine's one server.
            Self::Wine(_) => usual * 3,
            _ => usual,
        }
    }

    /// Godot, about to run `main_loop` of the harness or the editor's counterpart of it.
    pub fn command(self, godot: &Godot, main_loop: &str, home: &Path) -> Result<Command> {
        let script = ["--script", &format!("res://harness/{main_loop}")];
        let mut command;
        match self {
            Self::Headless => {
                command = godot.headless(&workspace::tests(), home);
                command.args(script);
            }
            Self::Wine(stage) => {
                command = stage.headless(home);
                command.args(script);
            }
            Self::Window(screen) => {
                command = godot.command(&workspace::tests(), home);
                screen.show(command.args(script));
            }
            Self::Editor(screen) => {
                let project = home.join("project");
                stage_editor_project(&project)?;
                command = godot.command(&project, home);
                // Drawing the editor in software is slow, and only the icons are looked at.
                command.args(["--editor", "--language", "en", "--disable-render-loop"]);
                screen.show(&mut command);
            }
        }
        Ok(command)
    }
}

fn stage_editor_project(project: &Path) -> Result<()> {
    let tests = workspace::tests();
    project::sync(&workspace::addon(), &project.join(ADDON))?;
    for folder in ["harness", "editor"] {
        project::sync(&tests.join(folder), &project.join(folder))?;
    }
    files::copy(
        &tests.join("editor/runner/project.cfg"),
        &project.join("project.godot"),
    )
}
