//! Finds definitions, affixes, rarities and recipes by id.

mod batch;
mod index;
mod recipe_calls;
mod recipes;
mod registry;
mod scan;
mod validation;
mod versions;
mod walk;

use godot::prelude::*;
use ns_backpack_core::{Catalog, Definition};

pub use self::batch::ScanProblem;
#[cfg(not(target_family = "wasm"))]
pub use self::index::index_for_export;
pub(super) use self::recipe_calls::follow_renamed_recipe;
pub use self::recipe_calls::recipe_by_id;
pub use self::recipes::{RecipeCache, recipe_book};
use self::registry::{KnownResources, Listed, Listing, RegisterError};
pub use self::registry::{describe, revision};
pub use self::validation::{former_id_clashes, problems_of, scan_problems};
pub(super) use self::versions::warn_if_replaced;
pub use self::walk::list_resources;
use super::fragment::successors;
use super::{ItemDefinition, NsAffix, NsItemPreset, NsRarity, compiled};
use crate::convert::{Arg, from_lines};
use crate::engine::in_editor;

/// Knows every item definition, affix, rarity and recipe by its id, for saves and for the network.
///
/// It has those under the folders of the project setting `ns_backpack/item_folders`, those in any
/// backpack's `start_items`, those that are registered, what its recipes and any backpack's
/// `loot_table` make, and what any of them break or spoil into. Every peer needs the same ones.
/// A running game loads a file of the folders when it first asks for it.
#[derive(GodotClass)]
#[class(no_init, tool, base = Object)]
pub struct NsCatalog {}

#[godot_api]
impl NsCatalog {
    /// Adds a definition, such as one made in code or loaded from a mod. Returns false, with an
    /// error, if it has no id or another definition has the same.
    #[func]
    fn register(definition: Arg<ItemDefinition>) -> bool {
        let item = definition.0.clone();
        let is_registered = register("register", definition);
        item.filter(|_| is_registered).inspect(note_successors);
        is_registered
    }

    /// Adds an affix, as `register()` adds a definition.
    #[func]
    fn register_affix(affix: Arg<NsAffix>) -> bool {
        register("register_affix", affix)
    }

    /// Adds a rarity, as `register()` adds a definition.
    #[func]
    fn register_rarity(rarity: Arg<NsRarity>) -> bool {
        register("register_rarity", rarity)
    }

    /// The definition that has this id, or else the one that has it in `former_ids`, or null.
    #[func]
    pub fn find(id: StringName) -> Option<Gd<ItemDefinition>> {
        find(&id.to_string())
    }

    /// The affix that has this id, or null.
    #[func]
    fn find_affix(id: StringName) -> Option<Gd<NsAffix>> {
        find_affix(&id.to_string())
    }

    /// The rarity that has this id, or null.
    #[func]
    fn find_rarity(id: StringName) -> Option<Gd<NsRarity>> {
        find_rarity(&id.to_string())
    }

    /// Whether its id leads to this definition.
    #[func]
    pub fn has(definition: Arg<ItemDefinition>) -> bool {
        let found = |it: &Gd<ItemDefinition>| Self::find(it.bind().get_resolved_id());
        (definition.0).is_some_and(|definition| found(&definition) == Some(definition))
    }

    /// Every definition, in the order of their ids. It loads them all.
    #[func]
    pub fn get_all() -> Array<Gd<ItemDefinition>> {
        all().into_iter().collect()
    }

    /// Every affix, in the order of their ids.
    #[func]
    fn get_affixes() -> Array<Gd<NsAffix>> {
        all().into_iter().collect()
    }

    /// Reads the item folders again, as after loading a resource pack. A file that the pack replaces
    /// is read anew, unless the game still holds its resource: that one stays, with a warning.
    #[func]
    pub fn rescan() {
        scan::rescan();
    }

    /// Every mistake in the definitions, affixes, rarities and recipes, and in the presets, filters and
    /// loot tables of the item folders, one a line. Ids that clash and unreadable files are among them.
    #[func]
    fn validate() -> PackedStringArray {
        from_lines(validation::problems())
    }

