//! An agent's requests to craft, by hand, on a grid and at a station.

use godot::prelude::*;
use ns_backpack_core::{AgentHost, Distance, Inventory, Recipe, Refusal, Request, limits, request};

use super::station::NsCraftingStation;
use super::to_inventories;
use crate::agent::{NodeAgent, NsBackpackAgent, RequestResult, check_authority};
use crate::convert::{Arg, ExportedArray, from_count, to_id, to_units};
use crate::inventory::{InventoryArray, NsInventory, core_of_backpack};
use crate::items::{NsRecipe, catalog};
use crate::threads;

#[godot_api(secondary)]
impl NsBackpackAgent {
    /// Asks to make a recipe of the catalogue at once, from its own inventories and then from
    /// `chests`, each of which it must be able to open. A recipe that has a `station` must take no
    /// time, and the agent must have such a station open or own one.
    #[func(gd_self)]
    fn request_craft(
        this: Gd<Self>,
        recipe: Arg<NsRecipe>,
        #[opt(default = 1)] times: i64,
        #[opt(default = ExportedArray::default())] chests: InventoryArray,
    ) -> i64 {
        Self::submit(&this, || craft_request(&recipe, times, &chests))
    }

    /// What `request_craft()` would be answered with, as far as this peer knows.
    #[func(gd_self)]
    fn check_craft(
        this: Gd<Self>,
        recipe: Arg<NsRecipe>,
        #[opt(default = 1)] times: i64,
        #[opt(default = ExportedArray::default())] chests: InventoryArray,
    ) -> i64 {
        Self::predict(&this, || craft_request(&recipe, times, &chests))
    }

    /// Asks to make the recipe that this peer sees on a grid, as `NsCatalog.match_recipe()` finds
    /// it. The results go to its own inventories.
    #[func(gd_self)]
    fn request_craft_on_grid(
        this: Gd<Self>,
        inventory: Arg<NsInventory>,
        #[opt(default = 0)] parent_id: i64,
        #[opt(default = 1)] times: i64,
    ) -> i64 {
        Self::submit(&this, || grid_request(&inventory, parent_id, times))
    }

    /// What `request_craft_on_grid()` would be answered with, as far as this peer knows.
    #[func(gd_self)]
    fn check_craft_on_grid(
        this: Gd<Self>,
        inventory: Arg<NsInventory>,
        #[opt(default = 0)] parent_id: i64,
        #[opt(default = 1)] times: i64,
    ) -> i64 {
        Self::predict(&this, || grid_request(&inventory, parent_id, times))
    }

    /// Asks to queue a recipe at a station that it has open or owns. The ingredients move into the
    /// station at once, from its own inventories and then from `chests`.
    #[func(gd_self)]
    fn request_order(
        this: Gd<Self>,
        station: Arg<NsCraftingStation>,
        recipe: Arg<NsRecipe>,
        #[opt(default = 1)] times: i64,
        #[opt(default = ExportedArray::default())] chests: InventoryArray,
    ) -> i64 {
        Self::submit(&this, || order_request(&station, &recipe, times, &chests))
    }

    /// What `request_order()` would be answered with, as far as this peer knows.
    #[func(gd_self)]
    fn check_order(
        this: Gd<Self>,
        station: Arg<NsCraftingStation>,
        recipe: Arg<NsRecipe>,
        #[opt(default = 1)] times: i64,
        #[opt(default = ExportedArray::default())] chests: InventoryArray,
    ) -> i64 {
        Self::predict(&this, || order_request(&station, &recipe, times, &chests))
    }

    /// Asks to cancel one of `NsCraftingStation.get_orders()`, and to get its unspent ingredients.
    /// What does not fit stays in the station.
    #[func(gd_self)]
    fn request_cancel_order(this: Gd<Self>, station: Arg<NsCraftingStation>, order_id: i64) -> i64 {
        Self::submit(&this, || {
            let (station, order) = (inventory_of(&station)?, order_id as u64);
            Ok(Request::from(request::CancelOrder { station, order }))
        })
    }

    /// The catalogue's recipes whose ingredients it has, with those in `chests`, and that
    /// `_can_craft()` allows. They are those for this kind of `station`, or else those made by hand.
    #[func(gd_self)]
    fn get_craftable(
        this: Gd<Self>,
        #[opt(default = ExportedArray::default())] chests: InventoryArray,
        #[opt(default = "")] station: StringName,
    ) -> Array<Gd<NsRecipe>> {
        let (agent, chests) = (Self::core(&this), to_chests(&chests));
        let cache = catalog::RecipeCache::current();
        let find = || agent.craftable(&station.to_string(), &chests.unwrap_or_default());
        cache.list(agent.as_predicted(find))
    }

