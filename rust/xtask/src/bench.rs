//! `cargo xtask bench`: runs the benchmarks, and prints their results as one Markdown table.
//!
//! A benchmark prints lines of `RESULT|what|value|unit|target`. A target is an upper bound,
//! a lower bound after `>=`, or empty.

use std::fmt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::engine::Godot;
use crate::error::{At, Result, TaskError};
use crate::install::export;
use crate::library::{self, Build};
use crate::postgres::Cluster;
use crate::workspace::{self, ADDON};
use crate::{files, log, process, project};

const CORE_BENCHES: [&str; 2] = ["calls", "growth"];
const SOAK: &str = "soak.gd";
const CATALOG: &str = "catalog.gd";
const DATABASE: &str = "database.gd";
const TIMEOUT: Duration = Duration::from_secs(600);

/// No frame limit and no sleep between frames: a script that wants them sets them.
const PROJECT_SETTINGS: &str = "config_version=5
[application]
run/low_processor_mode_sleep_usec=0
run/flush_stdout_on_print=true
[debug]
file_logging/enable_file_logging.pc=false
";

#[derive(clap::Args)]
pub struct BenchOptions {
    /// Part of a benchmark's name, such as core/growth or engine/calls
    #[arg(default_value = "", hide_default_value = true)]
    filter: String,
    #[command(flatten)]
    build: Build,
    /// Also run engine/soak: a dedicated server with 256 clients
    #[arg(long)]
    soak: bool,
    /// How long the soak's clients play
    #[arg(long, default_value_t = 300, requires = "soak", value_parser = 10..=86_400)]
    seconds: i64,
}

#[derive(Debug, PartialEq)]
struct BenchRow {
    what: String,
    value: f64,
    unit: String,
    target: Option<f64>,
    is_more_better: bool,
}

impl BenchRow {
    /// Reads what follows `RESULT|`.
    fn parse(fields: &str) -> Option<Self> {
        let [what, value, unit, target] = fields.split('|').collect::<Vec<_>>()[..] else {
            return None;
        };
        let number = |text: &str| text.parse().ok().filter(|it: &f64| it.is_finite());
        Some(Self {
            what: what.into(),
            value: number(value)?,
            unit: unit.into(),
            target: match target {
                "" => None,
                target => Some(number(target.trim_start_matches(">="))?),
            },
            is_more_better: target.starts_with(">="),
        })
    }

    /// Reads the fastest time from a line of divan's table, which has no other format.
    fn from_divan(line: &str) -> Option<Self> {
        let line = line.strip_prefix("├─").or(line.strip_prefix("╰─"))?;
        let mut words = line.split_whitespace();
        Some(Self {
            what: words.next()?.replace('_', " "),
            value: words.next()?.parse().ok()?,
            unit: words.next()?.into(),
            target: None,
            is_more_better: false,
        })
    }
}

impl fmt::Display for BenchRow {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let amount = |number: f64| format!("{number} {}", self.unit).trim_end().to_owned();
        let bound = if self.is_more_better { "at least " } else { "" };
        let target = self.target.map(amount).unwrap_or_default();
        let verdict = match self.target {
            Some(target) if self.is_more_better && self.value >= target => "met",
            Some(target) if !self.is_more_better && self.value <= target => "met",
            Some(_) => "**missed**",
            None => "",
        };
        let (what, value) = (&self.what, amount(self.value));
        write!(
            formatter,
            "| {what} | {value} | {bound}{target} | {verdict} |"
        )
    }
}

/// What the benchmarks have found so far. One that fails does not stop the others.
#[derive(Default)]
struct BenchResults {
    table: Vec<String>,
    problems: Vec<String>,
}

impl BenchResults {
    fn gather(&mut self, name: &str, command: Command, timeout: Duration) -> Result<()> {
        eprintln!("Running {name}");
        let output = process::output(command, timeout)?;
        let (rows, unreadable) = read_rows(&output.lines);
        let problems = log::problems(&output).into_iter().chain(unreadable);
        (self.problems).extend(problems.map(|problem| format!("{name}: {problem}")));
        self.table.push(format!("| `{name}` | | | |"));
        self.table.extend(rows.iter().map(BenchRow::to_string));
        Ok(())
    }
}

/// Fails on an error in a log, but not on a missed target.
pub fn run(options: &BenchOptions) -> Result<()> {
    let mut results = BenchResults::default();
    run_core(options, &mut results)?;
    run_engine(options, &mut results)?;
    if results.table.is_empty() {
        let filter = &options.filter;
        let problem = format!("no benchmark matches {filter:?}. The soak needs --soak");
        return Err(TaskError::Problems(vec![problem]));
    }
    println!("| What | Measured | Target | |\n|---|--:|--:|---|");
    println!("{}", results.table.join("\n"));
    TaskError::unless_empty(results.problems)
}

fn run_core(options: &BenchOptions, results: &mut BenchResults) -> Result<()> {
    for bench in CORE_BENCHES {
        let name = format!("core/{bench}");
        if !name.contains(&options.filter) {
            continue;
        }
        if options.build.skip {
            eprintln!("Skipping {name}, which cargo would have to build");
            continue;
        }
        let cargo = |last_argument| {
            let mut cargo = workspace::cargo();
            cargo.args(["bench", "--package", "ns-backpack-core", "--bench", bench]);
            cargo.arg(last_argument);
            cargo
        };
        process::run_visibly(cargo("--no-run"))?;
        results.gather(&name, cargo("--quiet"), TIMEOUT)?;
    }
    Ok(())
}

