//! `cargo xtask`: builds, runs, tests and packages NsBackpack.

mod bench;
mod cache;
mod cross;
mod csharp;
mod debian;
mod demo;
mod engine;
mod error;
mod files;
mod hardship;
mod install;
mod jobs;
mod library;
mod lint;
mod log;
mod package;
mod phones;
mod platform;
mod port;
mod postgres;
mod process;
mod project;
mod rust_tests;
mod scoreboard;
mod screen;
mod scripted_match;
mod servers_example;
mod shipped;
mod suite;
mod test;
mod tools;
mod web;
mod windows;
mod workspace;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::engine::Godot;
use crate::error::Result;

/// Builds, runs, tests and packages NsBackpack.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum XtaskCommand {
    /// Open the demo in a host and a client window
    Demo(demo::DemoOptions),
    /// Run the Rust tests and the in-engine tests
    Test(test::TestOptions),
    /// Run the benchmarks, and print a table of results and targets
    Bench(bench::BenchOptions),
    /// Check the formatting, lints and static types of Rust and GDScript
    Lint(lint::LintOptions),
    /// Write the addon's zip, with an optimised library, to target/dist
    Package(package::PackageOptions),
    /// Write the C# wrappers, which the zip has too, to FOLDER/csharp
    Csharp { folder: PathBuf },
    /// Print the path of Godot, installing it if need be
    Godot,
    /// Run a throwaway PostgreSQL until the input ends, and print how to reach it
    Postgres,
}

fn main() -> ExitCode {
    match run(XtaskCommand::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Returns whether every check of the task passed.
fn run(task: XtaskCommand) -> Result<bool> {
    match task {
        XtaskCommand::Demo(options) => demo::run(&options)?,
        XtaskCommand::Test(options) => return Ok(test::run(&options)),
        XtaskCommand::Bench(options) => bench::run(&options)?,
        XtaskCommand::Lint(options) => return Ok(lint::run(&options)),
        XtaskCommand::Package(options) => package::run(&options)?,
        XtaskCommand::Csharp { folder } => csharp::write(&folder)?,
        XtaskCommand::Godot => println!("{}", Godot::find()?.path().display()),
        XtaskCommand::Postgres => postgres::serve()?,
    }
    Ok(true)
}
