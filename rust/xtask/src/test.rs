//! `cargo xtask test`.

use std::path::Path;

use crate::engine::Godot;
use crate::error::Result;
use crate::library::{self, Build};
use crate::report::Report;
use crate::screen::Screen;
use crate::suite::{self, Venue, faults};
use crate::{demo, export, files, moved_item, package, project, rust_tests, workspace};

const DEMO_MATCH: &str = "demo/match";
const PACKAGE_INSTALL: &str = "package/empty_project";
const PACKAGE_MOVED_ITEM: &str = "package/save_of_moved_item";
const PACKAGE_EXPORT: &str = "package/exported_match";

#[derive(clap::Args)]
pub struct Options {
    /// Part of a test's name, part of its file's path, or both as FILE::TEST
    #[arg(default_value = "", hide_default_value = true)]
    filter: String,
    #[command(flatten)]
    build: Build,
    /// Run only these parts
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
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
}

const SUITES: [(Part, &str); 3] = [
    (Part::Harness, "harness/self_test"),
    (Part::Api, "api"),
    (Part::Network, "network"),
];

impl Options {
    fn has(&self, part: Part) -> bool {
        self.only.is_empty() || self.only.contains(&part)
    }

    fn selects(&self, part: Part, name: &str) -> bool {
        self.has(part) && name.contains(&self.filter)
    }
}

/// Returns whether every test passed.
pub fn run(options: &Options) -> bool {
    let mut report = Report::default();
    if options.has(Part::Rust) {
        run_rust(options, &mut report);
    }
    if options.only != [Part::Rust] {
        let result = run_in_engine(options, &mut report);
        report.prepared("setting up the engine's tests", result);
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

fn run_in_engine(options: &Options, report: &mut Report) -> Result<()> {
    let godot = Godot::find()?;
    if options.only != [Part::Package] {
        library::install_debug(options.build)?;
    }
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
    run_package(&godot, options, report)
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

fn run_package(godot: &Godot, options: &Options, report: &mut Report) -> Result<()> {
    type Check = fn(&Godot, &Path) -> Result<()>;
    let mut checks: Vec<(&str, Check)> = vec![
        (PACKAGE_INSTALL, package::check_in_empty_project),
        (PACKAGE_MOVED_ITEM, moved_item::check),
        (PACKAGE_EXPORT, export::check_demo),
    ];
    checks.retain(|(name, _)| options.selects(Part::Package, name));
    if checks.is_empty() {
        return Ok(());
    }
    let folder = files::scratch()?;
    let zip = package::write_zip(&library::optimised(options.build)?, folder.path())?;
    for (name, check) in checks {
        report.check(name, || check(godot, &zip));
    }
    Ok(())
}
