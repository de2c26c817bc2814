//! Start items.

use godot::prelude::*;
use ns_backpack_core::{Inventory, Refusal, transaction};

use crate::convert::{Arg, ExportedArray, from_lines, to_seed, to_units};
use crate::inventory::NodeHost;
use crate::items::catalog::{self, NsCatalog};
use crate::items::{ItemDefinition, NsItemPreset, NsStartItem, compiled};
use crate::report::Report;

pub type StartItems = ExportedArray<Option<Gd<NsStartItem>>>;

/// What one start item makes.
struct StartEntry {
    item: Gd<ItemDefinition>,
    quantity: i64,
    preset: Option<Gd<NsItemPreset>>,
}

impl StartEntry {
    /// `None` if it is blank.
    fn of(start_item: Option<Gd<NsStartItem>>) -> Option<Self> {
        let start_item = start_item.as_ref()?.bind();
        let preset = start_item.preset.clone();
        let (item, quantity) = match preset.as_ref().map(Gd::bind) {
            Some(preset) => (preset.definition.clone()?, preset.quantity),
            None => (start_item.item.clone()?, start_item.quantity),
        };
        Some(Self {
            item,
            quantity,
            preset,
        })
    }

    /// Says what went wrong, if anything did.
    fn add_to(self, inventory: &Inventory) -> Option<String> {
        let name = || self.item.bind().describe();
        if let Some(preset) = &self.preset {
            let problem = match NsItemPreset::to_core(preset) {
                // A preview must not use up the game's random numbers, or change as it is redrawn.
                Ok(preset) => {
                    let seed = NodeHost::of(inventory).map_or(0, |_| to_seed(-1));
                    inventory.stock_preset(&preset, seed).err()?.to_string()
                }
                Err(error) => format!("It cannot be used: {error}."),
            };
            return Some(format!(
                "The start preset of {} was not made. {problem}",
                name()
            ));
        }
        let units = to_units(self.quantity);
        let (placed, reason) = match inventory.stock(&compiled(&self.item)?, units) {
            Ok(placed) => (placed, String::new()),
            Err(refusal) => (0, format!(" {refusal}")),
        };
        let missing = units - placed;
        (missing > 0).then(|| {
            format!(
                "{missing} of the start item {} did not fit.{reason}",
                name()
            )
        })
    }
}

fn entries(start_items: &StartItems) -> Vec<Option<StartEntry>> {
    start_items
        .entries()
        .into_iter()
        .map(StartEntry::of)
        .collect()
}

pub fn note_in_catalog(start_items: &StartItems) {
    for entry in entries(start_items).into_iter().flatten() {
        catalog::note_start_item(&entry.item);
        entry.preset.iter().for_each(catalog::note_preset);
    }
}

/// Adds the start items as one change, and says which did not fit.
fn fill(inventory: &Inventory, start_items: &StartItems) -> Vec<String> {
    let add_all = || {
        entries(start_items)
            .into_iter()
            .flatten()
            .filter_map(|entry| entry.add_to(inventory))
            .collect()
    };
    transaction(|| Ok::<_, Refusal>(add_all())).unwrap_or_else(|busy| vec![busy.to_string()])
}

/// Fills a backpack that has become ready, unless the game has said what is in it.
pub fn add_start_items(inventory: &Inventory, start_items: &StartItems) {
    note_in_catalog(start_items);
    if NodeHost::claim_start_items(inventory) {
        for problem in fill(inventory, start_items) {
            inventory.warning(problem);
        }
    }
}

/// Fills a backpack that a new game has emptied.
pub fn restock(inventory: &Inventory, start_items: &StartItems) {
    // One that has not started yet may fill itself.
    let inventory = NodeHost::run_postponed(inventory.clone());
    if inventory.tree().is_empty() {
        for problem in fill(&inventory, start_items) {
            inventory.warning(problem);
        }
    }
}

/// A detached inventory of the same layout with the start items in it, and what did not fit.
pub fn preview(inventory: &Inventory, start_items: &StartItems) -> (Inventory, Vec<String>) {
    let copy = Inventory::new(inventory.tree().layout().clone());
    let problems = fill(&copy, start_items);
    copy.close();
    (copy, problems)
}

pub fn setup_problems(inventory: &Inventory, start_items: &StartItems) -> PackedStringArray {
    let mut problems = Vec::new();
    let slots = inventory.tree().layout().slots;
    let unusable = slots.count() - slots.size().cells();
    if unusable > 0 {
        problems.push(format!(
            "slot_count is not a whole number of rows, so the last {unusable} cannot be used."
        ));
    }
    for (index, entry) in entries(start_items).into_iter().enumerate() {
        problems.extend(match entry {
            None => Some(format!("Start item {index} is empty.")),
            Some(StartEntry { quantity: ..1, .. }) => {
                Some(format!("Start item {index} has a quantity under 1."))
            }
            Some(entry) => catalog_problem(&entry.item),
        });
    }
    problems.extend(preview(inventory, start_items).1);
    from_lines(problems)
}

fn catalog_problem(item: &Gd<ItemDefinition>) -> Option<String> {
    let name = item.bind().describe();
    if item.bind().get_resolved_id().is_empty() {
        return Some(format!(
            "{name} has no id, so it cannot be replicated or saved."
        ));
    }
    (!NsCatalog::has(Arg(Some(item.clone())))).then(|| {
        format!(
            "{name} is outside the catalogue (ns_backpack/item_folders), so saves and other peers \
             know it only once this scene is loaded."
        )
    })
}
