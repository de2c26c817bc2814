//! Building for Windows on another system, and testing that build under Wine.

pub mod build;
mod skips;
pub mod stage;
mod wine;

use std::sync::Arc;

use self::stage::WineStage;
use self::wine::Wine;
use crate::engine::Godot;
use crate::error::Result;
use crate::jobs::TestJob;
use crate::library::Build;
use crate::scoreboard::TestResults;
use crate::{cross, rust_tests, suite, workspace};

/// The test files that hold on Windows only.
pub const OWN_TESTS: &str = "windows";
const FOLDERS: [&str; 3] = [OWN_TESTS, "network", "api"];

/// The core's tests and the in-engine tests. This system's `godot` only imports the project.
pub fn jobs<'a>(godot: &'a Godot, filter: &'a str, build: Build) -> Result<Vec<TestJob<'a>>> {
    let mut selections = Vec::new();
    for folder in FOLDERS {
        selections.extend(suite::select(folder, filter)?);
    }
    let (wine, mut jobs) = (Arc::new(Wine::start()?), Vec::new());
    // No Rust test has a slash in its name, and compiling them takes minutes.
    if !build.skip && !filter.contains('/') {
        let (name, wine) = (format!("wine/{}", workspace::CORE), wine.clone());
        jobs.push(TestJob::group(name, move || test_core(&wine, filter)));
    }
    if selections.is_empty() {
        return Ok(jobs);
    }
    let stage = Arc::new(WineStage::new(wine, godot, build)?);
    for selection in selections {
        let (name, stage) = (format!("wine/{}", selection.file), stage.clone());
        jobs.push(TestJob::group(name, move || {
            let results = suite::run_under_wine(godot, &stage, &selection)?;
            Ok(skips::set_apart(results))
        }));
    }
    Ok(jobs)
}

fn test_core(wine: &Wine, filter: &str) -> Result<TestResults> {
    let mut cargo = build::cargo("test")?;
    cargo.env(cross::setting(build::TARGET, "RUNNER"), wine::PROGRAM);
    wine.admit(&mut cargo);
    rust_tests::run_with(cargo, workspace::CORE, filter).map(skips::set_apart)
}
