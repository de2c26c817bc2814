//! Builds for Windows with MinGW, on Linux or macOS.

use std::path::PathBuf;
use std::process::Command;

use crate::error::Result;
use crate::library::{self, Build};
use crate::{cross, tools};

pub const TARGET: &str = "x86_64-pc-windows-gnu";
/// Rust links with it, and the TLS of the PostgreSQL client has parts in C.
const COMPILER: &str = "x86_64-w64-mingw32-gcc";
const LIBRARY: &str = "ns_backpack.dll";

pub fn optimised_library() -> Result<PathBuf> {
    if cfg!(windows) {
        library::optimised(Build { skip: false })
    } else {
        cross::build_library(cargo("build")?, TARGET, "release", LIBRARY)
    }
}

pub fn debug_library(build: Build) -> Result<PathBuf> {
    if build.skip {
        return library::require(cross::output_folder(TARGET, "dev").join(LIBRARY));
    }
    let mut cargo = cargo("build")?;
    // Wine reads the whole file at every start, debug information included.
    let strip = format!("profile.dev.package.{}.strip=true", library::PACKAGE);
    cargo.args(["--config", &strip]);
    cross::build_library(cargo, TARGET, "dev", LIBRARY)
}

pub fn cargo(subcommand: &str) -> Result<Command> {
    let cargo = cross::cargo(subcommand, TARGET)?;
    c_compiler().map(|_| cargo)
}

pub fn c_compiler() -> Result<Command> {
    tools::require_from(COMPILER, |manager| match manager {
        "apt-get" => "gcc-mingw-w64-x86-64",
        "dnf" => "mingw64-gcc",
        "zypper" => "mingw64-cross-gcc",
        "brew" => "mingw-w64",
        _ => "mingw-w64-gcc",
    })?;
    Ok(Command::new(COMPILER))
}
