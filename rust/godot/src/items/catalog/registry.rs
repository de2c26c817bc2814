//! The resources that are known, by id.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::prelude::*;
use ns_backpack_tables::FileClass;

use crate::convert::SharedResource;
use crate::items::{ItemDefinition, NsAffix, NsRarity, NsRecipe};

/// Each has ids of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Items,
    Affixes,
    Rarities,
    Recipes,
}

impl Section {
    pub(super) fn file_class(self) -> FileClass {
        match self {
            Self::Items => FileClass::Item,
            Self::Affixes => FileClass::Affix,
            Self::Rarities => FileClass::Rarity,
            Self::Recipes => FileClass::Recipe,
        }
    }

    fn singular(self) -> &'static str {
        match self {
            Self::Items => "Item",
            Self::Affixes => "Affix",
            Self::Rarities => "Rarity",
            Self::Recipes => "Recipe",
        }
    }

    fn plural(self) -> &'static str {
        match self {
            Self::Items => "items",
            Self::Affixes => "affixes",
            Self::Rarities => "rarities",
            Self::Recipes => "recipes",
        }
    }
}

/// A class that the catalogue lists.
pub trait Listed: Inherits<Resource> {
    const SECTION: Section;
}

impl Listed for ItemDefinition {
    const SECTION: Section = Section::Items;
}

impl Listed for NsAffix {
    const SECTION: Section = Section::Affixes;
}

impl Listed for NsRarity {
    const SECTION: Section = Section::Rarities;
}

impl Listed for NsRecipe {
    const SECTION: Section = Section::Recipes;
}

pub(super) type CatalogKey = (Section, String);

/// `None` if the catalogue does not list its class.
pub(super) fn key_of(resource: &Gd<Resource>) -> Option<CatalogKey> {
    let (section, id) = match_class! { resource.clone(),
        it @ ItemDefinition => (Section::Items, it.bind().get_resolved_id()),
        it @ NsAffix => (Section::Affixes, it.bind().get_resolved_id()),
        it @ NsRarity => (Section::Rarities, it.bind().get_resolved_id()),
        it @ NsRecipe => (Section::Recipes, it.bind().get_resolved_id()),
        _ => return None,
    };
    Some((section, id.to_string()))
}

/// Names it in a message.
pub fn describe(resource: &Gd<Resource>) -> String {
    match (
        resource.clone().try_cast::<ItemDefinition>(),
        resource.get_path(),
    ) {
        (Ok(item), _) => item.bind().describe(),
        (_, path) if !path.is_empty() => path.to_string(),
        _ => {
            let names = ["display_name", "id"].map(|property| resource.get(property).stringify());
            let name = names.into_iter().find(|name| !name.is_empty());
            format!("\"{}\" (made in code)", name.unwrap_or_default())
        }
    }
}

/// How a resource became known. A later one lasts longer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Listing {
    Scanned,
    /// As a start item, or in a roll of affixes.
    Used,
    Registered,
}

struct CatalogEntry {
    listing: Listing,
    instance: InstanceId,
    /// Without this, it is known for as long as the game has it.
    kept: Option<SharedResource<Resource>>,
}

impl CatalogEntry {
    fn exists(&self) -> bool {
        self.kept.is_some() || self.instance.lookup_validity()
    }

