//! A clone of the last commit, which runs the README's demo command with nothing cached.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::{Result, TaskError};
use crate::{cache, demo, files, process, workspace};

pub const NAME: &str = "clone/readme";

pub fn check() -> Result<()> {
    let scratch = files::scratch()?;
    // Many users have a space in their path.
    let clone = scratch.path().join("a clone");
    let root = files::with_slashes(&workspace::root());
    let mut git = Command::new("git");
    git.args(["clone", "--quiet"]);
    git.arg(format!("file:///{}", root.trim_start_matches('/')));
    git.arg(&clone);
    process::run_quietly(git)?;

    let readme = files::read_text(&clone.join("README.md"))?;
    let problem = |problem: &str| TaskError::Problems(vec![problem.into()]);
    let arguments = demo_arguments(&readme).ok_or(problem("the README has no demo command"))?;
    let mut cargo = Command::new("cargo");
    cargo.current_dir(&clone).args(arguments).arg("--headless");
    cargo.env("CARGO_HOME", empty_cargo_home(scratch.path())?);
    cargo.env(cache::CACHE_VARIABLE, scratch.path().join("cache"));
    cargo.env_remove("CARGO_TARGET_DIR").env_remove("GODOT");

    let lines = process::run_quietly(cargo)?;
    if lines.iter().any(|line| line == demo::AGREEMENT) {
        Ok(())
    } else {
        Err(problem(&format!(
            "no match was played:\n{}",
            lines.join("\n")
        )))
    }
}

/// What follows `cargo` in the README's command.
fn demo_arguments(readme: &str) -> Option<impl Iterator<Item = &str>> {
    let line = readme
        .lines()
        .find(|it| it.starts_with("cargo xtask demo"))?;
    let words = line.split_whitespace().skip(1);
    Some(words.take_while(|word| !word.starts_with('#')))
}

/// It has no crates, but keeps the user's settings, which may name a mirror or a proxy.
fn empty_cargo_home(scratch: &Path) -> Result<PathBuf> {
    let home = scratch.join("cargo");
    let settings = env::var_os("CARGO_HOME").map(|own| Path::new(&own).join("config.toml"));
    if let Some(settings) = settings.filter(|settings| settings.exists()) {
        files::copy(&settings, &home.join("config.toml"))?;
    }
    Ok(home)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_readme_has_the_command() {
        let readme = files::read_text(&workspace::root().join("README.md")).unwrap();
        let arguments: Vec<_> = demo_arguments(&readme).unwrap().collect();
        assert_eq!(arguments, ["xtask", "demo"]);
    }
}
