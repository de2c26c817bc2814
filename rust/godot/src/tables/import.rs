//! One import: it gathers the changes and the mistakes, and writes only if there are none of those.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use godot::prelude::*;
use ns_backpack_tables::{RecordClass, check_id, check_references, excerpt};

use super::change_set::{ChangeSet, FileChange};
use super::describing::TableContext;
use super::edits::{ColumnEdit, RowCell, RowEdits, duplicate, new_values};
use super::error::{FieldError, TableError};
use super::files;
use super::links::{files_named_by, named_files};
use super::making::ValueMaker;
use super::report::{ImportMessages, NsImportReport};
use crate::convert::from_name;
use crate::items::ItemDefinition;
use crate::items::catalog::{NsCatalog, problems_of};

/// Of one item.
const MOST_PROBLEMS: usize = 8;
/// Finding the cause of a problem takes quadratic time.
const MOST_SUSPECTS: usize = 64;

/// A row, or an entry of another addon's file, with the resource that it is about.
pub struct ImportTarget {
    /// Such as `Row 2`.
    pub origin: String,
    pub class: RecordClass,
    pub resource: Gd<Resource>,
    /// Present if it has no file yet.
    new_path: Option<String>,
}

pub struct Import {
    pub context: TableContext,
    pub errors: ImportMessages,
    pub warnings: ImportMessages,
    /// Whether a value that cannot be used is left out with a warning. Nobody can mend another
    /// addon's data as they would a cell.
    pub is_lenient: bool,
    is_in_catalog: bool,
    /// The origin of each id so far.
    claimed: HashMap<(RecordClass, String), String>,
    /// The present id for each former one.
    renamed: HashMap<String, String>,
    values_made: Cell<usize>,
    changes: Vec<FileChange>,
    /// The origin, the resource and its changed copy, for those that have come to name other files.
    linking: Vec<(String, Gd<Resource>, Gd<Resource>)>,
}

impl Import {
    pub fn new(folder: String) -> Result<Self, TableError> {
        let context = TableContext::new(folder)?;
        let mut renamed = HashMap::new();
        for (id, item) in context.folder.all(RecordClass::Item) {
            let item = item.clone().cast::<ItemDefinition>();
            let former = item.bind().former_ids.values::<GString>();
            renamed.extend(former.map(|it| (it.to_string(), id.clone())));
        }
        Ok(Self {
            is_in_catalog: context.folder.is_in_catalog(),
            context,
            errors: ImportMessages::default(),
            warnings: ImportMessages::default(),
            is_lenient: false,
            claimed: HashMap::new(),
            renamed,
            values_made: Cell::new(0),
            changes: Vec::new(),
            linking: Vec::new(),
        })
    }

    /// Such as `Row 2, column "weight"`.
    pub fn place(&self, origin: &str, column: &str) -> String {
        let kind = if self.is_lenient {
            "property"
        } else {
            "column"
        };
        format!("{origin}, {kind} \"{}\"", excerpt(column))
    }

    pub fn refuse(&mut self, origin: &str, column: &str, error: impl Into<FieldError>) {
        self.errors.add(&self.place(origin, column), error.into());
    }

    /// Finds or makes the resource of an id. All are claimed before any is staged, so that a row can
    /// name the item of a later one.
    pub fn claim(&mut self, origin: String, class: RecordClass, id: &str) -> Option<ImportTarget> {
        let known = self.context.folder.all(class).get(id).cloned();
        let is_new_item = known.is_none() && class == RecordClass::Item;
        let checked = self.check_claim(&origin, class, id, is_new_item);
        checked.map_err(|it| self.refuse(&origin, "id", it)).ok()?;
        let (resource, new_path) = match known {
            Some(resource) => (resource, None),
            None => {
                let mut resource = self.context.class_of(class).instantiate()?;
                // Spelt out, so that renaming the file later breaks no save.
                resource.set("id", &from_name(id).to_variant());
                let path = self.context.folder.add(class, id, resource.clone());
                (resource, Some(path))
            }
        };
        Some(ImportTarget {
            origin,
            class,
            resource,
            new_path,
        })
    }

    fn check_claim(
        &mut self,
        origin: &str,
        class: RecordClass,
        id: &str,
        is_new_item: bool,
    ) -> Result<(), FieldError> {
        check_id(id)?;
        if let Some(first) = self.claimed.insert((class, id.into()), origin.into()) {
            return Err(FieldError::RepeatedId(first.to_lowercase(), excerpt(id)));
        }
        if let Some(present) = self.renamed.get(id).filter(|_| is_new_item) {
            return Err(FieldError::FormerId(excerpt(id), present.clone()));
        }
        let other = (is_new_item && self.is_in_catalog).then(|| NsCatalog::find(from_name(id)));
        // The catalogue may still know a file of the folder that has been deleted.
        let path = other.flatten().map(|it| it.get_path().to_string());
        match path.filter(|it| !it.is_empty() && !files::is_under(it, &self.context.folder.path)) {
            Some(path) => Err(FieldError::IdElsewhere(excerpt(id), path)),
            None => Ok(()),
        }
    }

