//! Adds, removes and finds recipes. The calls that take inventories are in `inventory/crafting.rs`.

use godot::prelude::*;

use super::registry::{self, Section};
use super::{NsCatalog, all, register, scan};
use crate::convert::{Arg, type_name};
use crate::engine::in_editor;
use crate::items::naming::resolved_id;
use crate::items::{NsRecipe, edits};

#[godot_api(secondary)]
impl NsCatalog {
    /// Adds a recipe, such as one made in code. Returns false, with an error, if it has a mistake or
    /// no id, or another recipe has the same. Later edits of the recipe count.
    #[func]
    fn register_recipe(recipe: Arg<NsRecipe>) -> bool {
        let resource = recipe.0.clone();
        // A script may have changed an array of it that it got long ago.
        (resource.iter()).for_each(|it| edits::note_edit(it.instance_id()));
        let has_mistake = resource.iter().any(|it| NsRecipe::checked(it).is_none());
        let is_registered = !has_mistake && register("register_recipe", recipe);
        if let Some(recipe) = resource.filter(|_| is_registered) {
            NsRecipe::note_in_catalog(&recipe);
        }
        is_registered
    }

    /// Removes a recipe, and tells whether it was known. One from an item folder comes back with
    /// `rescan()`.
    #[func]
    fn unregister_recipe(recipe: Arg<NsRecipe>) -> bool {
        recipe.0.is_some_and(|recipe| {
            let id = recipe.bind().get_resolved_id().to_string();
            recipe_by_id(&id);
            registry::remove(&(Section::Recipes, id), recipe.instance_id()).is_some()
        })
    }

    /// The recipe that has this id, or null.
    #[func]
    fn find_recipe(id: StringName) -> Option<Gd<NsRecipe>> {
        recipe_by_id(&id.to_string())
    }

    /// The recipes in the order of their ids: all of them, or with a `station` only those that name
    /// it. `&""` gives those that need no station.
    #[func]
    fn get_recipes(#[opt(default = StationArg::any())] station: StationArg) -> Array<Gd<NsRecipe>> {
        let wanted = match station.0.try_to_relaxed::<StringName>() {
            _ if station.0.is_nil() => None,
            Ok(name) => Some(name),
            Err(_) => {
                let given = type_name(&station.0);
                godot_error!("NsCatalog.get_recipes() needs a station's name, and got {given}.");
                return Array::new();
            }
        };
        let is_wanted = |it: &Gd<NsRecipe>| wanted.iter().all(|name| it.bind().station == *name);
        all().into_iter().filter(is_wanted).collect()
    }
}

/// A station's name, or null.
#[derive(Clone, Debug)]
struct StationArg(Variant);

impl StationArg {
    fn any() -> Self {
        Self(Variant::nil())
    }
}

impl GodotConvert for StationArg {
    type Via = Variant;

    fn godot_shape() -> godot::meta::shape::GodotShape {
        Variant::godot_shape()
    }
}

impl ToGodot for StationArg {
    type Pass = godot::meta::conv::ByValue;

    fn to_godot(&self) -> Variant {
        self.0.clone()
    }
}

impl FromGodot for StationArg {
    fn try_from_godot(station: Variant) -> Result<Self, ConvertError> {
        Ok(Self(station))
    }
}

// SAFETY: a default is null, whatever was given.
unsafe impl godot::meta::GodotImmutable for StationArg {
    fn into_runtime_immutable(self) -> Self {
        Self::any()
    }
}

pub fn recipe_by_id(id: &str) -> Option<Gd<NsRecipe>> {
    scan::find(id).or_else(|| {
        // A script may have loaded any recipe by itself, and renamed it.
        scan::load_section(Section::Recipes);
        scan::find(id)
    })
}

/// A known recipe moves to its new id. If that is empty or taken, it is no longer known.
pub fn follow_renamed_recipe(recipe: &mut NsRecipe, old_id: &StringName) {
    let this = recipe.to_gd().upcast::<Resource>();
    let old_key = (Section::Recipes, resolved_id(old_id, &this).to_string());
    if let Some(listing) = registry::remove(&old_key, this.instance_id()) {
        let _reentrant = recipe.base_mut();
        // The editor sets the id for each letter that is typed, and shows clashes by itself.
        if let Err(error) = registry::insert(&this, listing)
            && !in_editor()
        {
            godot_error!("{error}");
        }
    }
}
