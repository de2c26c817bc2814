//! Writes the files of an import, all or none, and can take that back.

use godot::classes::resource_saver::SaverFlags;
use godot::classes::{DirAccess, ResourceSaver};
use godot::global::Error;
use godot::prelude::*;
use ns_backpack_tables::keep_uids;

use super::error::TableError;
use super::files;
use super::report::ImportMessages;
use crate::items::ItemDefinition;
use crate::items::catalog::{NsCatalog, problems_of};

pub struct FileChange {
    resource: Gd<Resource>,
    path: String,
    is_new: bool,
    /// The values that the resource does not have at present.
    other_values: Vec<(String, Variant)>,
    /// The file before it was written, and after.
    before: Option<PackedByteArray>,
    after: Option<PackedByteArray>,
}

#[derive(Default)]
pub struct ChangeSet {
    files: Vec<FileChange>,
    is_in_catalog: bool,
    is_applied: bool,
}

impl FileChange {
    pub fn new(
        resource: Gd<Resource>,
        new_path: Option<String>,
        values: Vec<(String, Variant)>,
    ) -> Self {
        Self {
            is_new: new_path.is_some(),
            path: new_path.unwrap_or_else(|| resource.get_path().to_string()),
            resource,
            other_values: values,
            before: None,
            after: None,
        }
    }

    fn exchange_values(&mut self) {
        for (name, value) in &mut self.other_values {
            let old = self.resource.get(&*name);
            self.resource.set(&*name, &std::mem::replace(value, old));
        }
    }

    fn save(&mut self) -> Result<(), TableError> {
        let failure = |error| TableError::Unwritable(self.path.clone(), files::explain(error));
        (self.before, self.after) = (files::read_bytes(&self.path), None);
        if self.is_new && self.before.is_some() {
            return Err(failure(Error::ERR_ALREADY_EXISTS));
        }
        files::make_folder_for(&self.path);
        let mut saver = ResourceSaver::singleton();
        let save = saver.save_ex(&self.resource).path(&self.path);
        let error = save.flags(SaverFlags::REPLACE_SUBRESOURCE_PATHS).done();
        self.after = files::read_bytes(&self.path);
        if error != Error::OK {
            return Err(failure(error));
        }
        let texts = [&self.before, &self.after].map(|bytes| {
            let text = str::from_utf8(bytes.as_ref()?.as_slice()).ok();
            text.filter(|_| self.path.ends_with(".tres"))
        });
        if let [Some(old), Some(new)] = texts
            && let mended = keep_uids(old, new)
            && mended != new
        {
            files::write(&self.path, mended.as_bytes())?;
            self.after = Some(mended.as_bytes().into());
        }
        Ok(())
    }

    /// For when the resource has its old values again.
    fn restore(&mut self) -> Result<(), TableError> {
        if self.is_new && self.resource.get_path() == self.path.as_str() {
            // Without a path, the editor's next save cannot bring the file back.
            self.resource.set_path("");
        }
        let Some(after) = self.after.take() else {
            return Ok(());
        };
        match (self.before.take(), files::read_bytes(&self.path)) {
            (_, None) => Ok(()),
            (None, _) => match DirAccess::remove_absolute(&self.path) {
                Error::OK => Ok(()),
                error => Err(TableError::Unwritable(
                    self.path.clone(),
                    files::explain(error),
                )),
            },
            (before, now) if before == now => Ok(()),
            (Some(before), Some(now)) if now == after => {
                files::write(&self.path, before.as_slice())
            }
            // It has been saved since, with changes that are not the import's.
            _ => self.save(),
        }
    }
}

impl ChangeSet {
    pub fn new(files: Vec<FileChange>, is_in_catalog: bool) -> Self {
        Self {
            files,
            is_in_catalog,
            is_applied: false,
        }
    }

    /// The files that are new or different, each with whether it is new.
    pub fn written(&self) -> impl Iterator<Item = (&str, bool)> {
        let files = self.files.iter().filter(|_| self.is_applied);
        let changed = files.filter(|it| it.before != it.after);
        changed.map(|it| (it.path.as_str(), it.is_new))
    }

    pub fn apply(&mut self) -> Result<(), TableError> {
        if std::mem::replace(&mut self.is_applied, true) {
            return Ok(());
        }
        for file in &mut self.files {
            // Before any is saved, or a new item would be embedded in those that name it.
            if file.is_new {
                file.resource.take_over_path(&file.path);
            }
            file.exchange_values();
        }
        let saved = self.files.iter_mut().try_for_each(FileChange::save);
        match saved {
            Ok(()) => self.tell_catalog(),
            Err(_) => self.revert(),
        }
        saved
    }

    pub fn revert(&mut self) {
        if !std::mem::take(&mut self.is_applied) {
            return;
        }
        self.files.iter_mut().for_each(FileChange::exchange_values);
        for error in self.files.iter_mut().filter_map(|it| it.restore().err()) {
            godot_error!("An import could not be taken back whole. {error}");
        }
        self.tell_catalog();
    }

    /// Recipes and loot tables are checked only now, since they read the items that they name.
    pub fn report_problems(&self, warnings: &mut ImportMessages) {
        let is_item = |it: &&FileChange| it.resource.clone().try_cast::<ItemDefinition>().is_ok();
        for file in self.files.iter().filter(|it| !is_item(it)) {
            for problem in problems_of(file.resource.clone()) {
                warnings.add(&file.path, problem);
            }
        }
    }

    fn tell_catalog(&self) {
        if self.is_in_catalog && !self.files.is_empty() {
            NsCatalog::rescan();
        }
    }
}