    pub fn stage(&mut self, target: &ImportTarget, cells: &[RowCell]) {
        let ImportTarget {
            origin, resource, ..
        } = target;
        let maker = ValueMaker {
            context: &self.context,
            count: &self.values_made,
        };
        let row = RowEdits::new(resource, cells, &maker);
        for (column, warning) in &row.warnings {
            self.warnings.add(&self.place(origin, column), warning);
        }
        // A recipe without one of its lists would make something from nothing.
        let goes_on = row.errors.is_empty() || self.is_lenient && target.class == RecordClass::Item;
        for (column, error) in row.errors {
            if self.is_lenient && !matches!(error, FieldError::TooManyValues) {
                let part = if goes_on { "it" } else { "the whole" };
                let warning = format!("{error}, so {part} is left out");
                self.warnings.add(&self.place(origin, &column), warning);
            } else {
                self.refuse(origin, &column, error);
            }
        }
        if !goes_on || row.edits.is_empty() && target.new_path.is_none() {
            return;
        }
        let values = new_values(resource, row.edits.iter());
        let changed = with_values(resource, &values);
        self.check_item(target, &changed, &row.edits);
        if row
            .edits
            .iter()
            .any(|it| !named_files(&it.value).is_empty())
        {
            (self.linking).push((origin.clone(), resource.clone(), changed));
        }
        let change = FileChange::new(resource.clone(), target.new_path.clone(), values);
        self.changes.push(change);
    }

    /// Reports the problems that the edits would add, each with the columns that cause it.
    fn check_item(&mut self, target: &ImportTarget, changed: &Gd<Resource>, edits: &[ColumnEdit]) {
        let ImportTarget {
            origin, resource, ..
        } = target;
        let mut problems = item_problems(changed);
        if !problems.is_empty() {
            let before: HashSet<_> = item_problems(resource).into_iter().collect();
            problems.retain(|it| !before.contains(it));
            problems.truncate(MOST_PROBLEMS);
        }
        // A column is a cause if the problem goes away without it.
        let try_without = |(index, edit): (usize, &ColumnEdit)| {
            let others = edits[..index].iter().chain(&edits[index + 1..]);
            let without = with_values(resource, &new_values(resource, others));
            (edit.column.name(), item_problems(&without))
        };
        let seeks_causes = !problems.is_empty() && !self.is_lenient && edits.len() <= MOST_SUSPECTS;
        let suspects = edits.iter().enumerate().filter(|_| seeks_causes);
        let trials: Vec<_> = suspects.map(try_without).collect();
        for problem in problems {
            let causes = trials.iter().filter(|(_, left)| !left.contains(&problem));
            let mut columns: Vec<_> = causes.map(|(column, _)| column.as_str()).collect();
            // A fragment's own column is implied by that of one of its properties.
            let all = columns.join(" ");
            columns.retain(|it| !all.contains(&format!("{it}.")));
            let place = match columns.is_empty() {
                true => origin.clone(),
                false => format!("{origin}, column \"{}\"", columns.join("\" or \"")),
            };
            match self.is_lenient {
                true => self.warnings.add(&place, problem),
                false => self.errors.add(&place, problem),
            }
        }
    }

    fn check_links(&mut self) {
        let pairs = self.linking.iter();
        let changed: HashMap<_, _> = pairs.map(|(_, it, changed)| (it, changed)).collect();
        let starts: Vec<_> = self.linking.iter().map(|(_, it, _)| it.clone()).collect();
        let named_by = |file: &Gd<Resource>| files_named_by(changed.get(file).unwrap_or(&file));
        for (index, error) in check_references(&starts, named_by) {
            self.errors.add(&self.linking[index].0, error);
            if self.errors.is_full() {
                break;
            }
        }
    }

    pub fn finish(mut self) -> Gd<NsImportReport> {
        self.check_links();
        let mut changes = ChangeSet::new(self.changes, self.is_in_catalog);
        if self.errors.is_empty() {
            match changes.apply() {
                Ok(()) => changes.report_problems(&mut self.warnings),
                Err(error) => self.errors.add_line(error.to_string()),
            }
        }
        NsImportReport::new(self.errors, self.warnings, changes)
    }
}

fn with_values(resource: &Gd<Resource>, values: &[(String, Variant)]) -> Gd<Resource> {
    let mut copy = duplicate(resource);
    (values.iter()).for_each(|(name, value)| copy.set(name, value));
    copy
}

fn item_problems(resource: &Gd<Resource>) -> Vec<String> {
    let item = resource.clone().try_cast::<ItemDefinition>();
    item.map_or(Vec::new(), |it| problems_of(it.upcast()))
}
