//! The extension's native library.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::{files, process, workspace};

/// Whether to compile, or to make do with what was built last.
#[derive(Clone, Copy, clap::Args)]
pub struct Build {
    /// Use the library that was built last, and compile nothing
    #[arg(long = "no-build")]
    pub skip: bool,
}

/// The library's path inside the addon, as `ns_backpack.gdextension` lists it.
pub fn path_in_addon() -> Result<&'static str> {
    path_for(OS, ARCH)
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

/// The path of an optimised library.
pub fn optimised(build: Build) -> Result<PathBuf> {
    if !build.skip {
        compile("release")?;
    }
    require(built("release"))
}

fn compile(profile: &str) -> Result<()> {
    let mut cargo = workspace::cargo();
    cargo.args([
        "build",
        "--package",
        "ns-backpack-godot",
        "--profile",
        profile,
    ]);
    process::run_visibly(cargo)
}

fn built(folder: &str) -> PathBuf {
    workspace::target()
        .join(folder)
        .join(format!("{DLL_PREFIX}ns_backpack{DLL_SUFFIX}"))
}

fn require(path: PathBuf) -> Result<PathBuf> {
    if path.is_file() {
        Ok(path)
    } else {
        Err(Error::NotBuilt(path))
    }
}

fn path_for(os: &'static str, arch: &'static str) -> Result<&'static str> {
    match (os, arch) {
        ("linux", "x86_64") => Ok("bin/libns_backpack.linux.x86_64.so"),
        ("linux", "aarch64") => Ok("bin/libns_backpack.linux.arm64.so"),
        ("windows", "x86_64") => Ok("bin/ns_backpack.windows.x86_64.dll"),
        ("macos", _) => Ok("bin/libns_backpack.macos.dylib"),
        _ => Err(Error::UnsupportedPlatform { os, arch }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gdextension_file_lists_every_library() {
        let path = workspace::addon().join("ns_backpack.gdextension");
        let listing = std::fs::read_to_string(path).unwrap();
        for (key, os, arch) in [
            ("linux.x86_64", "linux", "x86_64"),
            ("linux.arm64", "linux", "aarch64"),
            ("windows.x86_64", "windows", "x86_64"),
            ("macos", "macos", "aarch64"),
        ] {
            let line = format!("{key} = \"{}\"", path_for(os, arch).unwrap());
            assert!(listing.lines().any(|listed| listed == line), "{line}");
        }
    }
}
