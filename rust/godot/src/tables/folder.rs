//! The items, recipes and loot tables that a folder has already.

use std::collections::{BTreeMap, HashSet};

use godot::classes::{DirAccess, ResourceLoader};
use godot::prelude::*;
use ns_backpack_tables::{RecordClass, free_file_stem};

use super::error::TableError;
use super::files;
use crate::convert::from_name;
use crate::items::catalog::{NsCatalog, list_resources};
use crate::items::{ItemDefinition, NsLootTable, NsRecipe};
use crate::settings;

const CLASSES: [RecordClass; 3] = [
    RecordClass::Item,
    RecordClass::Recipe,
    RecordClass::LootTable,
];

pub struct ItemFolder {
    pub path: String,
    /// By class and id.
    resources: [BTreeMap<String, Gd<Resource>>; 3],
    /// Without their extensions, and in lower case.
    taken_paths: HashSet<String>,
}

pub fn class_name(class: RecordClass) -> &'static str {
    ["ItemDefinition", "NsRecipe", "NsLootTable"][class as usize]
}

impl ItemFolder {
    /// A folder that is missing has nothing.
    pub fn read(path: String) -> Result<Self, TableError> {
        let mut folder = Self {
            path: path.clone(),
            resources: Default::default(),
            taken_paths: HashSet::new(),
        };
        for (file, _) in list_resources(&path) {
            let (stem, _) = file.rsplit_once('.').unwrap_or_default();
            folder.taken_paths.insert(stem.to_lowercase());
            folder.load(&file)?;
        }
        Ok(folder)
    }

    pub fn exists(&self) -> bool {
        DirAccess::open(&self.path).is_some()
    }

    /// Whether `NsCatalog` reads it.
    pub fn is_in_catalog(&self) -> bool {
        let folders = settings::item_folders().into_iter();
        let mut folders = folders.filter_map(|it| files::locate(&it).ok());
        folders.any(|it| files::is_under(&self.path, &it) || files::is_under(&it, &self.path))
    }

    pub fn all(&self, class: RecordClass) -> &BTreeMap<String, Gd<Resource>> {
        &self.resources[class as usize]
    }

    /// The item that a cell means by this id: the folder's, or else the catalogue's.
    pub fn find_item(&self, id: &str) -> Option<Gd<Resource>> {
        let own = self.all(RecordClass::Item).get(id).cloned();
        own.or_else(|| NsCatalog::find(from_name(id)).map(Gd::upcast))
    }

    /// Takes in a resource that has no file yet, and returns the path that it is going to have.
    pub fn add(&mut self, class: RecordClass, id: &str, resource: Gd<Resource>) -> String {
        let folder = files::join(&self.path, ["", "recipes", "loot"][class as usize]);
        let stem = free_file_stem(id, |stem| {
            (self.taken_paths).insert(files::join(&folder, stem).to_lowercase())
        });
        self.resources[class as usize].insert(id.to_owned(), resource);
        files::join(&folder, &format!("{stem}.tres"))
    }

    fn load(&mut self, path: &str) -> Result<(), TableError> {
        // Another addon's database may lie here, and cannot be loaded.
        let is_listed = |declared: String| CLASSES.iter().any(|it| class_name(*it) == declared);
        if !files::declared_class(path).is_none_or(is_listed) {
            return Ok(());
        }
        let resource = ResourceLoader::singleton().load(path);
        let resource = resource.ok_or_else(|| TableError::BrokenItem(path.to_owned()))?;
        let (class, id) = match_class! { resource.clone(),
            it @ ItemDefinition => (RecordClass::Item, it.bind().get_resolved_id().to_string()),
            it @ NsRecipe => (RecordClass::Recipe, it.bind().get_resolved_id().to_string()),
            it @ NsLootTable => {
                (RecordClass::LootTable, it.get_path().get_file().get_basename().to_string())
            },
            _ => return Ok(()),
        };
        match self.resources[class as usize].insert(id.clone(), resource) {
            Some(other) if class == RecordClass::Item => {
                let other = other.get_path().to_string();
                Err(TableError::SharedId(id, other, path.to_owned()))
            }
            _ => Ok(()),
        }
    }
}
