//! Where things are in the repository.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The addon's folder, in the repository and in any Godot project.
pub const ADDON: &str = "addons/ns_backpack";
pub const CORE: &str = "ns-backpack-core";
pub const TABLES: &str = "ns-backpack-tables";
pub const POSTGRES: &str = "ns-backpack-postgres";

pub fn root() -> PathBuf {
    // The value at run time stays right when a built checkout is moved.
    let manifest = env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    let manifest = Path::new(&manifest);
    manifest.ancestors().nth(2).unwrap_or(manifest).into()
}

pub fn addon() -> PathBuf {
    root().join(ADDON)
}

pub fn demo() -> PathBuf {
    root().join("godot-project")
}

pub fn tests() -> PathBuf {
    root().join("tests")
}

pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command
        .current_dir(root())
        .env("CARGO_TARGET_DIR", target());
    // These describe xtask. A build script that watches them would run again after each plain `cargo build`.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    command
}
