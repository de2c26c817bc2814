//! Runs `tests/web/tests.js`, which drives Chromium through Puppeteer.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::cache::variable;
use crate::error::{At, Result, TaskError};
use crate::process::{self, LONG_TIMEOUT};
use crate::scoreboard::TestResults;
use crate::{files, log, tools, workspace};

const PROGRAMS: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];
const LOCK_FILE: &str = "package-lock.json";

/// A line of `tests/web/reporter.js`.
#[derive(serde::Deserialize)]
struct ReportedTest {
    name: String,
    problems: Vec<String>,
}

/// The command that runs the tests. It leaves its screenshots in `target/screenshots/<name>`.
pub fn driver(name: &str, filter: &str) -> Result<Command> {
    tools::require_from("node", |_| "nodejs")?;
    let screenshots = workspace::target().join("screenshots").join(name);
    fs::create_dir_all(&screenshots).at(&screenshots)?;
    let mut node = Command::new("node");
    node.current_dir(stage_scripts()?)
        .env("CHROMIUM", find_chromium()?)
        .env("SCREENSHOT_FOLDER", screenshots)
        .env("TEST_FILTER", filter)
        .args(["--test-reporter=./reporter.js", "tests.js"]);
    Ok(node)
}

pub fn run(driver: Command, name: &str, results: &mut TestResults) -> Result<()> {
    let output = process::output(driver, LONG_TIMEOUT)?;
    let tests = output.lines.iter().flat_map(|it| serde_json::from_str(it));
    let tests: Vec<ReportedTest> = tests.collect();
    if !output.exit.is_success() && tests.iter().all(|test| test.problems.is_empty()) {
        results.add(name, log::problems(&output));
    }
    for test in tests {
        results.add(format!("{name}::{}", test.name), test.problems);
    }
    Ok(())
}

fn find_chromium() -> Result<PathBuf> {
    if let Some(chosen) = variable("CHROMIUM") {
        return Ok(chosen.into());
    }
    let found = PROGRAMS.iter().find_map(|name| which::which(name).ok());
    found.ok_or_else(|| TaskError::MissingTool {
        tool: "Chromium",
        command: "your package manager, or point CHROMIUM at it or at Chrome".into(),
    })
}

/// Copies the scripts to where their packages may lie without being a part of the test project.
fn stage_scripts() -> Result<PathBuf> {
    let (source, staged) = (
        workspace::tests().join("web"),
        workspace::target().join("web-tests"),
    );
    for file in files::list(&source)? {
        files::copy(&source.join(&file), &staged.join(&file))?;
    }
    let installed = staged.join("node_modules/installed.json");
    let wanted = files::read(&staged.join(LOCK_FILE))?;
    if fs::read(&installed).ok().as_ref() != Some(&wanted) {
        tools::require("npm")?;
        // On Windows it is a script, which `Command` does not find by its bare name.
        let mut npm = Command::new(which::which("npm").at(&staged)?);
        npm.current_dir(&staged).args(["ci", "--ignore-scripts"]);
        process::run_quietly(npm)?;
        files::write(&installed, wanted)?;
    }
    Ok(staged)
}
