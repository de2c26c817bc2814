//! `NsImportReport`.

use std::fmt::Display;

use godot::prelude::*;

use super::change_set::ChangeSet;
use super::error::TableError;
use crate::convert::from_lines;
use crate::engine::in_editor;

const MOST_MESSAGES: usize = 200;

/// What an import of `NsItemTable` did, or why it did nothing.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct NsImportReport {
    /// If false, nothing was changed.
    #[var]
    ok: bool,
    /// The mistakes, one a line, each with its row, its column and its cause.
    #[var]
    errors: PackedStringArray,
    /// What could not be carried over, or may not be what was meant.
    #[var]
    warnings: PackedStringArray,
    /// The number of new files.
    #[var]
    created: i64,
    /// The number of files that changed. A row that changes nothing does not count.
    #[var]
    updated: i64,
    /// The paths of the files that are new or changed.
    #[var]
    paths: PackedStringArray,
    /// For the editor's undo. A game's report must not keep resources loaded.
    changes: ChangeSet,
}

/// The first of an import's errors or warnings.
#[derive(Default)]
pub struct ImportMessages {
    lines: Vec<String>,
    is_cut_short: bool,
}

impl ImportMessages {
    pub fn add(&mut self, place: &str, cause: impl Display) {
        self.add_line(format!("{place}: {cause}."));
    }

    pub fn add_line(&mut self, line: String) {
        self.is_cut_short = self.lines.len() == MOST_MESSAGES;
        self.lines.extend((!self.is_cut_short).then_some(line));
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.is_cut_short
    }

    fn into_lines(mut self) -> PackedStringArray {
        // All ids are checked before any other cell, but a reader goes down the table once.
        self.lines.sort_by_key(|line| {
            let number = line.strip_prefix("Row ")?.split([',', ':']).next()?;
            number.parse::<u64>().ok()
        });
        let more = || format!("There are more than these {MOST_MESSAGES}.");
        from_lines(self.lines.into_iter().chain(self.is_cut_short.then(more)))
    }
}

#[godot_api]
impl NsImportReport {
    // For the editor's undo history. The report is not bound while the resources' signals run.
    #[func(gd_self)]
    fn _set_applied(mut this: Gd<Self>, is_applied: bool) {
        let mut changes = std::mem::take(&mut this.bind_mut().changes);
        if !is_applied {
            changes.revert();
        } else if let Err(error) = changes.apply() {
            godot_error!("The import cannot be redone. {error}");
        }
        this.bind_mut().changes = changes;
    }
}

impl NsImportReport {
    pub(super) fn new(
        errors: ImportMessages,
        warnings: ImportMessages,
        changes: ChangeSet,
    ) -> Gd<Self> {
        let count = |wanted| changes.written().filter(|(_, it)| *it == wanted).count() as i64;
        let ok = errors.is_empty();
        Gd::from_object(Self {
            ok,
            errors: errors.into_lines(),
            warnings: warnings.into_lines(),
            created: count(true),
            updated: count(false),
            paths: from_lines(changes.written().map(|(path, _)| path)),
            changes: Some(changes)
                .filter(|_| ok && in_editor())
                .unwrap_or_default(),
        })
    }

    pub(super) fn of_failure(error: TableError) -> Gd<Self> {
        let mut errors = ImportMessages::default();
        errors.add_line(error.to_string());
        Self::new(errors, ImportMessages::default(), ChangeSet::default())
    }
}
