//! `cargo xtask lint`.

use std::path::PathBuf;
use std::process::Command;

use crate::engine::Godot;
use crate::error::{Result, TaskError};
use crate::jobs::{JobPool, TestJob};
use crate::library::{self, Build};
use crate::project::{self, EDITOR_TIMEOUT};
use crate::scoreboard::Scoreboard;
use crate::workspace::{self, ADDON, CORE};
use crate::{files, log, process};

const PACKAGES: [&str; 5] = [
    CORE,
    workspace::POSTGRES,
    workspace::TABLES,
    library::PACKAGE,
    "xtask",
];
const INSTALL_GDTOOLKIT: &str = "pipx install gdtoolkit==4.5.0";

/// Godot exempts `addons/` from warnings: by `exclude_addons` up to 4.5, then by `directory_rules`.
const WARNINGS_ON: &str = "\
[debug]
gdscript/warnings/enable=true
gdscript/warnings/exclude_addons=false
gdscript/warnings/directory_rules={}
";
/// Godot has no switch that makes every warning an error.
const FORBIDDEN: &str = "\
    assert_always_false assert_always_true confusable_capture_reassignment confusable_identifier \
    confusable_local_declaration confusable_local_usage deprecated_keyword empty_file \
    enum_variable_without_default get_node_default_without_onready incompatible_ternary \
    inference_on_variant int_as_enum_without_cast int_as_enum_without_match integer_division \
    missing_await missing_tool narrowing_conversion native_method_override onready_with_export \
    redundant_await redundant_static_unload shadowed_global_identifier shadowed_variable \
    shadowed_variable_base_class standalone_expression standalone_ternary \
    static_called_on_instance unassigned_variable unassigned_variable_op_assign unreachable_code \
    unreachable_pattern unsafe_call_argument unsafe_cast unsafe_method_access \
    unsafe_property_access unsafe_void_return untyped_declaration unused_local_constant \
    unused_parameter unused_private_class_variable unused_signal unused_variable";
const LOADER: &str = include_str!("../scripts/load_scripts.gd");
const CANARY: &str = "extends Node\nvar untyped = 1\n";

#[derive(clap::Args)]
pub struct LintOptions {
    #[command(flatten)]
    build: Build,
    #[command(flatten)]
    pool: JobPool,
}

/// Returns whether every check passed.
pub fn run(options: &LintOptions) -> bool {
    let mut jobs = vec![
        TestJob::check("gdformat", || gdtoolkit("gdformat", &["--check"])),
        TestJob::check("gdlint", || gdtoolkit("gdlint", &[])),
        TestJob::check("static types", || check_types(options.build)),
    ];
    if options.build.skip {
        println!("skip the Rust checks, because of --no-build");
    } else {
        jobs.extend(rust_jobs());
    }
    let scoreboard = Scoreboard::default();
    options.pool.run(jobs, &scoreboard);
    scoreboard.finish()
}

fn rust_jobs<'a>() -> impl Iterator<Item = TestJob<'a>> {
    // One by one, so that the engine's bindings are not checked again with other features.
    let clippy = PACKAGES.map(|package| {
        TestJob::check(format!("clippy {package}"), move || {
            cargo(&[
                "clippy",
                "--quiet",
                "--all-targets",
                "--package",
                package,
                "--",
                "--deny=warnings",
            ])
        })
    });
    clippy.into_iter().chain([
        TestJob::check("rustfmt", || cargo(&["fmt", "--all", "--check"])),
        TestJob::check("the fuzz targets", check_fuzz_targets),
        TestJob::check("the core's docs", || {
            cargo(&["doc", "--no-deps", "--package", CORE])
        }),
        TestJob::check("the core's crate", || {
            cargo(&["package", "--allow-dirty", "--package", CORE])
        }),
    ])
}

/// They have a workspace of their own, so no other check would notice that they no longer compile.
fn check_fuzz_targets() -> Result<()> {
    let manifest = "--manifest-path=rust/fuzz/Cargo.toml";
    let target = format!("--target-dir={}", workspace::target().display());
    cargo(&["fmt", manifest, "--check"])?;
    cargo(&[
        "clippy",
        "--quiet",
        manifest,
        &target,
        "--no-default-features",
        "--",
        "--deny=warnings",
    ])
}

fn cargo(arguments: &[&str]) -> Result<()> {
    let mut cargo = workspace::cargo();
    cargo.args(arguments).env("RUSTDOCFLAGS", "--deny=warnings");
    process::run_quietly(cargo).map(drop)
}

fn gdtoolkit(tool: &'static str, arguments: &[&str]) -> Result<()> {
    let missing = |_| TaskError::MissingTool {
        tool,
        command: INSTALL_GDTOOLKIT.into(),
    };
    let mut command = Command::new(which::which(tool).map_err(missing)?);
    command
        .current_dir(workspace::root())
        .args(arguments)
        .args(all_scripts()?);
    process::run_quietly(command).map(drop)
}

/// Relative to the repository.
fn all_scripts() -> Result<Vec<PathBuf>> {
    let mut scripts = Vec::new();
    for folder in [ADDON, "godot-project", "tests", "rust/xtask/scripts"].map(PathBuf::from) {
        let own = project::own_files(&workspace::root().join(&folder))?.into_iter();
        scripts.extend(
            own.filter(|file| files::has_extension(file, "gd"))
                .map(|file| folder.join(file)),
        );
    }
    Ok(scripts)
}

/// Compiles the addon and the demo in a copy where warnings, and untyped or unsafe code, are errors.
fn check_types(build: Build) -> Result<()> {
    let godot = Godot::find()?;
    library::install_debug(build)?;
    let (staged, home) = (files::scratch()?, files::scratch()?);
    let staged = staged.path();
    project::stage_demo(staged, "")?;
    project::sync(&workspace::addon(), &staged.join(ADDON))?;
    project::import(&godot, staged)?;

    let scripts = files::list(staged)?
        .into_iter()
        .filter(|file| files::has_extension(file, "gd"));
    let scripts: Vec<_> = scripts
        .map(|file| format!("res://{}", files::with_slashes(&file)))
        .collect();
    let errors = (FORBIDDEN.split(' ')).map(|name| format!("gdscript/warnings/{name}=2\n"));
    let settings = WARNINGS_ON.to_owned() + &errors.collect::<String>();
    files::write(&staged.join("override.cfg"), settings)?;
    files::write(&staged.join("load_scripts.gd"), LOADER)?;
    let compile = |scripts: &[String]| {
        let mut command = godot.headless(staged, home.path());
        command
            .args(["--script", "res://load_scripts.gd", "--"])
            .args(scripts);
        process::output(command, EDITOR_TIMEOUT).map(|output| log::problems(&output))
    };
    let mut problems = compile(&scripts)?;

    // A later Godot may rename these settings, and the check would then pass anything.
    let canary = format!("{ADDON}/canary.gd");
    files::write(&staged.join(&canary), CANARY)?;
    if !compile(&[format!("res://{canary}")])?
        .iter()
        .any(|problem| problem.contains("\"untyped\""))
    {
        problems.push("the check is not working: Godot accepted an untyped variable".into());
    }
    TaskError::unless_empty(problems)
}
