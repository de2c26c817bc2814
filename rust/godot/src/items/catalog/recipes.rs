//! The known recipes as the core's book. It is made when first asked for, and again after an edit.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use godot::prelude::*;
use ns_backpack_core::{Preset, Recipe, RecipeBook, Usage};
use rustc_hash::FxHashMap;

use super::registry::Section;
use super::{all, registry, scan};
use crate::convert::SharedResource;
use crate::engine::in_editor;
use crate::items::{NsRecipe, edits};

/// One recipe as it was last read.
struct RecipeReading {
    /// `None` if it has a mistake.
    recipe: Option<Recipe>,
    /// The resources that it was read from.
    parts: Vec<InstanceId>,
}

/// The recipes that can be used, at one moment.
pub struct RecipeCache {
    pub book: Arc<RecipeBook>,
    /// By their numbers in the book.
    resources: Vec<SharedResource<NsRecipe>>,
    readings: FxHashMap<InstanceId, Arc<RecipeReading>>,
    listings: u64,
    edits: u64,
}

/// No resource is read or freed while this is locked.
static CACHE: Mutex<Option<Arc<RecipeCache>>> = Mutex::new(None);

fn lock() -> MutexGuard<'static, Option<Arc<RecipeCache>>> {
    CACHE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl RecipeCache {
    pub fn current() -> Arc<Self> {
        // It does not look up whether the item folders have changed, which would take a good part
        // of the time of matching a grid. Any other call of the catalogue does.
        let (old, listings, edits) = (Self::last(), registry::recipe_revision(), edits::count());
        if let Some(old) = (old.as_ref()).filter(|it| (it.listings, it.edits) == (listings, edits))
        {
            return old.clone();
        }
        scan::load_section(Section::Recipes);
        let listings = scan::read(|_| registry::recipe_revision());
        let new = Arc::new(Self::read(old.as_deref(), listings, edits));
        let replaced = lock().replace(new.clone());
        drop(replaced);
        new
    }

    /// What the book has for a recipe, if that is still right. A menu asks about hundreds.
    pub fn recall(recipe: InstanceId) -> Option<Recipe> {
        let cache = Self::last()?;
        edits::suspect(recipe);
        edits::count();
        cache.reading_that_holds(recipe)?.recipe.clone()
    }

    /// In the editor nothing is kept, since a definition's rules change too.
    fn last() -> Option<Arc<Self>> {
        lock().clone().filter(|_| !in_editor())
    }

    pub fn resource(&self, number: usize) -> Option<Gd<NsRecipe>> {
        self.resources.get(number).map(|it| it.0.clone())
    }

    /// The resources of these numbers in the book.
    pub fn list(&self, numbers: impl IntoIterator<Item = usize>) -> Array<Gd<NsRecipe>> {
        let mut list = Array::new();
        let resources = numbers.into_iter().filter_map(|it| self.resources.get(it));
        resources.for_each(|it| list.push(&it.0));
        list
    }

    fn read(old: Option<&Self>, listings: u64, edits: u64) -> Self {
        let (mut resources, mut recipes) = (Vec::new(), Vec::new());
        let mut readings = FxHashMap::default();
        for resource in all::<NsRecipe>() {
            let id = resource.instance_id();
            let reading = old.and_then(|old| old.reading_that_holds(id));
            let reading = reading.unwrap_or_else(|| Arc::new(RecipeReading::of(&resource)));
            if let Some(recipe) = &reading.recipe {
                recipes.push(recipe.clone());
                resources.push(SharedResource(resource));
            }
            readings.insert(id, reading);
        }
        let parts = readings.values().flat_map(|it| &it.parts);
        edits::watch_only(&parts.copied().collect());
        Self {
            book: Arc::new(RecipeBook::new(recipes)),
            resources,
            readings,
            listings,
            edits,
        }
    }

    fn reading_that_holds(&self, recipe: InstanceId) -> Option<Arc<RecipeReading>> {
        let reading = self.readings.get(&recipe)?;
        let holds = edits::are_unedited(&reading.parts, self.edits) && !reading.picks_affixes();
        holds.then(|| reading.clone())
    }
}

impl RecipeReading {
    fn of(resource: &Gd<NsRecipe>) -> Self {
        NsRecipe::note_in_catalog(resource);
        Self {
            parts: NsRecipe::watch(resource),
            recipe: match in_editor() {
                true => NsRecipe::to_core(resource).ok(),
                false => NsRecipe::checked(resource),
            },
        }
    }

    /// A rarity may pick from all known affixes, of which there may now be more.
    fn picks_affixes(&self) -> bool {
        fn picks(preset: &Preset) -> bool {
            preset.affixes.count > Some(0) || preset.contents.iter().any(picks)
        }
        self.recipe.as_ref().is_some_and(|recipe| {
            let mut usages = recipe.ingredients.iter().map(|it| &it.usage);
            recipe.results.iter().any(picks)
                || usages.any(|it| matches!(it, Usage::Consumed(Some(leftover)) if picks(leftover)))
        })
    }
}

/// Lets go of every resource that the book keeps alive.
pub(super) fn forget_book() {
    let old = lock().take();
    drop(old);
}

/// The recipes of the catalogue that have no mistake. It is the same one until they change.
pub fn recipe_book() -> Arc<RecipeBook> {
    RecipeCache::current().book.clone()
}
