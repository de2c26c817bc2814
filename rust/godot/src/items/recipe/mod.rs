//! Recipes as resources. The calls that take inventories are in `inventory/crafting.rs`.

mod ingredient;

use godot::prelude::*;
use ns_backpack_core::{Recipe, RecipeDraft, RecipeProblem, limits};

use self::ingredient::IngredientError;
pub use self::ingredient::NsIngredient;
use super::naming::resolved_id;
use super::preset::PresetError;
use super::{ItemDefinition, NsItemPreset, catalog, edits};
use crate::convert::{ExportedArray, from_lines, to_name};

pub type Ingredients = ExportedArray<Option<Gd<NsIngredient>>>;
pub type Results = ExportedArray<Option<Gd<NsItemPreset>>>;

/// The text continues "The recipe cannot be used: …".
#[derive(Debug, thiserror::Error)]
pub enum RecipeError {
    #[error("ingredient {0} {1}")]
    Ingredient(usize, IngredientError),
    #[error("result {0} is empty")]
    EmptyResult(usize),
    #[error("result {0} cannot be made: {1}")]
    Result(usize, PresetError),
    #[error(transparent)]
    Rules(#[from] RecipeProblem),
}

super::resource! {
    /// Turns ingredients into results. Save it in an item folder, and `NsCatalog` knows it.
    ///
    /// It succeeds whenever any choice of items satisfies it, and spends plain and older items first.
    /// Its own calls are for the server's game. Players craft through an `NsBackpackAgent`.
    NsRecipe {
        /// Its name on the network and in saves, so keep it stable. If empty, the base name of its
        /// file counts.
        #[export]
        id: StringName => get_id, set_id then catalog::follow_renamed_recipe,
        /// What a crafting menu calls it.
        #[export]
        display_name: GString => get_display_name, set_display_name,
        /// What it needs, 64 at most. No unit serves as two of them.
        #[export]
        ingredients: ExportedArray<Option<Gd<NsIngredient>>> => get_ingredients, set_ingredients,
        /// What it makes, 64 at most.
        #[export]
        results: ExportedArray<Option<Gd<NsItemPreset>>> => get_results, set_results,
        /// The game seconds that a station works on it. Without a `station`, it is the real seconds that a
        /// player's request takes.
        #[export(range = (0.0, 600.0, 0.01, or_greater, suffix = "s"))]
        duration: f64 => get_duration, set_duration,
        /// The `kind` of `NsCraftingStation` that players need for it. If empty, they need none.
        #[export]
        station: StringName => get_station, set_station,
        /// How its ingredients lie on a crafting grid: rows of their symbols, where a space is an
        /// empty cell. If this is empty, they may lie in any order.
        #[export]
        pattern: PackedStringArray => get_pattern, set_pattern,
    }
}

#[godot_api(secondary)]
impl NsRecipe {
    /// `id`, or else the base name of its file. Empty if it has neither.
    #[func]
    pub fn get_resolved_id(&self) -> StringName {
        resolved_id(&self.id, &self.base())
    }

    /// Its mistakes and the settings that have no effect, one a line. Empty if there are none.
    #[func(gd_self)]
    fn get_problems(this: Gd<Self>) -> PackedStringArray {
        from_lines(Self::problems(&this))
    }
}

impl NsRecipe {
    pub fn to_core(this: &Gd<Self>) -> Result<Recipe, RecipeError> {
        let own = this.bind();
        let draft = RecipeDraft {
            id: to_name(&own.get_resolved_id()),
            duration: own.duration,
            station: to_name(&own.station),
            pattern: own.pattern.as_slice().iter().map(String::from).collect(),
            ..RecipeDraft::default()
        };
        let (ingredients, results) = (own.ingredients.clone(), own.results.clone());
        drop(own);
        complete(draft, &ingredients, &results)
    }

    /// `None`, with an error, if it has a mistake.
    pub fn checked(this: &Gd<Self>) -> Option<Recipe> {
        let report = |error: &_| {
            let name = catalog::describe(&this.clone().upcast());
            godot_error!("Recipe {name} cannot be used: {error}.");
        };
        let known = catalog::RecipeCache::recall(this.instance_id());
        known.or_else(|| Self::to_core(this).inspect_err(report).ok())
    }

