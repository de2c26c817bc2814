//! `cargo xtask test`.

use std::path::{Path, PathBuf};
use std::thread;

use clap::ValueEnum;

use crate::csharp::compile;
use crate::engine::Godot;
use crate::error::Result;
use crate::install::{ZIP_TESTS, clone};
use crate::jobs::{self, JobPool, TestJob};
use crate::library::{self, Build};
use crate::postgres::SharedCluster;
use crate::scoreboard::{Scoreboard, TestResults};
use crate::suite::{self, TestSelection, faults};
use crate::{demo, files, hardship, package, project, rust_tests, web, windows, workspace};

const DEMO_MATCH: &str = "demo/match";

#[derive(clap::Args)]
pub struct TestOptions {
    /// Part of a test's name, part of its file's path, or both as FILE::TEST
    #[arg(default_value = "", hide_default_value = true)]
    filter: String,
    #[command(flatten)]
    build: Build,
    #[command(flatten)]
    pool: JobPool,
    /// Run only these parts. `clone`, `csharp`, `windows` and `web` run only if they are named here, and `capped` only in part
    #[arg(long, value_delimiter = ',')]
    only: Vec<TestPart>,
    /// Leave out these parts
    #[arg(
        long = "skip",
        value_name = "PARTS",
        value_delimiter = ',',
        conflicts_with = "only"
    )]
    skipped: Vec<TestPart>,
    /// Test this zip in the `package` part, instead of making one
    #[arg(long, value_name = "FILE")]
    zip: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum TestPart {
    Rust,
    Harness,
    Api,
    Network,
    Capped,
    Database,
    Editor,
    Demo,
    Package,
    Clone,
    Csharp,
    Windows,
    Web,
}

type FileRunner = fn(&Godot, &TestSelection) -> Result<TestResults>;

/// The folders of test files, with the slow ones first for a run that knows no durations yet.
const SUITES: [(TestPart, &str, FileRunner); 5] = [
    (TestPart::Editor, PLUGIN_TESTS, suite::run_in_editor),
    (TestPart::Editor, "editor/studio", suite::run_in_window),
    (TestPart::Network, "network", suite::run_headless),
    (TestPart::Harness, "harness/self_test", suite::run_headless),
    (TestPart::Api, "api", suite::run_headless),
];
const ON_WINDOWS: (TestPart, &str, FileRunner) =
    (TestPart::Network, windows::OWN_TESTS, suite::run_headless);
/// Each of these files runs in a new project, and not in the test project.
const PLUGIN_TESTS: &str = "editor/plugin";
/// What `capped` runs unless `--only` names it: the largest messages in each direction.
const CAPPED_SAMPLE: [&str; 4] = [
    "network/test_item_state.gd",
    "network/test_replication.gd",
    "network/test_save_on_player.gd",
    "network/test_trade.gd",
];

impl TestOptions {
    fn has(&self, part: TestPart) -> bool {
        if self.only.is_empty() {
            !matches!(
                part,
                TestPart::Clone | TestPart::Csharp | TestPart::Windows | TestPart::Web
            ) && !self.skipped.contains(&part)
        } else {
            self.only.contains(&part)
        }
    }

    fn selects(&self, part: TestPart, name: &str) -> bool {
        let is_one_of_its_tests = self.filter.starts_with(&format!("{name}::"));
        self.has(part) && (name.contains(&self.filter) || is_one_of_its_tests)
    }
}

/// Returns whether every test passed.
pub fn run(options: &TestOptions) -> bool {
    let scoreboard = Scoreboard::default();
    let needs_godot = TestPart::value_variants().iter().any(|&part| {
        options.has(part) && !matches!(part, TestPart::Rust | TestPart::Clone | TestPart::Csharp)
    });
    let godot = needs_godot
        .then(|| scoreboard.prepared("finding Godot", Godot::find()))
        .flatten();
    let zip_folder = scoreboard.prepared("making a folder for the zip", files::scratch());

    let cluster = SharedCluster::default();

    let mut jobs = rust_jobs(options, &cluster);
    if options.selects(TestPart::Clone, clone::NAME) {
        jobs.push(TestJob::check(clone::NAME, clone::check));
    }
    if options.selects(TestPart::Csharp, compile::NAME) {
        jobs.push(TestJob::check(compile::NAME, compile::check));
    }
    if let (Some(godot), Some(zip_folder)) = (&godot, &zip_folder) {
        jobs.extend(engine_jobs(
            godot,
            options,
            &cluster,
            zip_folder.path(),
            &scoreboard,
        ));
    }
    if let Some(godot) = godot.as_ref().filter(|_| options.has(TestPart::Windows)) {
        let under_wine = windows::jobs(godot, &options.filter, options.build);
        jobs.extend(
            scoreboard
                .prepared("setting up Wine", under_wine)
                .into_iter()
                .flatten(),
        );
    }
    if let Some(godot) = godot.as_ref().filter(|_| options.has(TestPart::Web)) {
        jobs.push(web::job(godot, &options.filter, options.build));
    }
    if options.filter.is_empty() {
        options.pool.run(jobs, &scoreboard);
    } else {
        options.pool.run_filtered(jobs, &scoreboard);
    }
    scoreboard.finish()
}