fn run_engine(options: &BenchOptions, results: &mut BenchResults) -> Result<()> {
    let name_of = |script: &str| format!("engine/{}", script.trim_end_matches(".gd"));
    let mut scripts = list_scripts(&workspace::tests().join("bench"))?;
    scripts.retain(|it| name_of(it).contains(&options.filter) && (options.soak || it != SOAK));
    if scripts.is_empty() {
        return Ok(());
    }
    let (godot, scratch) = (Godot::find()?, files::scratch()?);
    let project = scratch.path().join("project");
    stage(&godot, &project, options.build)?;
    for script in &scripts {
        let mut command = godot.headless(&project, scratch.path());
        command.args(["--script", &format!("res://bench/{script}")]);
        let mut timeout = TIMEOUT;
        if script == SOAK {
            command.args(["--", &options.seconds.to_string()]);
            timeout += Duration::from_secs(options.seconds.unsigned_abs());
        }
        if script == CATALOG {
            let preset = export::whole_game_preset(&godot)?;
            command.env("NS_BACKPACK_BENCH_PRESET", preset);
        }
        let cluster = (script == DATABASE).then(Cluster::create).transpose()?;
        if let Some(cluster) = &cluster {
            cluster.access().grant(&mut command);
        }
        results.gather(&name_of(script), command, timeout)?;
    }
    Ok(())
}

/// The main loops in the folder itself. Its other scripts are their parts.
fn list_scripts(folder: &Path) -> Result<Vec<String>> {
    let mut scripts = Vec::new();
    for file in files::list(folder)? {
        let path = folder.join(&file);
        if files::has_extension(&file, "gd") && path.parent() == Some(folder) {
            let source = std::fs::read_to_string(&path).at(&path)?;
            if source.lines().any(|line| line == "extends SceneTree") {
                scripts.push(files::with_slashes(&file));
            }
        }
    }
    Ok(scripts)
}

/// Makes a project of the benchmarks and the addon, with the optimised library.
fn stage(godot: &Godot, folder: &Path, build: Build) -> Result<()> {
    let (addon, library) = (folder.join(ADDON), library::optimised(build)?);
    project::sync(&workspace::addon(), &addon)?;
    files::copy(&library, &addon.join(library::path_in_addon()?))?;
    // The harness has the delaying relay and runs SQL.
    for scripts in ["bench", "harness"] {
        project::sync(&workspace::tests().join(scripts), &folder.join(scripts))?;
    }
    files::write(&folder.join("project.godot"), PROJECT_SETTINGS)?;
    project::import(godot, folder)
}

/// The results in a log, and what is wrong with them.
fn read_rows(lines: &[String]) -> (Vec<BenchRow>, Vec<String>) {
    let (mut rows, mut problems) = (Vec::new(), Vec::new());
    for line in lines {
        match line.strip_prefix("RESULT|").map(BenchRow::parse) {
            Some(Some(row)) => rows.push(row),
            Some(None) => problems.push(format!("cannot read {line:?}")),
            None => rows.extend(BenchRow::from_divan(line)),
        }
    }
    if rows.is_empty() {
        problems.push("it printed no result".into());
    }
    (rows, problems)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(lines: &[&str]) -> (Vec<String>, Vec<String>) {
        let lines: Vec<String> = lines.iter().map(|&line| line.into()).collect();
        let (rows, problems) = read_rows(&lines);
        (rows.iter().map(BenchRow::to_string).collect(), problems)
    }

    #[test]
    fn a_missed_target_is_shown_and_is_no_problem() {
        let (rows, problems) = read(&[
            "RESULT|move|10.0|c|10",
            "hello",
            "RESULT|add|15.1|c|15",
            "RESULT|frames|60||",
            "RESULT|own|71|%|>=70",
            "RESULT|other|69|%|>=70",
        ]);
        let expected = [
            "| move | 10 c | 10 c | met |",
            "| add | 15.1 c | 15 c | **missed** |",
            "| frames | 60 |  |  |",
            "| own | 71 % | at least 70 % | met |",
            "| other | 69 % | at least 70 % | **missed** |",
        ];
        assert_eq!(rows, expected);
        assert!(problems.is_empty());
    }

    #[test]
    fn divans_table_gives_its_fastest_times() {
        let (rows, _) = read(&[
            "calls         fastest  │ slowest",
            "├─ can_place  12.5 ns  │ 30 ns",
            "╰─ sort       41 µs    │ 1.2 ms",
        ]);
        assert_eq!(
            rows,
            ["| can place | 12.5 ns |  |  |", "| sort | 41 µs |  |  |"]
        );
    }

    #[test]
    fn a_result_that_is_garbled_or_absent_is_a_problem() {
        for line in ["RESULT|a|1|c", "RESULT|a|nan|c|3", "RESULT|a|1|c|low"] {
            assert_eq!(read(&["RESULT|b|1|c|", line]).1.len(), 1, "{line}");
        }
        assert_eq!(read(&["hello"]).1, ["it printed no result"]);
    }
}
