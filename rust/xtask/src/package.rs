//! `cargo xtask package`, and the check that its zip works in a new project.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use zip::write::{SimpleFileOptions, ZipWriter};

use crate::engine::Godot;
use crate::error::{At, Error, Result};
use crate::library::{self, Build};
use crate::workspace::{self, ADDON};
use crate::{files, log, process, project};

const FIRST_SCRIPT: &str = include_str!("../scripts/use_addon.gd");
const FIRST_SCRIPT_PRINTS: &str = "HOLDS 5 + 2";
const SCRIPT_TIMEOUT: Duration = Duration::from_secs(60);

pub fn build() -> Result<PathBuf> {
    write_zip(
        &library::optimised(Build { skip: false })?,
        &workspace::target().join("dist"),
    )
}

/// Writes the addon, with `library` in place of any debug build, as a zip in `folder`.
pub fn write_zip(library: &Path, folder: &Path) -> Result<PathBuf> {
    let addon = workspace::addon();
    let sources = files::list(&addon)?
        .into_iter()
        .filter(|file| !file.starts_with("bin"));
    let mut entries: Vec<_> = sources
        .map(|file| (files::with_slashes(&file), addon.join(file)))
        .collect();
    entries.push((library::path_in_addon()?.into(), library.into()));
    entries.push(("LICENSE".into(), workspace::root().join("LICENSE")));

    let path = folder.join(format!("ns_backpack-{}.zip", env!("CARGO_PKG_VERSION")));
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, source) in entries {
        zip.start_file(format!("{ADDON}/{name}"), SimpleFileOptions::default())
            .at(&path)?;
        zip.write_all(&fs::read(&source).at(&source)?).at(&path)?;
    }
    files::write(&path, zip.finish().at(&path)?.into_inner())?;
    Ok(path)
}

/// The zip must import cleanly, and work with no plugin, autoload or other setting.
pub fn check_in_empty_project(godot: &Godot, zip: &Path) -> Result<()> {
    let (project, home) = (files::scratch()?, files::scratch()?);
    files::write(&project.path().join("project.godot"), "config_version=5\n")?;
    files::unzip(zip, project.path())?;
    project::import_as_new_user(godot, project.path())?;

    files::write(&project.path().join("first.gd"), FIRST_SCRIPT)?;
    let mut command = godot.headless(project.path(), home.path());
    command.args(["--script", "res://first.gd"]);
    expect_line(command, FIRST_SCRIPT_PRINTS)
}

/// Runs a script that uses the addon. It must print `expected`, and log no error.
pub fn expect_line(command: Command, expected: &str) -> Result<()> {
    let output = process::output(command, SCRIPT_TIMEOUT)?;
    let mut problems = log::problems(&output);
    if !output.lines.iter().any(|line| line == expected) {
        problems.push(format!(
            "a script that uses the addon did not print {expected:?}"
        ));
    }
    Error::unless_empty(problems)
}