    // For views, which read all definitions again only when this has risen.
    #[func]
    fn _get_revision() -> i64 {
        scan::read(|_| revision()).cast_signed()
    }

    // For views. It has an item of each shape that is worn in each slot, and need not load the rest.
    #[func]
    fn _get_samples() -> Array<Gd<ItemDefinition>> {
        scan::load_fits();
        scan::read(KnownResources::all).into_iter().collect()
    }

    // For the inspector.
    #[func]
    fn _find_problems(resource: Arg<Resource>) -> PackedStringArray {
        from_lines((resource.0.into_iter()).flat_map(validation::problems_in_inspector))
    }
}

/// The catalogue as the core sees it.
pub struct ProjectCatalog;

impl Catalog for ProjectCatalog {
    fn find(&self, id: &str) -> Option<Definition> {
        compiled(&find(id)?)
    }
}

fn register<T: Listed>(method: &str, resource: Arg<T>) -> bool {
    let Some(resource) = resource.0 else {
        let class = T::class_id();
        godot_error!("NsCatalog.{method}() needs an {class}, and got null.");
        return false;
    };
    // The folders have the first claim to an id.
    let resource = resource.upcast();
    registry::key_of(&resource).and_then(|(_, id)| scan::find::<T>(&id));
    let inserted = registry::insert(&resource, Listing::Registered);
    inserted
        .inspect_err(|error| godot_error!("{error}"))
        .is_ok()
}

fn find(id: &str) -> Option<Gd<ItemDefinition>> {
    scan::find(id).or_else(|| {
        scan::load_renamed_from(id);
        let mut renamed = scan::read(|registry| registry.renamed_from(id)).into_iter();
        renamed.find(|item| item.bind().list_former_ids().iter().any(|it| it == id))
    })
}

pub fn find_affix(id: &str) -> Option<Gd<NsAffix>> {
    scan::find(id)
}

pub fn find_rarity(id: &str) -> Option<Gd<NsRarity>> {
    scan::find(id)
}

pub(super) fn all<T: Listed>() -> Vec<Gd<T>> {
    scan::load_section(T::SECTION);
    scan::read(KnownResources::all)
}

/// Makes known an item that the game makes. One without an id is fine until it is replicated or saved.
pub fn note_item(definition: &Gd<ItemDefinition>) {
    note_if_named(definition);
    note_successors(definition);
}

/// Makes known the items, rarities and affixes that a preset names.
pub fn note_preset(preset: &Gd<NsItemPreset>) {
    for preset in NsItemPreset::with_contents(preset) {
        let (item, rarity, affixes) = {
            let preset = preset.bind();
            (
                preset.definition.clone(),
                preset.rarity.clone(),
                preset.affixes.clone(),
            )
        };
        item.iter().for_each(note_item);
        rarity.iter().for_each(note_if_named);
        (affixes.values::<Gd<NsAffix>>()).for_each(|affix| note_if_named(&affix));
    }
}

/// An item can reach a save or a peer as what it has broken or spoilt into.
fn note_successors(definition: &Gd<ItemDefinition>) {
    (successors(std::slice::from_ref(definition)).iter()).for_each(note_if_named);
}

fn note_if_named<T: Listed>(resource: &Gd<T>) {
    if registry::key_of(&resource.clone().upcast()).is_some_and(|(_, id)| !id.is_empty()) {
        note_used(resource);
    }
}

/// Makes known what the game uses from outside the item folders. Returns whether it has an id.
pub(super) fn note_used<T: Listed>(resource: &Gd<T>) -> bool {
    if in_editor() {
        return true;
    }
    let resource = resource.clone().upcast();
    scan::load_rivals(&resource);
    let inserted = registry::insert(&resource, Listing::Used);
    let inserted = inserted.inspect_err(|error| godot_error!("{error}"));
    !matches!(inserted, Err(RegisterError::NoId(..)))
}

pub fn clear() {
    recipes::forget_book();
    scan::forget_scan();
    registry::forget_all();
    super::placeholder::forget();
}
