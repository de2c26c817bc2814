//! Tells whether a script has hit an error.
//!
//! A GDScript function that dies of one returns the default of its type, and for an `int` that is
//! `OK`. Only a `Logger` can tell the difference. Godot has that class from 4.5 on, and a release
//! build reports no script errors to it.

use std::cell::Cell;
use std::sync::Once;

use godot::classes::{ClassDb, Os, Script};
use godot::prelude::*;
use ns_backpack_core::{FailedChanges, undo_on_failure};

use crate::scoped;

/// It is no file of the addon, since Godot 4.4 could not parse it.
const LOGGER: &str = "extends Logger
var report: Callable
func _log_error(
	_function: String, _file: String, _line: int, _code: String, _rationale: String,
	_notify: bool, type: int, _backtraces: Array[ScriptBacktrace]
) -> void:
	# On the web, no other thread may call this library.
	var may_report := not OS.has_feature('web') or OS.get_thread_caller_id() == OS.get_main_thread_id()
	if type == ERROR_TYPE_SCRIPT and may_report:
		report.call()
";

thread_local!(static HAS_FAILED: Cell<bool> = const { Cell::new(false) });

/// Runs `body`, and also tells whether a script error was reported on this thread meanwhile.
pub fn watch<T>(body: impl FnOnce() -> T) -> (T, bool) {
    static START: Once = Once::new();
    if godot::sys::is_main_thread() {
        START.call_once(|| add_logger().unwrap_or_default());
    }
    apart(|| (body(), HAS_FAILED.get()))
}

/// Runs `body`, and undoes what it did to inventories if a script error was reported meanwhile.
pub fn undo_on_error<T>(body: impl FnOnce() -> T) -> Result<T, FailedChanges> {
    undo_on_failure(|| {
        let (value, has_died) = watch(body);
        (!has_died).then_some(value)
    })
}

/// Counts as a script error for the [`watch`] that is running.
pub fn note() {
    HAS_FAILED.set(true);
}

/// Runs `body`, whose errors are not held against the code around it.
pub fn apart<T>(body: impl FnOnce() -> T) -> T {
    HAS_FAILED.with(|has_failed| scoped::with_value(has_failed, false, body))
}

/// The engine keeps it, and lets go of it before it unloads scripts and this library.
fn add_logger() -> Option<()> {
    let (mut os, classes) = (Os::singleton(), ClassDb::singleton());
    if !os.is_debug_build() || !os.has_method("add_logger") || !classes.class_exists("GDScript") {
        return None;
    }
    let mut script: Gd<Script> = classes.instantiate("GDScript").try_to().ok()?;
    script.set_source_code(LOGGER);
    (script.reload() == godot::global::Error::OK).then_some(())?;
    let mut logger: Gd<RefCounted> = script.try_call("new", &[]).ok()?.try_to().ok()?;
    #[cfg(not(target_family = "wasm"))]
    let report = Callable::from_sync_fn("note_script_error", |_| note());
    #[cfg(target_family = "wasm")]
    let report = Callable::from_fn("note_script_error", |_| note());
    logger.set("report", &report.to_variant());
    os.try_call("add_logger", &[logger.to_variant()]).ok()?;
    Some(())
}
