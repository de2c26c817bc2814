//! `NsLoadReport`.

use godot::prelude::*;
use ns_backpack_core::{LoadReport, SaveError};

use crate::convert::from_text;

/// How a save was restored.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct NsLoadReport {
    /// If false, nothing was changed.
    #[var]
    ok: bool,
    /// Why it failed, with the line and column of a mistake in the text.
    #[var]
    error: GString,
    /// The number of stacks that went somewhere else than their saved place.
    #[var]
    moved: i64,
    /// The number of items that wait in the overflow list.
    #[var]
    overflow: i64,
    /// True if there was no save yet, or `autosave` is off, so that the inventory kept what it had.
    #[var]
    is_new: bool,
}

impl NsLoadReport {
    /// `Ok(None)` if there was no save.
    pub fn of(result: Result<Option<LoadReport>, SaveError>) -> Gd<Self> {
        let error = result.as_ref().err().map(ToString::to_string);
        let report = result.as_ref().ok().copied().flatten().unwrap_or_default();
        Gd::from_object(Self {
            ok: result.is_ok(),
            error: from_text(&error.unwrap_or_default()),
            moved: report.moved as i64,
            overflow: report.overflow as i64,
            is_new: result == Ok(None),
        })
    }
}
