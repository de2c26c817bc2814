//! The extension's native library.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;

use crate::error::{Result, TaskError};
use crate::platform::Platform;
use crate::{files, process, workspace};

pub const PACKAGE: &str = "ns-backpack-godot";

/// Whether to compile, or to make do with what was built last.
#[derive(Clone, Copy, clap::Args)]
pub struct Build {
    /// Use the library that was built last, and compile nothing
    #[arg(long = "no-build")]
    pub skip: bool,
}

/// The path of this system's library inside the addon.
pub fn path_in_addon() -> Result<String> {
    Ok(Platform::this_system()?.library.path_in_addon())
}

/// Puts a debug library into the addon.
pub fn install_debug(build: Build) -> Result<()> {
    let installed = workspace::addon().join(path_in_addon()?);
    if build.skip {
        return require(installed).map(drop);
    }
    compile("dev")?;
    files::copy(&built("debug"), &installed)
}

/// The path of the library that is shipped and measured.
pub fn optimised(build: Build) -> Result<PathBuf> {
    of_profile("release", build)
}

/// The path of a library that is like [`optimised`] in all but speed.
pub fn quick_release(build: Build) -> Result<PathBuf> {
    of_profile("quick-release", build)
}

fn of_profile(profile: &str, build: Build) -> Result<PathBuf> {
    if !build.skip {
        compile(profile)?;
    }
    require(built(profile))
}

fn compile(profile: &str) -> Result<()> {
    let mut cargo = workspace::cargo();
    cargo.args(["build", "--package", PACKAGE, "--profile", profile]);
    process::run_visibly(cargo)
}

fn built(folder: &str) -> PathBuf {
    workspace::target()
        .join(folder)
        .join(format!("{DLL_PREFIX}ns_backpack{DLL_SUFFIX}"))
}

pub fn require(path: PathBuf) -> Result<PathBuf> {
    if path.is_file() {
        Ok(path)
    } else {
        Err(TaskError::NotBuilt(path))
    }
}