    fn get(&self) -> Option<Gd<Resource>> {
        match &self.kept {
            Some(kept) => Some(kept.0.clone()),
            None => Gd::try_from_instance_id(self.instance).ok(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum RegisterError {
    #[error("{} {} has no id. Give it one, or save it as a file of its own.", .0.singular(), .1)]
    NoId(Section, String),
    #[error(
        "Two {} have the id \"{}\": {} and {}. Give one of them another id.",
        .0.0.plural(), .0.1, .1, .2
    )]
    Duplicate(CatalogKey, String, String),
}

pub(super) struct KnownResources {
    entries: BTreeMap<CatalogKey, CatalogEntry>,
    /// The ids of the items that have claimed each former id.
    renamed: BTreeMap<String, BTreeSet<String>>,
}

/// Scenes may be loaded on any thread. No script runs while this is locked.
static REGISTRY: Mutex<KnownResources> = Mutex::new(KnownResources::EMPTY);

static ADDITIONS: AtomicU64 = AtomicU64::new(0);
static RECIPE_REVISION: AtomicU64 = AtomicU64::new(0);

pub(super) fn registry() -> MutexGuard<'static, KnownResources> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

impl KnownResources {
    const EMPTY: Self = Self {
        entries: BTreeMap::new(),
        renamed: BTreeMap::new(),
    };

    pub fn get<T: Listed>(&self, id: &str) -> Option<Gd<T>> {
        let entry = self.entries.get(&(T::SECTION, id.to_owned()))?;
        entry.get()?.try_cast().ok()
    }

    pub fn has(&self, key: &CatalogKey) -> bool {
        self.entries.get(key).is_some_and(CatalogEntry::exists)
    }

    pub fn keys(&self) -> Vec<CatalogKey> {
        let entries = self.entries.iter().filter(|(_, entry)| entry.exists());
        entries.map(|(key, _)| key.clone()).collect()
    }

    /// In the order of their ids.
    pub fn all<T: Listed>(&self) -> Vec<Gd<T>> {
        let entries = self.entries.iter().filter(|(key, _)| key.0 == T::SECTION);
        let resources = entries.filter_map(|(_, entry)| entry.get()?.try_cast().ok());
        resources.collect()
    }

    /// The items that had this former id when they became known.
    pub fn renamed_from(&self, id: &str) -> Vec<Gd<ItemDefinition>> {
        let ids = self.renamed.get(id).into_iter().flatten();
        ids.filter_map(|id| self.get(id)).collect()
    }
}

/// Rises whenever an id becomes known, which any thread may cause.
pub fn revision() -> u64 {
    ADDITIONS.load(Relaxed)
}

/// Rises whenever a recipe, or an affix that a recipe's result might roll, comes or goes.
pub(super) fn recipe_revision() -> u64 {
    RECIPE_REVISION.load(Relaxed)
}

/// For a new index, whose ids count as known before their files are loaded.
pub(super) fn announce_files() {
    ADDITIONS.fetch_add(1, Relaxed);
    RECIPE_REVISION.fetch_add(1, Relaxed);
}

fn note_change_of(section: Section) {
    let bears_on_recipes = matches!(section, Section::Recipes | Section::Affixes);
    RECIPE_REVISION.fetch_add(bears_on_recipes.into(), Relaxed);
}

/// Forgets the resource, if `key` leads to it, and tells how it had become known.
pub(super) fn remove(key: &CatalogKey, instance: InstanceId) -> Option<Listing> {
    let mut registry = registry();
    (registry.entries.get(key)).filter(|entry| entry.instance == instance)?;
    let entry = registry.entries.remove(key)?;
    note_change_of(key.0);
    drop(registry);
    Some(entry.listing)
}

pub(super) fn forget_all() {
    let old = std::mem::replace(&mut *registry(), KnownResources::EMPTY);
    drop(old);
}

/// The first resource of an id keeps it.
pub(super) fn insert(resource: &Gd<Resource>, listing: Listing) -> Result<(), RegisterError> {
    insert_foreseen(resource, listing, false)
}

/// As [`insert`]. An id that the index has announced raises no revision.
pub(super) fn insert_foreseen(
    resource: &Gd<Resource>,
    listing: Listing,
    is_foreseen: bool,
) -> Result<(), RegisterError> {
    let Some(key) = key_of(resource) else {
        return Ok(());
    };
    if key.1.is_empty() {
        return Err(RegisterError::NoId(key.0, describe(resource)));
    }
    let item = resource.clone().try_cast::<ItemDefinition>();
    let former_ids = item.map_or(Vec::new(), |it| it.bind().list_former_ids());
    let (path, mut listing) = (resource.get_path(), listing);

    let mut registry = registry();
    let known = registry.entries.get(&key);
    let mut is_new = false;
    match known.and_then(|entry| Some((entry.get()?, entry.listing))) {
        Some((other, before)) if other == *resource => listing = listing.max(before),
        // The same file, loaded a second time.
        Some((other, _)) if !path.is_empty() && other.get_path() == path => return Ok(()),
        Some((other, _)) => {
            drop(registry);
            let (first, second) = (describe(&other), describe(resource));
            return Err(RegisterError::Duplicate(key, first, second));
        }
        None => is_new = true,
    }
    for former in former_ids {
        is_new |= (registry.renamed.entry(former).or_default()).insert(key.1.clone());
    }
    is_new &= !is_foreseen;
    let is_kept = listing != Listing::Used || !path.is_empty();
    let entry = CatalogEntry {
        listing,
        instance: resource.instance_id(),
        kept: is_kept.then(|| SharedResource(resource.clone())),
    };
    if is_new {
        note_change_of(key.0);
    }
    registry.entries.insert(key, entry);
    ADDITIONS.fetch_add(is_new.into(), Relaxed);
    Ok(())
}

/// Those that stay are never missing, not even for a moment.
pub(super) fn forget_scanned_except<'a>(found: impl Iterator<Item = &'a Gd<Resource>>) {
    let identify = |it: &Gd<Resource>| Some((key_of(it)?, it.instance_id()));
    let current: BTreeSet<_> = found.filter_map(identify).collect();
    let is_outdated = |key: &CatalogKey, entry: &mut CatalogEntry| {
        entry.listing == Listing::Scanned && !current.contains(&(key.clone(), entry.instance))
    };
    // Dropped outside the lock, since freeing a resource may run its script.
    let outdated: Vec<_> = registry().entries.extract_if(.., is_outdated).collect();
    outdated.iter().for_each(|(key, _)| note_change_of(key.0));
    drop(outdated);
}

/// Lets go of all that was not registered, so that the engine forgets the files that only the
/// catalogue kept. Returns the paths of those that a scan would not bring back.
pub(super) fn release_files() -> Vec<GString> {
    let (mut released, mut used) = (Vec::new(), Vec::new());
    for entry in registry().entries.values_mut() {
        let Some(kept) = entry.kept.take_if(|_| entry.listing != Listing::Registered) else {
            continue;
        };
        match (entry.listing, kept.0.get_path()) {
            // It cannot be loaded by itself.
            (_, path) if path.contains("::") => entry.kept = Some(SharedResource(kept.0.clone())),
            (Listing::Used, path) => used.push(path),
            _ => {}
        }
        released.push(kept);
    }
    drop(released);
    used
}
