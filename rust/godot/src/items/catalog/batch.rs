//! Loads some files of the item folders, and enters what they have into the registry.

use godot::classes::ResourceLoader;
use godot::prelude::*;
use ns_backpack_tables::ListedFile;

use super::registry::{self, Listing, RegisterError, key_of};
use super::versions;
use crate::engine::in_editor;
use crate::items::fragment::successors;
use crate::items::{NsItemFilter, NsItemPreset, NsLootTable, NsRecipe};

/// An id that is missing or taken, or a file that cannot be read.
#[derive(Clone, PartialEq, Eq)]
pub struct ScanProblem {
    pub text: String,
    /// The files that it is about.
    pub paths: Vec<String>,
}

/// What has been found, beside the resources themselves.
#[derive(Clone, Default)]
pub(super) struct Findings {
    /// The engine has logged these.
    pub unreadable: Vec<ScanProblem>,
    pub clashes: Vec<ScanProblem>,
    /// The files of presets, filters and loot tables, which have no ids.
    pub unlisted: Vec<String>,
}

impl Findings {
    pub fn problems(&self) -> Vec<ScanProblem> {
        [&self.unreadable[..], &self.clashes].concat()
    }

    /// Returns the clashes that are new. Two batches may come upon the same one.
    pub fn add(&mut self, mut more: Self) -> Vec<ScanProblem> {
        more.unreadable.retain(|it| !self.unreadable.contains(it));
        more.clashes.retain(|it| !self.clashes.contains(it));
        more.unlisted.retain(|it| !self.unlisted.contains(it));
        self.unreadable.append(&mut more.unreadable);
        self.clashes.extend_from_slice(&more.clashes);
        self.unlisted.append(&mut more.unlisted);
        more.clashes
    }
}

#[derive(Default)]
pub(super) struct FileBatch {
    /// Each with whether the index has foreseen its id.
    found: Vec<(Gd<Resource>, bool)>,
    /// What those break or spoil into.
    pub successors: Vec<Gd<Resource>>,
    pub findings: Findings,
    /// Some file does not have the id that the index says.
    pub contradicts_index: bool,
}

impl FileBatch {
    pub fn load(files: &[&ListedFile]) -> Self {
        let mut batch = Self::default();
        files.iter().for_each(|file| batch.load_file(file));
        let items = Vec::from_iter(
            batch
                .resources()
                .filter_map(|it| it.clone().try_cast().ok()),
        );
        batch.successors = successors(&items).into_iter().map(Gd::upcast).collect();
        batch
    }

    fn load_file(&mut self, file: &ListedFile) {
        let path = &file.path;
        let Some(resource) = ResourceLoader::singleton().load(path) else {
            return self.findings.unreadable.push(ScanProblem {
                text: format!("{path}: it cannot be loaded"),
                paths: vec![path.clone()],
            });
        };
        let key = key_of(&resource);
        let is_foreseen = file.claim() == key.as_ref().map(|it| (it.0.file_class(), &*it.1));
        self.contradicts_index |=
            !is_foreseen && file.summary.as_ref().is_some_and(|it| !it.hides_ids);
        match_class! { resource.clone(),
            _ @ NsItemPreset => self.findings.unlisted.push(path.clone()),
            _ @ NsItemFilter => self.findings.unlisted.push(path.clone()),
            _ @ NsLootTable => self.findings.unlisted.push(path.clone()),
            _ => {}
        }
        self.found.push((resource, is_foreseen));
    }

    pub fn resources(&self) -> impl Iterator<Item = &Gd<Resource>> {
        self.found.iter().map(|(resource, _)| resource)
    }

    /// Enters the files' own resources.
    pub fn enter_files(&mut self) {
        for (resource, is_foreseen) in self.found.clone() {
            self.enter(&resource, Listing::Scanned, is_foreseen && !in_editor());
        }
    }

    pub fn enter(&mut self, resource: &Gd<Resource>, listing: Listing, is_foreseen: bool) {
        let error = match registry::insert_foreseen(resource, listing, is_foreseen) {
            Ok(()) => return versions::warn_if_replaced(resource),
            Err(error) => error,
        };
        let text = error.to_string();
        let paths = match error {
            RegisterError::NoId(_, path) => vec![path],
            RegisterError::Duplicate(_, first, second) => vec![first, second],
        };
        self.findings.clashes.push(ScanProblem { text, paths });
    }

    /// A client must know what the server crafts or rolls, even if that lies outside the folders.
    pub fn note_products(&self) {
        for resource in self.resources() {
            match_class! { resource.clone(),
                recipe @ NsRecipe => NsRecipe::note_in_catalog(&recipe),
                table @ NsLootTable => NsLootTable::note_in_catalog(&table),
                _ => {}
            }
        }
    }
}
