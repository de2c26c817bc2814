//! Makes a Godot project ready to run.
//!
//! Projects get the addon as a copy, because symbolic links need privileges on Windows.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::engine::Godot;
use crate::error::{At, Result, TaskError};
use crate::workspace::{self, ADDON};
use crate::{files, log, process};

pub const EDITOR_TIMEOUT: Duration = Duration::from_secs(300);

/// Brings a project in the repository up to date with the addon, and imports what changed.
pub fn refresh(godot: &Godot, project: &Path) -> Result<()> {
    require_project(project)?;
    let _lock = files::lock(&project.join(".godot/xtask.lock"))?;
    let (addon, copy) = (workspace::addon(), project.join(ADDON));
    sync(&addon, &copy)?;
    let stamp = project.join(".godot/xtask.stamp");
    // Taken before the import, so that a file saved during it is not counted as imported.
    let state = fingerprint(godot.path(), project)?;
    if fs::read_to_string(&stamp).is_ok_and(|imported| imported == state) {
        return Ok(());
    }
    if let Err(error) = import(godot, project) {
        // With its cache, Godot would pass over the broken file next time and report nothing.
        let _ = fs::remove_dir_all(project.join(".godot/editor"));
        return Err(error);
    }
    keep_new_uids(&copy, &addon)?;
    files::write(&stamp, state)
}

/// Imports a project that has the addon. Any error or warning is a failure.
pub fn import(godot: &Godot, project: &Path) -> Result<()> {
    list_extension(project)?;
    run_import(godot, project, &[])
}

/// An editor that discovers an extension during an import crashes on exit (godot#111048).
pub fn list_extension(project: &Path) -> Result<()> {
    files::write(
        &project.join(".godot/extension_list.cfg"),
        format!("res://{ADDON}/ns_backpack.gdextension\n"),
    )
}

/// Like [`import`], but the editor has to discover the extension, as it does for a new user.
pub fn import_as_new_user(godot: &Godot, project: &Path) -> Result<()> {
    // The crash comes from quitting while a thread still writes the help, so stay open like a user.
    let linger = ["--quit-after", "200", "--frame-delay", "100"];
    run_import(godot, project, &linger)
}

fn run_import(godot: &Godot, project: &Path, arguments: &[&str]) -> Result<()> {
    let home = files::scratch()?;
    let mut command = godot.headless(project, home.path());
    command.arg("--import").args(arguments);
    TaskError::unless_empty(log::problems(&process::output(command, EDITOR_TIMEOUT)?))
}

/// Copies the demo without the addon, and adds to the copy's project settings.
pub fn stage_demo(folder: &Path, settings: &str) -> Result<()> {
    let demo = workspace::demo();
    require_project(&demo)?;
    for file in own_files(&demo)? {
        files::copy(&demo.join(&file), &folder.join(&file))?;
    }
    let path = folder.join("project.godot");
    files::write(&path, format!("{}\n{settings}", files::read_text(&path)?))
}

/// A project's files, less its copy of the addon.
pub fn own_files(project: &Path) -> Result<Vec<PathBuf>> {
    Ok(files::list(project)?
        .into_iter()
        .filter(|file| !file.starts_with(ADDON))
        .collect())
}

/// Makes `copy` match `source`, but for the files that Godot adds beside those that it imports.
pub fn sync(source: &Path, copy: &Path) -> Result<()> {
    for file in files::list(source)? {
        files::copy(&source.join(&file), &copy.join(&file))?;
    }
    for file in files::list(copy)? {
        let original = source.join(&file);
        let is_wanted =
            original.exists() || is_sidecar(&file) && original.with_extension("").exists();
        // On Windows the editor loads a library through a copy whose name starts with a tilde.
        let is_editors = file
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"~"));
        if !is_wanted && !is_editors {
            let stale = copy.join(file);
            fs::remove_file(&stale).at(&stale)?;
        }
    }
    Ok(())
}

/// Godot sees only the copies, but a script's id must be the same in every project.
fn keep_new_uids(copy: &Path, source: &Path) -> Result<()> {
    for file in files::list(copy)?
        .iter()
        .filter(|file| files::has_extension(file, "uid"))
    {
        let original = source.join(file);
        if !original.exists() && original.with_extension("").exists() {
            files::copy(&copy.join(file), &original)?;
        }
    }
    Ok(())
}

/// Without this file Godot would open its project manager, and wait.
fn require_project(project: &Path) -> Result<()> {
    let settings = project.join("project.godot");
    fs::metadata(&settings).at(&settings).map(drop)
}

fn is_sidecar(file: &Path) -> bool {
    files::has_extension(file, "uid") || files::has_extension(file, "import")
}

/// Changes when a new import is needed. An import takes seconds, and the commonest edits,
/// to the library and to the bodies of scripts, need none.
fn fingerprint(engine: &Path, project: &Path) -> Result<String> {
    let library_folder = Path::new(ADDON).join("bin");
    let mut hasher = DefaultHasher::new();
    engine.hash(&mut hasher);
    for file in files::list(project)? {
        if is_sidecar(&file) || file.starts_with(&library_folder) {
            continue;
        }
        file.hash(&mut hasher);
        // A file that was deleted a moment ago counts as empty.
        let bytes = fs::read(project.join(&file)).unwrap_or_default();
        if files::has_extension(&file, "gd") {
            class_header(&String::from_utf8_lossy(&bytes)).hash(&mut hasher);
        } else {
            bytes.hash(&mut hasher);
        }
    }
    Ok(hasher.finish().to_string())
}

/// The lines of a script that go into Godot's cache of global classes.
fn class_header(source: &str) -> Vec<&str> {
    let starts = ["class_name ", "extends ", "@tool", "@icon", "@abstract"];
    let is_header = |line: &&str| starts.iter().any(|start| line.starts_with(start));
    source.lines().filter(is_header).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_of(names: &[&str], contents: &str) -> tempfile::TempDir {
        let folder = files::scratch().unwrap();
        for name in names {
            files::write(&folder.path().join(name), contents).unwrap();
        }
        folder
    }

    #[test]
    fn a_sync_updates_and_prunes_but_keeps_what_godot_added() {
        let source = folder_of(&["a.gd", "ui/b.svg"], "new");
        let copy = folder_of(
            &["a.gd", "a.gd.uid", "ui/b.svg.import", "c.gd", "c.gd.uid"],
            "old",
        );
        sync(source.path(), copy.path()).unwrap();
        let expected = ["a.gd", "a.gd.uid", "ui/b.svg", "ui/b.svg.import"].map(Path::new);
        assert_eq!(files::list(copy.path()).unwrap(), expected);
        assert_eq!(fs::read_to_string(copy.path().join("a.gd")).unwrap(), "new");
    }

    #[test]
    fn a_new_class_needs_an_import_but_a_new_method_does_not() {
        let state =
            |source| fingerprint(Path::new("godot"), folder_of(&["a.gd"], source).path()).unwrap();
        assert_eq!(state("extends Node"), state("extends Node\nfunc f(): pass"));
        assert_ne!(state("extends Node"), state("class_name A\nextends Node"));
    }
}