    pub(super) fn problems(this: &Gd<Self>) -> Vec<String> {
        let recipe = match Self::to_core(this) {
            Ok(recipe) => recipe,
            Err(error) => return vec![error.to_string()],
        };
        let mut problems = Vec::new();
        if recipe.is_free() {
            problems.push("it uses nothing up, so it can be made without end".to_owned());
        }
        let ingredients = this.bind().ingredients.values::<Gd<NsIngredient>>();
        for (index, ingredient) in ingredients.enumerate() {
            let warnings = ingredient.bind().warnings().into_iter();
            problems.extend(warnings.map(|it| format!("ingredient {index}: {it}")));
        }
        problems
    }

    pub fn note_in_catalog(this: &Gd<Self>) {
        let this = this.bind();
        note_products(&this.ingredients, &this.results);
    }

    /// Watches every resource that [`to_core`](Self::to_core) reads, and gives their ids.
    pub fn watch(this: &Gd<Self>) -> Vec<InstanceId> {
        let mut parts = vec![edits::watch(this)];
        parts.extend(watch_parts(&this.bind().ingredients, &this.bind().results));
        parts
    }
}

/// Watches every resource that [`recipe_of`] reads, and gives their ids.
pub fn watch_parts(ingredients: &Ingredients, results: &Results) -> Vec<InstanceId> {
    let mut parts = Vec::new();
    let mut presets: Vec<Gd<NsItemPreset>> = results.values().collect();
    for ingredient in ingredients.values::<Gd<NsIngredient>>() {
        parts.push(edits::watch(&ingredient));
        let ingredient = ingredient.bind();
        parts.extend(ingredient.filter.as_ref().map(edits::watch));
        let leftover = ingredient.leftover.clone();
        presets.extend(leftover.and_then(|it| it.try_cast().ok()));
    }
    parts.extend(presets.iter().flat_map(NsItemPreset::watch));
    parts
}

/// The recipe of something else that has ingredients and results, as an offer does.
pub fn recipe_of(
    id: &str,
    ingredients: &Ingredients,
    results: &Results,
) -> Result<Recipe, RecipeError> {
    let draft = RecipeDraft {
        id: id.into(),
        ..RecipeDraft::default()
    };
    complete(draft, ingredients, results)
}

/// Makes known to the catalogue all that these can make, so that peers and saves find it.
pub fn note_products(ingredients: &Ingredients, results: &Results) {
    results.values().for_each(|it| catalog::note_preset(&it));
    let ingredients = ingredients.values::<Gd<NsIngredient>>();
    for leftover in ingredients.filter_map(|it| it.bind().leftover.clone()) {
        match_class! { leftover,
            preset @ NsItemPreset => catalog::note_preset(&preset),
            item @ ItemDefinition => catalog::note_item(&item),
            _ => {}
        }
    }
}

fn complete(
    mut draft: RecipeDraft,
    ingredients: &Ingredients,
    results: &Results,
) -> Result<Recipe, RecipeError> {
    // Before they are read, since each may be a huge preset.
    if ingredients.0.len().max(results.0.len()) > limits::INGREDIENTS {
        return Err(RecipeProblem::TooMany.into());
    }
    for (index, ingredient) in ingredients.entries().into_iter().enumerate() {
        let ingredient = ingredient.ok_or(IngredientError::Empty);
        let ingredient = ingredient.and_then(|it| NsIngredient::to_core(&it));
        (draft.ingredients).push(ingredient.map_err(|it| RecipeError::Ingredient(index, it))?);
    }
    for (index, result) in results.entries().into_iter().enumerate() {
        let result = NsItemPreset::to_core(&result.ok_or(RecipeError::EmptyResult(index))?);
        (draft.results).push(result.map_err(|it| RecipeError::Result(index, it))?);
    }
    Ok(draft.compile()?)
}
