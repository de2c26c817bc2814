//! `NsCraftingStation`.

use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use ns_backpack_core::{Order, Recipe, Refusal, Station};

use super::crafting_requests::to_recipe;
use super::service::NodeService;
use super::service_node::service_node;
use super::station_setup::StationSetup;
use super::to_inventories;
use crate::convert::{Arg, ExportedArray, IntoGd, NodeRef, from_count, to_units};
use crate::inventory::{InventoryArray, NodeHost, NsInventory};
use crate::items::{NsRecipe, catalog};
use crate::report::Report;
use crate::threads::{self, ThreadBound};

service_node! {
    /// Makes a backpack a furnace, a workbench or anything else that crafts over time.
    ///
    /// Its input, fuel and output are grids of that one backpack, so give it `extra_grids`. It runs
    /// on `NsClock`, waits while the output is full, and catches up when its save is loaded.
    /// Ingredients stay in the input until the results appear.
    NsCraftingStation(StationSetup) {
        /// It makes the recipes whose `station` is this.
        #[export]
        kind: StringName => setup, get_kind, set_kind,
        /// If true, it makes whatever its input has the ingredients of. If false, it works off orders.
        #[export]
        automatic: bool => setup, get_automatic, set_automatic,
        /// The backpack's grid that has the ingredients. 0 is its numbered slots.
        #[export(range = (0.0, 8.0, 1.0, or_greater))]
        input_grid: i64 => setup, get_input_grid, set_input_grid,
        /// The grid that has the fuel. With -1 it needs none.
        #[export(range = (-1.0, 8.0, 1.0, or_greater))]
        fuel_grid: i64 => setup, get_fuel_grid, set_fuel_grid,
        /// The grid that gets the results. Nothing else can be put there.
        #[export(range = (0.0, 8.0, 1.0, or_greater))]
        output_grid: i64 => setup, get_output_grid, set_output_grid,
        /// What it burns, in order of preference. Each uses up its ingredients, gives its `duration`
        /// in seconds of work, and leaves its results in the output.
        #[export]
        fuels: ExportedArray<Option<Gd<NsRecipe>>> => setup_to_lend, get_fuels, set_fuels,
    }
    fields {}
    members {
        /// Its items, its orders or its work changed, on any peer that sees them. Progress and fuel
        /// move on without it.
        #[signal]
        fn changed();
        /// On the server, it has made `recipe` once. When it catches up, many come in one frame.
        #[signal]
        fn crafted(recipe: Gd<NsRecipe>);

        /// The station whose inventory this is, or null.
        #[func]
        fn of(inventory: Arg<NsInventory>) -> Option<Gd<NsCraftingStation>> {
            Self::node_of(&inventory)
        }
    }
}

#[godot_api(secondary)]
impl NsCraftingStation {
    /// The catalogue's recipes whose `station` is its `kind`.
    #[func(gd_self)]
    fn get_recipes(this: Gd<Self>) -> Array<Gd<NsRecipe>> {
        let Some(kind) = Self::service(&this).map(|it| it.setup().kind.to_string()) else {
            return Array::new();
        };
        let cache = catalog::RecipeCache::current();
        let is_for_it = |recipe: &Recipe| !kind.is_empty() && *recipe.station == *kind;
        let recipes = cache.book.recipes().iter().enumerate();
        cache.list(recipes.filter_map(|(number, recipe)| is_for_it(recipe).then_some(number)))
    }

    /// The orders that are not done, the present one first. Each has the keys `id`, `recipe` and
    /// `times`, which is how many are still to be made.
    #[func(gd_self)]
    fn get_orders(this: Gd<Self>) -> Array<VarDictionary> {
        let orders = Self::core(&this).map(|it| it.orders()).unwrap_or_default();
        orders.iter().map(describe).collect()
    }

    /// The recipe that it has begun, or null.
    #[func(gd_self)]
    fn get_recipe(this: Gd<Self>) -> Option<Gd<NsRecipe>> {
        catalog::recipe_by_id(&Self::core(&this).ok()?.present_recipe()?)
    }

    /// Whether time brings it closer to a result. It does not while it lacks fuel or room.
    #[func(gd_self)]
    fn is_working(this: Gd<Self>) -> bool {
        Self::core(&this).is_ok_and(|it| it.is_working())
    }

    /// How far the present recipe is, from 0 to 1. A client works it out from the clock, so it may
    /// be read in every frame.
    #[func(gd_self)]
    fn get_progress(this: Gd<Self>) -> f64 {
        Self::core(&this).map_or(0.0, |it| it.progress())
    }

    /// The seconds of work that the burning fuel still gives. Fuel burns only while it works.
    #[func(gd_self)]
    fn get_fuel_left(this: Gd<Self>) -> f64 {
        Self::core(&this).map_or(0.0, |it| it.fuel().0)
    }

    /// The share of the burning fuel that is left, from 1 to 0.
    #[func(gd_self)]
    fn get_fuel_share(this: Gd<Self>) -> f64 {
        match Self::core(&this).map(|it| it.fuel()) {
            Ok((left, full)) if full > 0.0 => left / full,
            _ => 0.0,
        }
    }

    /// On the server, queues `recipe`, and moves what the input lacks for it there from `sources`.
    /// Returns `OK` or a refusal. Players use `NsBackpackAgent.request_order()`.
    #[func(gd_self)]
    fn order(
        this: Gd<Self>,
        recipe: Arg<NsRecipe>,
        #[opt(default = 1)] times: i64,
        #[opt(default = ExportedArray::default())] sources: InventoryArray,
    ) -> i64 {
        Self::change(&this, |station| {
            station.order(
                &to_recipe(&recipe)?,
                to_units(times),
                &to_inventories(&sources)?,
            )
        })
    }

    /// On the server, takes an order off the queue, and moves its unspent ingredients to `refund_to`.
    /// What finds no room there stays in the input. Returns `OK` or a refusal.
    #[func(gd_self)]
    fn cancel(
        this: Gd<Self>,
        order_id: i64,
        #[opt(default = Arg(None))] refund_to: Arg<NsInventory>,
    ) -> i64 {
        Self::change(&this, |station| {
            station.cancel(order_id as u64, &Vec::from_iter(refund_to.core()))
        })
    }
}

impl NsCraftingStation {
    pub(super) fn core(this: &Gd<Self>) -> Result<Station, Refusal> {
        let inventory = Self::service(this).and_then(|it| it.inventory());
        let station = inventory.and_then(|it| NodeHost::run_postponed(it).station());
        station.ok_or(Refusal::NotFound)
    }

    fn change<T>(this: &Gd<Self>, change: impl FnOnce(&Station) -> Result<T, Refusal>) -> i64 {
        Self::core(this).map_or_else(Refusal::code, |it| it.inventory().code(change(&it)))
    }
}

fn describe(order: &Order) -> VarDictionary {
    let mut entry = VarDictionary::new();
    entry.set("id", order.id as i64);
    entry.set("recipe", &catalog::recipe_by_id(&order.recipe).to_variant());
    entry.set("times", from_count(order.times));
    entry
}
