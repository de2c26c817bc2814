//! `cargo xtask package`: the addon as a zip, laid out as the Asset Library asks.

pub mod binary;
pub mod manual;
pub mod notices;
mod side_module;
mod target;

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use zip::write::{SimpleFileOptions, ZipWriter};

use self::binary::Binary;
use self::target::ExportTarget;
use crate::csharp;
use crate::error::{At, Result, TaskError};
use crate::files;
use crate::library::{self, Build};
use crate::platform::Platform;
use crate::shipped;
use crate::workspace::{self, ADDON};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Files by their path in the addon's folder.
type ZipEntries = BTreeMap<String, Vec<u8>>;

#[derive(clap::Args)]
pub struct PackageOptions {
    #[command(flatten)]
    build: Build,
    /// Also build the libraries of these platforms, into the zip and the addon's bin
    #[arg(long, value_delimiter = ',', conflicts_with = "libraries")]
    platform: Vec<ExportTarget>,
    /// Take the libraries from this folder, named as in ns_backpack.gdextension
    #[arg(long, value_name = "FOLDER")]
    libraries: Option<PathBuf>,
    /// Fail unless every platform has a library that loads wherever Godot's own builds run
    #[arg(long, requires = "libraries")]
    complete: bool,
}

pub fn run(options: &PackageOptions) -> Result<()> {
    let binaries = match &options.libraries {
        Some(folder) => gather(folder)?,
        None => build_all(&options.platform, options.build)?,
    };
    for binary in &binaries {
        eprintln!("{}: {}", binary.library.name, binary.needs());
    }
    let shortcomings = binaries.iter().flat_map(Binary::shortcomings);
    if options.complete {
        TaskError::unless_empty(shortcomings.chain(absences(&binaries)).collect())?;
    } else {
        shortcomings.for_each(|shortcoming| eprintln!("note: {shortcoming}"));
    }
    let zip = write_zip(binaries, &workspace::target().join("dist"))?;
    println!("{}", zip.display());
    Ok(())
}

/// Writes a zip for the tests into `folder`. It differs from a shipped one in its library's speed.
pub fn write_quick_zip(build: Build, folder: &Path) -> Result<PathBuf> {
    write_zip(
        vec![for_this_system(&library::quick_release(build)?)?],
        folder,
    )
}

/// This system's library is always among them, since the editor needs it to export for any other.
fn build_all(targets: &[ExportTarget], build: Build) -> Result<Vec<Binary>> {
    let mut binaries = Vec::new();
    for target in targets {
        binaries.extend(target.install(build)?);
    }
    binaries.push(for_this_system(&library::optimised(build)?)?);
    binaries.sort_by_key(|binary| binary.library.name);
    binaries.dedup_by_key(|binary| binary.library);
    Ok(binaries)
}

fn for_this_system(library: &Path) -> Result<Binary> {
    Binary::read(Platform::this_system()?.library, library)
}

/// Writes the addon, with `binaries` in place of any debug build, as a zip in `folder`.
fn write_zip(binaries: Vec<Binary>, folder: &Path) -> Result<PathBuf> {
    let mut entries = sources()?;
    entries.extend(manual::entries(&binaries)?);
    entries.extend(notices::entries()?);
    entries.extend(csharp::entries()?);
    entries.extend((binaries.into_iter()).map(|it| (it.library.path_in_addon(), it.bytes)));

    let path = folder.join(format!("ns_backpack-{VERSION}.zip"));
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(format!("{ADDON}/{name}"), SimpleFileOptions::default())
            .at(&path)?;
        zip.write_all(&bytes).at(&path)?;
    }
    files::write(&path, zip.finish().at(&path)?.into_inner())?;
    Ok(path)
}

/// The libraries in a folder, which must have one at least.
pub fn gather(folder: &Path) -> Result<Vec<Binary>> {
    let mut binaries = Vec::new();
    for library in shipped::ALL {
        let path = folder.join(library.file);
        if path.exists() {
            binaries.push(Binary::read(library, &path)?);
        }
    }
    if binaries.is_empty() {
        return Err(TaskError::NoLibraries(folder.into()));
    }
    Ok(binaries)
}

fn absences(binaries: &[Binary]) -> impl Iterator<Item = String> {
    shipped::ALL
        .into_iter()
        .filter(|&library| binaries.iter().all(|binary| binary.library != library))
        .map(|library| format!("{} is missing", library.file))
}

fn sources() -> Result<ZipEntries> {
    let addon = workspace::addon();
    let licence = files::read(&workspace::root().join("LICENSE"))?;
    let mut entries = ZipEntries::from([("LICENSE".into(), licence)]);
    for file in files::list(&addon)? {
        if !file.starts_with("bin") {
            entries.insert(files::with_slashes(&file), files::read(&addon.join(file))?);
        }
    }
    Ok(entries)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_needs_every_platform() {
        let folder = files::scratch().unwrap();
        assert!(matches!(
            gather(folder.path()),
            Err(TaskError::NoLibraries(_))
        ));

        let here = Platform::this_system().unwrap().library;
        let program = std::env::current_exe().unwrap();
        files::copy(&program, &folder.path().join(here.file)).unwrap();
        let missing: Vec<_> = absences(&gather(folder.path()).unwrap()).collect();
        assert_eq!(missing.len(), shipped::ALL.len() - 1);
        assert!(!missing.concat().contains(here.file));
    }

    #[test]
    fn the_copies_of_the_version_and_the_licence_agree() {
        let text = |file| files::read_text(&workspace::root().join(file)).unwrap();
        let plugin = text("addons/ns_backpack/plugin.cfg");
        assert!(plugin.contains(&format!("version=\"{VERSION}\"")));
        assert_eq!(text("rust/core/LICENSE"), text("LICENSE"));
    }
}
