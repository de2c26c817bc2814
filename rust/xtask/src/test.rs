//! `cargo xtask test`.

use std::path::PathBuf;

use crate::engine::Godot;
use crate::error::Result;
use crate::install::{ZIP_TESTS, clone};
use crate::library::{self, Build};
use crate::report::Report;
use crate::screen::Screen;
use crate::suite::{self, Venue, faults};
use crate::{demo, files, package, project, rust_tests, workspace};

const DEMO_MATCH: &str = "demo/match";

#[derive(clap::Args)]
pub struct Options {
    /// Part of a test's name, part of its file's path, or both as FILE::TEST
    #[arg(default_value = "", hide_default_value = true)]
    filter: String,
    #[command(flatten)]
    build: Build,
    /// Run only these parts. `clone` runs only if it is named here
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
    /// Leave out these parts
    #[arg(
        long = "skip",
        value_name = "PARTS",
        value_delimiter = ',',
        conflicts_with = "only"
    )]
    skipped: Vec<Part>,
    /// Test this zip in the `package` part, instead of making one
    #[arg(long, value_name = "FILE")]
    zip: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Rust,
    Harness,
    Api,
    Network,
    Editor,
    Demo,
    Package,
    Clone,
}

/// The parts that run Godot on the debug library.
const IN_CHECKOUT: [Part; 5] = [
    Part::Harness,
    Part::Api,
    Part::Network,
    Part::Editor,
    Part::Demo,
];
const SUITES: [(Part, &str); 3] = [
    (Part::Harness, "harness/self_test"),
    (Part::Api, "api"),
    (Part::Network, "network"),
];

impl Options {
    fn has(&self, part: Part) -> bool {
        if self.only.is_empty() {
            part != Part::Clone && !self.skipped.contains(&part)
        } else {
            self.only.contains(&part)
        }
    }

    fn selects(&self, part: Part, name: &str) -> bool {
        let is_one_of_its_tests = self.filter.starts_with(&format!("{name}::"));
        self.has(part) && (name.contains(&self.filter) || is_one_of_its_tests)
    }
}

/// Returns whether every test passed.
pub fn run(options: &Options) -> bool {
    let mut report = Report::default();
    if options.has(Part::Rust) {
        run_rust(options, &mut report);
    }
    if IN_CHECKOUT.iter().any(|&part| options.has(part)) {
        let result = run_in_checkout(options, &mut report);
        report.prepared("setting up the engine's tests", result);
    }
    let result = run_package(options, &mut report);
    report.prepared("setting up the zip's tests", result);
    if options.selects(Part::Clone, clone::NAME) {
        report.check(clone::NAME, clone::check);
    }
    report.finish()
}

fn run_rust(options: &Options, report: &mut Report) {
    if options.build.skip {
        println!("skip the Rust tests, because of --no-build");
        return;
    }
    for package in rust_tests::PACKAGES {
        report.group(package, || rust_tests::run(package, &options.filter));
    }
}

fn run_in_checkout(options: &Options, report: &mut Report) -> Result<()> {
    let godot = Godot::find()?;
    library::install_debug(options.build)?;
    run_suites(&godot, options, report)?;
    if options.has(Part::Editor) {
        let result = run_editor(&godot, &options.filter, report);
        report.prepared("setting up the editor's tests", result);
    }
    if options.selects(Part::Demo, DEMO_MATCH) {
        report.check(DEMO_MATCH, || demo::play_headless(&godot).map(drop));
    }
    for example in demo::EXAMPLES {
        let name = format!("demo/{example}");
        if options.selects(Part::Demo, &name) {
            report.check(&name, || demo::play_example(&godot, example));
        }
    }
    Ok(())
}

fn run_suites(godot: &Godot, options: &Options, report: &mut Report) -> Result<()> {
    let mut selections = Vec::new();
    for (_, folder) in SUITES.into_iter().filter(|(part, _)| options.has(*part)) {
        selections.extend(suite::select(folder, &options.filter)?);
    }
    let has_faults = options.selects(Part::Harness, faults::FILE);
    if selections.is_empty() && !has_faults {
        return Ok(());
    }
    refresh_tests(godot, report);
    if has_faults {
        report.group(faults::FILE, || faults::run(godot));
    }
    for selection in selections {
        report.group(&selection.file, || {
            suite::run(godot, Venue::Headless, &selection)
        });
    }
    Ok(())
}

fn run_editor(godot: &Godot, filter: &str, report: &mut Report) -> Result<()> {
    let renders = suite::select("editor/studio", filter)?;
    let tools = suite::select("editor/plugin", filter)?;
    if renders.is_empty() && tools.is_empty() {
        return Ok(());
    }
    if !renders.is_empty() {
        refresh_tests(godot, report);
    }
    let screen = Screen::open()?;
    for (venue, selections) in [
        (Venue::Window(&screen), renders),
        (Venue::Editor(&screen), tools),
    ] {
        for selection in selections {
            report.group(&selection.file, || suite::run(godot, venue, &selection));
        }
    }
    Ok(())
}

/// One broken file should not keep the others from running.
fn refresh_tests(godot: &Godot, report: &mut Report) {
    report.prepared(
        "importing the test project",
        project::refresh(godot, &workspace::tests()),
    );
}

fn run_package(options: &Options, report: &mut Report) -> Result<()> {
    let mut groups = ZIP_TESTS.to_vec();
    groups.retain(|(name, _)| options.selects(Part::Package, name));
    if groups.is_empty() {
        return Ok(());
    }
    let (godot, folder) = (Godot::find()?, files::scratch()?);
    let zip = match &options.zip {
        Some(zip) => zip.clone(),
        None => package::write_zip(vec![package::build(options.build)?], folder.path())?,
    };
    for (name, group) in groups {
        report.group(name, || group(&godot, &zip));
    }
    Ok(())
}
