//! The calls of `NsRecipe` and `NsCatalog` that take inventories.

use godot::prelude::*;
use ns_backpack_core::{Inventory, Outcome, Pantry, Recipe, Refusal};

use super::{InventoryArray, NsInventory};
use crate::convert::{Arg, to_id, to_name, to_units};
use crate::items::NsRecipe;
use crate::items::catalog::{NsCatalog, RecipeCache};
use crate::report::Report;

#[godot_api(secondary)]
impl NsRecipe {
    /// Makes it `times` over from the `sources`, and puts the results and leftovers in `target` as
    /// `NsInventory.add()` would, or changes nothing. It needs no station and takes no time.
    /// `times` is from 1 to 2,147,483,647. Returns `OK` or an `NsRefusal` code.
    #[func(gd_self)]
    fn craft(
        this: Gd<Self>,
        sources: InventoryArray,
        target: Arg<NsInventory>,
        #[opt(default = 1)] times: i64,
    ) -> i64 {
        answer(&this, &target, |recipe, target| {
            recipe.craft(&cores_of(&sources)?, target, to_units(times))
        })
    }

    /// What `craft()` would answer. It changes nothing, and works on a client too.
    #[func(gd_self)]
    fn check(
        this: Gd<Self>,
        sources: InventoryArray,
        target: Arg<NsInventory>,
        #[opt(default = 1)] times: i64,
    ) -> i64 {
        answer(&this, &target, |recipe, target| {
            recipe.check(&cores_of(&sources)?, target, to_units(times))
        })
    }

    /// How many times the `sources` have its ingredients. Room for the results is not counted.
    #[func(gd_self)]
    fn count_possible(this: Gd<Self>, sources: InventoryArray) -> i64 {
        let both = Self::checked(&this).zip(cores_of(&sources).ok());
        both.map_or(0, |(recipe, sources)| {
            recipe.count_possible(&sources) as i64
        })
    }

    /// How many times it lies on the first grid of the item `parent_id`, or of the inventory itself
    /// for 0. Nothing else may lie there.
    #[func(gd_self)]
    fn count_on_grid(
        this: Gd<Self>,
        inventory: Arg<NsInventory>,
        #[opt(default = 0)] parent_id: i64,
    ) -> i64 {
        let both = Self::checked(&this).zip(grid_of(&inventory));
        both.map_or(0, |(recipe, inventory)| {
            recipe.count_on_grid(&inventory, to_id(parent_id)) as i64
        })
    }

    /// As `craft()`, from the grid that `count_on_grid()` looks at. Each cell gives its own share.
    #[func(gd_self)]
    fn craft_on_grid(
        this: Gd<Self>,
        inventory: Arg<NsInventory>,
        parent_id: i64,
        target: Arg<NsInventory>,
        #[opt(default = 1)] times: i64,
    ) -> i64 {
        answer(&this, &target, |recipe, target| {
            recipe.craft_on_grid(
                &inventory.core()?,
                to_id(parent_id),
                target,
                to_units(times),
            )
        })
    }
}

#[godot_api(secondary)]
impl NsCatalog {
    /// The recipe that lies on the first grid of the item `parent_id`, or of the inventory itself for
    /// 0; or null. A pattern may lie at any offset or mirrored, and a recipe without one in any order.
    #[func]
    fn match_recipe(
        inventory: Arg<NsInventory>,
        #[opt(default = 0)] parent_id: i64,
    ) -> Option<Gd<NsRecipe>> {
        let (inventory, cache) = (grid_of(&inventory)?, RecipeCache::current());
        cache.resource(cache.book.match_grid(&inventory, to_id(parent_id))?)
    }

    /// The recipes of this `station` whose ingredients the `sources` have, in the order of their
    /// ids. Room for the results is not counted.
    #[func]
    fn get_craftable(
        sources: InventoryArray,
        #[opt(default = &StringName::default())] station: StringName,
    ) -> Array<Gd<NsRecipe>> {
        let Ok(sources) = cores_of(&sources) else {
            return Array::new();
        };
        let (cache, station) = (RecipeCache::current(), to_name(&station));
        let is_wanted = |recipe: &Recipe| recipe.station == station;
        cache.list(cache.book.craftable(&Pantry::of(&sources), is_wanted))
    }
}

/// `Invalid` if one of them is null.
fn cores_of(sources: &InventoryArray) -> Result<Vec<Inventory>, Refusal> {
    let sources = sources.entries().into_iter();
    sources.map(|source| Arg(source).core()).collect()
}

/// Nothing can be made of what a freed node last held.
fn grid_of(inventory: &Arg<NsInventory>) -> Option<Inventory> {
    inventory.core().ok().filter(|it| !it.is_closed())
}

fn answer(
    recipe: &Gd<NsRecipe>,
    target: &Arg<NsInventory>,
    call: impl FnOnce(&Recipe, &Inventory) -> Result<(), Refusal>,
) -> i64 {
    match NsRecipe::checked(recipe).zip(target.core().ok()) {
        Some((recipe, target)) => target.code(call(&recipe, &target)),
        None => Outcome::from(Err::<(), _>(Refusal::Invalid)).0,
    }
}