fn rust_jobs<'a>(options: &'a TestOptions, cluster: &'a SharedCluster) -> Vec<TestJob<'a>> {
    let mut jobs = Vec::new();
    if options.has(TestPart::Rust) {
        jobs.extend(rust_tests::PACKAGES.map(|package| {
            TestJob::group(package, move || rust_tests::run(package, &options.filter))
        }));
    }
    if options.has(TestPart::Database) {
        jobs.push(TestJob::group(workspace::POSTGRES, || {
            rust_tests::run_with_database(&options.filter, cluster)
        }));
    }
    if options.build.skip && !jobs.is_empty() {
        println!("skip the Rust tests, because of --no-build");
        jobs.clear();
    }
    jobs
}

/// Builds the two libraries side by side, as a rebuild keeps little more than one core busy.
fn engine_jobs<'a>(
    godot: &'a Godot,
    options: &'a TestOptions,
    cluster: &'a SharedCluster,
    zip_folder: &Path,
    scoreboard: &Scoreboard,
) -> Vec<TestJob<'a>> {
    thread::scope(|scope| {
        let of_zip = scope.spawn(|| {
            let jobs = zip_jobs(godot, options, zip_folder);
            scoreboard.prepared("setting up the zip's tests", jobs)
        });
        let of_checkout = checkout_jobs(godot, options, cluster, scoreboard);
        let of_checkout = scoreboard.prepared("setting up the engine's tests", of_checkout);
        [jobs::join(of_zip), of_checkout]
            .into_iter()
            .flatten()
            .flatten()
            .collect()
    })
}

fn zip_jobs<'a>(
    godot: &'a Godot,
    options: &TestOptions,
    folder: &Path,
) -> Result<Vec<TestJob<'a>>> {
    let mut tests = ZIP_TESTS.to_vec();
    tests.retain(|(name, _)| options.selects(TestPart::Package, name));
    if tests.is_empty() {
        return Ok(Vec::new());
    }
    let zip = match &options.zip {
        Some(zip) => zip.clone(),
        None => package::write_quick_zip(options.build, folder)?,
    };
    let jobs = tests.into_iter().map(|(name, test)| {
        let zip = zip.clone();
        TestJob::group(name, move || test(godot, &zip))
    });
    Ok(jobs.collect())
}

/// The tests that run on the debug library, with that built and their projects imported.
fn checkout_jobs<'a>(
    godot: &'a Godot,
    options: &TestOptions,
    cluster: &'a SharedCluster,
    scoreboard: &Scoreboard,
) -> Result<Vec<TestJob<'a>>> {
    let (mut jobs, mut uses_test_project) = (Vec::new(), false);
    let suites = SUITES
        .into_iter()
        .chain(cfg!(windows).then_some(ON_WINDOWS));
    for (_, folder, run) in suites.filter(|(part, ..)| options.has(*part)) {
        for selection in suite::select(folder, &options.filter)? {
            uses_test_project |= folder != PLUGIN_TESTS;
            jobs.push(TestJob::group(selection.file.clone(), move || {
                run(godot, &selection)
            }));
        }
    }
    for selection in select_capped(options)? {
        uses_test_project = true;
        jobs.push(TestJob::group(selection.name(), move || {
            suite::run_headless(godot, &selection)
        }));
    }
    if options.has(TestPart::Database) {
        for selection in suite::select("database", &options.filter)? {
            uses_test_project = true;
            jobs.push(TestJob::group(selection.name(), move || {
                suite::run_headless(godot, &selection.with_database(cluster.access()?))
            }));
        }
    }
    if options.selects(TestPart::Database, hardship::NAME) {
        uses_test_project = true;
        jobs.push(TestJob::check(hardship::NAME, || hardship::check(godot)));
    }
    if options.selects(TestPart::Harness, faults::FILE) {
        uses_test_project = true;
        jobs.push(TestJob::group(faults::FILE, || faults::run(godot)));
    }
    let demos = demo_jobs(godot, options);
    if jobs.is_empty() && demos.is_empty() {
        return Ok(jobs);
    }

    library::install_debug(options.build)?;
    for (is_used, name, folder) in [
        (
            uses_test_project,
            "importing the test project",
            workspace::tests(),
        ),
        (!demos.is_empty(), "importing the demo", workspace::demo()),
    ] {
        // One broken file should not keep the others from running.
        if is_used {
            scoreboard.prepared(name, project::refresh(godot, &folder));
        }
    }
    Ok(demos.into_iter().chain(jobs).collect())
}

/// The network tests once more, over a transport that has small packets.
fn select_capped(options: &TestOptions) -> Result<Vec<TestSelection>> {
    if !options.has(TestPart::Capped) {
        return Ok(Vec::new());
    }
    let mut selections = suite::select("network", &options.filter)?;
    if options.only.is_empty() {
        selections.retain(|it| CAPPED_SAMPLE.contains(&it.file.as_str()));
    }
    Ok(selections.into_iter().map(TestSelection::capped).collect())
}

fn demo_jobs<'a>(godot: &'a Godot, options: &TestOptions) -> Vec<TestJob<'a>> {
    let mut jobs = Vec::new();
    if options.selects(TestPart::Demo, DEMO_MATCH) {
        jobs.push(TestJob::check(DEMO_MATCH, || {
            demo::play_headless(godot).map(drop)
        }));
    }
    for example in demo::EXAMPLES {
        let name = format!("demo/{example}");
        if options.selects(TestPart::Demo, &name) {
            jobs.push(TestJob::check(name, || demo::play_example(godot, example)));
        }
    }
    jobs
}
