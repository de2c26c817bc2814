//! A copy of the test project that has the Windows library, and a Godot for Windows to run it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use tempfile::TempDir;

use super::build;
use super::wine::{self, Wine, windows_path};
use crate::engine::{self, Godot};
use crate::error::Result;
use crate::library::{self, Build};
use crate::workspace::{self, ADDON};
use crate::{files, project, shipped};

/// The project, what its import has made, and the pages whose samples it runs.
const COPIED: [&str; 3] = ["tests", "tests/.godot", "docs"];

pub struct WineStage {
    wine: Arc<Wine>,
    engine: PathBuf,
    root: TempDir,
}

impl WineStage {
    pub(super) fn new(wine: Arc<Wine>, importer: &Godot, build: Build) -> Result<Self> {
        let engine = engine::for_windows()?;
        let library = build::debug_library(build)?;
        library::install_debug(build)?;
        project::refresh(importer, &workspace::tests())?;

        let (source, root) = (workspace::root(), files::scratch()?);
        let addon = Path::new("tests").join(ADDON);
        let mut copied = vec![PathBuf::from("README.md")];
        for folder in COPIED.map(Path::new) {
            let listed = files::list(&source.join(folder))?;
            copied.extend(listed.iter().map(|file| folder.join(file)));
        }
        copied.retain(|file| !file.starts_with(addon.join("bin")));
        for file in copied {
            files::copy(&source.join(&file), &root.path().join(&file))?;
        }
        let installed = addon.join(shipped::WINDOWS.path_in_addon());
        files::copy(&library, &root.path().join(installed))?;
        Ok(Self { wine, engine, root })
    }

    /// Like [`Godot::headless`], on the copy.
    pub fn headless(&self, home: &Path) -> Command {
        let mut command = engine::isolated(Path::new(wine::PROGRAM), home);
        self.wine.admit(&mut command);
        let project = windows_path(&self.root.path().join("tests"));
        command.env("APPDATA", windows_path(home)).arg(&self.engine);
        command.args(["--path", &project, "--headless", "--no-header"]);
        command
    }
}
