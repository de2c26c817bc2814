//! A station's exports, and what the core asks of its node.

use std::sync::Arc;

use godot::prelude::*;
use ns_backpack_core::{
    Inventory, Recipe, RecipeBook, Refusal, Station, StationHost, StationSettings,
};

use super::service::{NodeService, ServiceLink, ServiceSetup, end_service};
use crate::convert::{ExportedArray, to_name};
use crate::items::{NsRecipe, catalog};

#[derive(Clone)]
pub struct StationSetup {
    pub kind: StringName,
    pub automatic: bool,
    pub input_grid: i64,
    pub fuel_grid: i64,
    pub output_grid: i64,
    pub fuels: ExportedArray<Option<Gd<NsRecipe>>>,
}

impl Default for StationSetup {
    fn default() -> Self {
        Self {
            kind: StringName::default(),
            automatic: false,
            input_grid: 0,
            fuel_grid: -1,
            output_grid: 1,
            fuels: ExportedArray::default(),
        }
    }
}

impl StationSetup {
    /// The settings with the fuels that can be used, and what is wrong with the others.
    fn settings(&self) -> (StationSettings, Vec<String>) {
        // No backpack has that many grids.
        let to_grid = |grid: i64| grid.try_into().unwrap_or(u16::MAX);
        let (mut fuels, mut problems) = (Vec::new(), Vec::new());
        for (index, fuel) in self.fuels.entries().iter().enumerate() {
            match fuel.as_ref().map(NsRecipe::to_core) {
                Some(Ok(fuel)) => fuels.push(fuel),
                Some(Err(error)) => problems.push(format!("Fuel {index} cannot be used: {error}.")),
                None => problems.push(format!("Fuel {index} is empty.")),
            }
        }
        let settings = StationSettings {
            kind: to_name(&self.kind),
            input_grid: to_grid(self.input_grid),
            fuel_grid: (self.fuel_grid >= 0).then(|| to_grid(self.fuel_grid)),
            output_grid: to_grid(self.output_grid),
            is_automatic: self.automatic,
            fuels,
        };
        (settings, problems)
    }
}

impl ServiceSetup for StationSetup {
    fn is_blank(&self) -> bool {
        self.kind.is_empty()
    }

    fn hash_arrays(&self) -> u64 {
        self.fuels.0.hash_u32().into()
    }

    fn watch(&self) -> Vec<InstanceId> {
        let fuels = self.fuels.values().inspect(NsRecipe::note_in_catalog);
        fuels.flat_map(|fuel| NsRecipe::watch(&fuel)).collect()
    }

    fn problems(&self, inventory: &Inventory) -> Vec<String> {
        let (settings, mut problems) = self.settings();
        let of_core = settings.problems(&inventory.tree()).into_iter();
        problems.extend(of_core.map(|problem| format!("It cannot work: {problem}.")));
        problems
    }

    fn apply(&self, _: &NodeService<Self>, inventory: &Inventory) -> bool {
        let (settings, _) = self.settings();
        // A vendor that has gone leaves its shop shut.
        inventory.vendor().inspect(|it| it.close());
        match inventory.station() {
            Some(station) if *station.settings() == settings => return false,
            Some(station) => station.configure(settings),
            None => drop(Station::new(
                inventory,
                settings,
                ServiceLink::to(inventory),
            )),
        }
        true
    }

    /// A backpack outside the tree is most likely being freed with its level, and its last save
    /// must still tell when the station was filled. If it lives on, its next wake ends the station.
    fn abandon(inventory: &Inventory, is_in_tree: bool) {
        if is_in_tree {
            end_service(inventory);
        }
    }

    fn check_open(_: &NodeService<Self>) -> Result<(), Refusal> {
        Ok(())
    }
}

impl StationHost for ServiceLink {
    fn recipes(&self) -> Arc<RecipeBook> {
        match self.service::<StationSetup>() {
            Some(service) => service.refresh(),
            None => self.inventory().iter().for_each(end_abandoned_station),
        }
        catalog::recipe_book()
    }

    fn crafted(&self, recipe: &Recipe) {
        if let Some(service) = self.service::<StationSetup>() {
            let recipe = catalog::recipe_by_id(&recipe.id);
            service.script.emit("crafted", &[recipe.to_variant()]);
        }
    }
}

/// The caller goes on with this station, which makes nothing once it has no kind.
fn end_abandoned_station(inventory: &Inventory) {
    if let Some(station) = inventory.station() {
        station.configure(StationSettings::default());
        end_service(inventory);
    }
}