    /// How many times it has the ingredients of `recipe`, with those in `chests`.
    #[func(gd_self)]
    fn count_craftable(
        this: Gd<Self>,
        recipe: Arg<NsRecipe>,
        #[opt(default = ExportedArray::default())] chests: InventoryArray,
    ) -> i64 {
        let (agent, chests) = (Self::core(&this), to_chests(&chests));
        let count = |recipe| agent.count_possible(&recipe, &chests.unwrap_or_default());
        let recipe = to_recipe(&recipe);
        from_count(agent.as_predicted(|| recipe.map_or(0, count)))
    }

    /// The backpacks in the 2D or 3D world that it could open now, and so may craft from: the
    /// nearest 64, nearest first. Stations are among them, and vendors are not. It looks at every
    /// backpack in the game, so call it when a menu opens and not in every frame.
    #[func(gd_self)]
    fn get_nearby_chests(this: Gd<Self>) -> Array<Gd<NsInventory>> {
        let agent = Self::core(&this);
        let hub = threads::require_main("NsBackpackAgent.get_nearby_chests()")
            .then(|| NodeAgent::hub_of(&agent));
        let Some((hub, host)) = hub.flatten().zip(NodeAgent::of(&agent)) else {
            return Array::new();
        };
        let nodes = Vec::from_iter(hub.backpacks.borrow().iter().copied());
        let measure = |node| {
            let chest = core_of_backpack(&Gd::try_from_instance_id(node).ok()?)?;
            let distance = match host.distance_to(&chest) {
                Distance::Pixels(far) | Distance::Meters(far) => far,
                Distance::Irrelevant | Distance::Gone => return None,
            };
            // A request cannot name to the server what only this client has.
            let is_known = chest.is_replicated() || check_authority(&agent).is_ok();
            (is_known && agent.check_chest(&chest).is_ok()).then_some((distance, chest))
        };
        let mut chests: Vec<_> = nodes.into_iter().filter_map(measure).collect();
        chests.sort_by(|(first, _), (second, _)| first.total_cmp(second));
        let nearest = chests.iter().take(limits::CRAFTING_CHESTS);
        nearest.map(|(_, it)| NsInventory::wrapper_of(it)).collect()
    }
}

pub(super) fn to_recipe(recipe: &Arg<NsRecipe>) -> Result<Recipe, Refusal> {
    let recipe = recipe.0.as_ref().ok_or(Refusal::Invalid)?;
    NsRecipe::checked(recipe).ok_or(Refusal::Invalid)
}

fn to_chests(chests: &InventoryArray) -> Result<Vec<Inventory>, Refusal> {
    let (count, most) = (chests.0.len(), limits::CRAFTING_CHESTS);
    if count > most {
        godot_error!("An agent crafts from {most} chests at most, and was given {count}.");
        return Err(Refusal::Invalid);
    }
    to_inventories(chests)
}

fn inventory_of(station: &Arg<NsCraftingStation>) -> Result<Inventory, Refusal> {
    let station = NsCraftingStation::core(station.0.as_ref().ok_or(Refusal::Invalid)?)?;
    Ok(station.inventory().clone())
}

fn craft_request(recipe: &Arg<NsRecipe>, times: i64, chests: &InventoryArray) -> RequestResult {
    Ok(Request::from(request::Craft {
        recipe: to_recipe(recipe)?.id.clone(),
        times: to_units(times),
        chests: to_chests(chests)?,
    }))
}

fn grid_request(inventory: &Arg<NsInventory>, parent_id: i64, times: i64) -> RequestResult {
    let (source, parent, book) = (inventory.core()?, to_id(parent_id), catalog::recipe_book());
    let number = book.match_grid(&source, parent);
    Ok(Request::from(request::CraftOnGrid {
        recipe: book.recipes()[number.ok_or(Refusal::MissingItems)?]
            .id
            .clone(),
        source,
        parent,
        times: to_units(times),
    }))
}

fn order_request(
    station: &Arg<NsCraftingStation>,
    recipe: &Arg<NsRecipe>,
    times: i64,
    chests: &InventoryArray,
) -> RequestResult {
    Ok(Request::from(request::PlaceOrder {
        station: inventory_of(station)?,
        recipe: to_recipe(recipe)?.id.clone(),
        times: to_units(times),
        chests: to_chests(chests)?,
    }))
}
