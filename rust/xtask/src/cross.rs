//! Cargo for a target other than this system.

use std::path::PathBuf;
use std::process::Command;

use crate::cache::variable;
use crate::error::{Result, TaskError};
use crate::{library, process, workspace};

/// Names a cargo that takes nightly options and has Rust's sources, in place of rustup's nightly.
const NIGHTLY_VARIABLE: &str = "NS_BACKPACK_NIGHTLY_CARGO";

/// Cargo with the target's own standard library if that is installed, else with one from source.
pub fn cargo(subcommand: &str, target: &'static str) -> Result<Command> {
    if has_standard_library(target) {
        return Ok(aim(workspace::cargo(), subcommand, target));
    }
    nightly_cargo(subcommand, target, "std").map_err(|_| TaskError::MissingTool {
        tool: "Rust's standard library for that platform",
        command: format!("rustup target add {target}"),
    })
}

/// Cargo that takes nightly options, and builds these crates of the standard library from source.
pub fn nightly_cargo(subcommand: &str, target: &str, crates: &str) -> Result<Command> {
    let cargo = match variable(NIGHTLY_VARIABLE) {
        Some(chosen) => Command::new(chosen),
        None if nightly_has_sources() => from_nightly("cargo"),
        None => {
            return Err(TaskError::MissingTool {
                tool: "A nightly Rust with its sources",
                command: "rustup toolchain install nightly --component rust-src".into(),
            });
        }
    };
    let mut cargo = aim(cargo, subcommand, target);
    cargo.arg(format!("-Zbuild-std={crates}"));
    Ok(cargo)
}

/// Runs a `build` from [`cargo`] on the extension, and returns the path of the `file` that it makes.
pub fn build_library(
    mut cargo: Command,
    target: &str,
    profile: &str,
    file: &str,
) -> Result<PathBuf> {
    cargo.args(["--package", library::PACKAGE, "--profile", profile]);
    process::run_visibly(cargo)?;
    Ok(output_folder(target, profile).join(file))
}

pub fn output_folder(target: &str, profile: &str) -> PathBuf {
    let profile = if profile == "dev" { "debug" } else { profile };
    folder().join(target).join(profile)
}

/// The variable for one of cargo's settings for a target, such as `LINKER`.
pub fn setting(target: &str, name: &str) -> String {
    let target = target.to_uppercase().replace('-', "_");
    format!("CARGO_TARGET_{target}_{name}")
}

/// Apart from this system's builds, whose build scripts another toolchain would make stale.
pub fn folder() -> PathBuf {
    workspace::target().join("cross")
}

fn aim(mut cargo: Command, subcommand: &str, target: &str) -> Command {
    cargo
        .current_dir(workspace::root())
        .env("CARGO_TARGET_DIR", folder())
        .args([subcommand, "--target", target]);
    cargo
}

fn has_standard_library(target: &str) -> bool {
    sysroot(Command::new("rustc")).is_some_and(|it| it.join("lib/rustlib").join(target).is_dir())
}

fn nightly_has_sources() -> bool {
    sysroot(from_nightly("rustc")).is_some_and(|it| it.join("lib/rustlib/src/rust").is_dir())
}

fn from_nightly(program: &str) -> Command {
    let mut rustup = Command::new("rustup");
    rustup.args(["run", "nightly", program]);
    rustup.env("RUSTUP_AUTO_INSTALL", "0");
    rustup
}

/// The folder of the toolchain that `rustc` belongs to.
pub fn sysroot(mut rustc: Command) -> Option<PathBuf> {
    rustc.current_dir(workspace::root()).arg("--print=sysroot");
    let printed = process::run_quietly(rustc).ok()?.pop()?;
    Some(printed.into())
}
