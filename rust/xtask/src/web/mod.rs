//! The libraries for the web, and their tests in Chromium.

pub mod build;
mod chromium;
mod game;

use self::game::WebGame;
use crate::cache::variable;
use crate::engine::Godot;
use crate::error::Result;
use crate::jobs::TestJob;
use crate::library::Build;
use crate::scoreboard::{SkippedTest, TestResults};
use crate::shipped::{ShippedLibrary, WEB, WEB_THREADS};

/// A kind of web export.
struct WebVariant {
    name: &'static str,
    library: &'static ShippedLibrary,
    /// Names a debug template to use in place of the official `template`.
    template_variable: &'static str,
    template: &'static str,
}

const VARIANTS: [&WebVariant; 2] = [
    &WebVariant {
        name: "web/single_threaded",
        library: &WEB,
        template_variable: "GODOT_WEB_TEMPLATE",
        template: "web_dlink_nothreads_debug.zip",
    },
    &WebVariant {
        name: "web/threads",
        library: &WEB_THREADS,
        template_variable: "GODOT_WEB_THREADS_TEMPLATE",
        template: "web_dlink_debug.zip",
    },
];

impl WebVariant {
    fn has_own_template(&self) -> bool {
        variable(self.template_variable).is_some()
    }
}

/// One job, since both libraries are built in one folder. `filter` is a part of a test's name.
pub fn job<'a>(godot: &'a Godot, filter: &'a str, build: Build) -> TestJob<'a> {
    TestJob::group("web", move || {
        let mut results = TestResults::default();
        // Whoever brings a template has an engine that the official ones may not match.
        let uses_own_templates = VARIANTS.iter().any(|it| it.has_own_template());
        for variant in VARIANTS {
            if uses_own_templates && !variant.has_own_template() {
                results.skipped.push(SkippedTest {
                    name: variant.name.into(),
                    reason: format!("{} names no template", variant.template_variable),
                });
            } else {
                run(godot, variant, filter, build, &mut results)?;
            }
        }
        Ok(results)
    })
}

fn run(
    godot: &Godot,
    variant: &WebVariant,
    filter: &str,
    build: Build,
    results: &mut TestResults,
) -> Result<()> {
    let mut driver = chromium::driver(variant.name, filter)?;
    let game = WebGame::export(godot, variant, build)?;
    let server = game.serve(godot)?;
    driver.env("EXPORT_FOLDER", game.exported());
    driver.env("SERVER_PORT", server.port.number().to_string());
    chromium::run(driver, variant.name, results)?;
    server.stop()
}
