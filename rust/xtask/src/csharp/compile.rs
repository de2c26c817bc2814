//! Compiles the wrappers and the manual's C# samples, as a game's project would.

use std::env;
use std::process::Command;

use super::SYMBOL;
use crate::error::{Result, TaskError};
use crate::workspace::{self, ADDON};
use crate::{files, process};

pub const NAME: &str = "csharp/compile";

/// The oldest that the addon supports.
const GODOT_SDK: &str = "Godot.NET.Sdk/4.4.1";
/// Names a `GodotSharp.dll` to use in place of that package.
const OWN_API: &str = "GODOT_SHARP";
/// Classes that a game may well have, with names that the wrappers use too.
const NAMESAKES: &str = "class Action { } class Task { } class Signal { } class Image { }";

pub fn check() -> Result<()> {
    let dotnet = which::which("dotnet").map_err(|_| TaskError::MissingTool {
        tool: "dotnet",
        command: "the installer of the .NET SDK, version 8 or later".into(),
    })?;
    let project = files::scratch()?;
    let project = project.path();
    super::write(&project.join(ADDON))?;
    files::write(&project.join("Game.csproj"), project_file())?;
    files::write(&project.join("Namesakes.cs"), NAMESAKES)?;
    let manual = files::read_text(&workspace::root().join("docs/csharp.md"))?;
    for (class, sample) in samples(&manual)? {
        files::write(&project.join(format!("{class}.cs")), sample)?;
    }
    let mut build = Command::new(dotnet);
    build.current_dir(project);
    build.env("DOTNET_CLI_TELEMETRY_OPTOUT", "1");
    build.args(["build", "--nologo", "--disable-build-servers"]);
    process::run_quietly(build).map(drop)
}

/// Each sample with the name of its class, which Godot wants its file to have.
pub(super) fn samples(manual: &str) -> Result<Vec<(&str, &str)>> {
    let blocks = manual
        .split("```")
        .filter_map(|it| it.strip_prefix("csharp"));
    let named = blocks.map(|sample| {
        let after = sample.split("partial class ").nth(1);
        let class = after.and_then(|it| it.split_whitespace().next());
        let problem = || TaskError::Problems(vec![format!("this is no whole script:{sample}")]);
        Ok((class.ok_or_else(problem)?, sample))
    });
    named.collect()
}

fn project_file() -> String {
    let (sdk, reference) = match env::var_os(OWN_API) {
        None => (GODOT_SDK, String::new()),
        Some(_) => (
            "Microsoft.NET.Sdk",
            format!(r#"<Reference Include="$({OWN_API})" />"#),
        ),
    };
    format!(
        r#"<Project Sdk="{sdk}">
  <PropertyGroup>
    <TargetFramework>net8.0</TargetFramework>
    <TreatWarningsAsErrors>true</TreatWarningsAsErrors>
    <DefineConstants>$(DefineConstants);TOOLS;{SYMBOL}</DefineConstants>
  </PropertyGroup>
  <ItemGroup>{reference}</ItemGroup>
</Project>
"#
    )
}
