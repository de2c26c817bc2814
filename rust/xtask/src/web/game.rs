//! The game in `tests/web/game`: its export for the web, and its native server.

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use tempfile::TempDir;

use super::{WebVariant, build};
use crate::engine::Godot;
use crate::error::{At, Result, TaskError};
use crate::install::export;
use crate::library::{self, Build};
use crate::port::ReservedPort;
use crate::process::Process;
use crate::project::EDITOR_TIMEOUT;
use crate::shipped::WEB_THREADS;
use crate::workspace::{self, ADDON};
use crate::{files, log, project};

pub struct WebGame(TempDir);

impl WebGame {
    /// The editor and the server get the debug library, and the page the one that is shipped.
    pub fn export(godot: &Godot, variant: &WebVariant, build: Build) -> Result<Self> {
        let template = godot.template(variant.template_variable, variant.template)?;
        library::install_debug(build)?;
        let built = match build.skip {
            true => build::last_library(variant.library)?,
            false => build::library(variant.library)?,
        };

        let game = Self(files::scratch()?);
        let (project, exported) = (game.project(), game.exported());
        let addon = project.join(ADDON);
        project::sync(&workspace::tests().join("web/game"), &project)?;
        project::sync(&workspace::addon(), &addon)?;
        files::copy(&built, &addon.join(variant.library.path_in_addon()))?;
        project::list_extension(&project)?;

        let preset = preset(variant, &files::with_slashes(&template));
        fs::create_dir(&exported).at(&exported)?;
        let page = exported.join("index.html");
        export::run_preset(godot, &project, &preset, "--export-debug", &page)?;
        Ok(game)
    }

    pub fn exported(&self) -> PathBuf {
        self.0.path().join("exported")
    }

    /// Returns once the server listens.
    pub fn serve(&self, godot: &Godot) -> Result<WebSocketServer> {
        let port = ReservedPort::new()?;
        let mut command = godot.headless(&self.project(), &self.0.path().join("home"));
        command.arg("--").arg(port.argument());
        let (process, deadline) = (Process::capture(command)?, Instant::now() + EDITOR_TIMEOUT);
        let mut lines = Vec::new();
        while let Some(line) = process.next_line(deadline) {
            if line == "READY" {
                return Ok(WebSocketServer {
                    port,
                    process,
                    lines,
                });
            }
            lines.push(line);
        }
        lines.push("the server never printed READY".into());
        Err(TaskError::Problems(lines))
    }

    fn project(&self) -> PathBuf {
        self.0.path().join("project")
    }
}

pub struct WebSocketServer {
    pub port: ReservedPort,
    process: Process,
    lines: Vec<String>,
}

impl WebSocketServer {
    /// Fails if it has logged an error or a warning.
    pub fn stop(mut self) -> Result<()> {
        (self.lines).extend(self.process.finish(Instant::now())?.lines);
        let lines: Vec<_> = self.lines.iter().map(String::as_str).collect();
        let messages = log::parse(&lines).0.into_iter();
        TaskError::unless_empty(messages.map(|it| format!("server: {}", it.text)).collect())
    }
}

fn preset(variant: &WebVariant, template: &str) -> String {
    let template = serde_json::Value::from(template);
    let has_threads = *variant.library == WEB_THREADS;
    format!(
        r#"[preset.0]
name="game"
platform="Web"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""

[preset.0.options]
custom_template/debug={template}
variant/extensions_support=true
variant/thread_support={has_threads}
"#
    )
}
