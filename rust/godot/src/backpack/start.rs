//! What a new backpack holds: its start items, and then its loot.

use godot::prelude::*;
use ns_backpack_core::{Inventory, Refusal, transaction};

use super::start_loot::StartLoot;
use crate::convert::{Arg, ExportedArray, from_lines, to_seed, to_units};
use crate::inventory::NodeHost;
use crate::items::catalog::{self, NsCatalog};
use crate::items::{ItemDefinition, NsItemPreset, NsLootTable, NsStartItem, compiled};
use crate::report::Report;

/// A caveat and no mistake, so a review of the project leaves it out.
pub const OUTSIDE_CATALOG: &str = "is outside the catalogue (ns_backpack/item_folders), so saves \
                                   and other peers know it only once this scene is loaded.";

pub type StartItems = ExportedArray<Option<Gd<NsStartItem>>>;

#[derive(Clone, Default)]
pub struct StartContents {
    pub items: StartItems,
    pub loot: StartLoot,
}

impl StartContents {
    pub fn note_in_catalog(&self) {
        for entry in entries(&self.items).into_iter().flatten() {
            catalog::note_item(&entry.item);
            entry.preset.iter().for_each(catalog::note_preset);
        }
        self.loot
            .table
            .iter()
            .for_each(NsLootTable::note_in_catalog);
    }

    /// Fills a backpack that has become ready. Start items are left out if the game has said what is
    /// in it, and loot only if a save has.
    pub fn start(&self, inventory: &Inventory) {
        self.note_in_catalog();
        let wants_loot = NodeHost::wants_loot(inventory);
        self.add_to(
            inventory,
            NodeHost::claim_start_items(inventory),
            wants_loot,
        );
    }

    /// Fills a backpack that a new game has emptied.
    pub fn restock(&self, inventory: &Inventory) {
        // One that has not started yet may fill itself.
        let inventory = NodeHost::run_postponed(inventory.clone());
        let is_empty = inventory.tree().is_empty();
        self.add_to(&inventory, is_empty, is_empty);
    }

    pub fn setup_problems(&self, inventory: &Inventory) -> PackedStringArray {
        let of_items = setup_problems(inventory, &self.items);
        from_lines(of_items.into_iter().chain(self.loot.problems()))
    }

    /// As one change, so that no listener finds it half filled.
    fn add_to(&self, inventory: &Inventory, with_items: bool, with_loot: bool) {
        if !with_items && !with_loot {
            return;
        }
        let problems = in_one_change(|| {
            let of_items = with_items.then(|| fill(inventory, &self.items));
            let of_loot = with_loot.then(|| self.loot.add_to(inventory));
            of_items.into_iter().chain(of_loot).flatten().collect()
        });
        problems.iter().for_each(|it| inventory.warning(it));
    }
}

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

/// Says which did not fit.
fn fill(inventory: &Inventory, start_items: &StartItems) -> Vec<String> {
    let entries = entries(start_items).into_iter().flatten();
    entries.filter_map(|it| it.add_to(inventory)).collect()
}

fn in_one_change(fill: impl FnOnce() -> Vec<String>) -> Vec<String> {
    transaction(|| Ok::<_, Refusal>(fill())).unwrap_or_else(|busy| vec![busy.to_string()])
}

/// A detached inventory of the same layout with the start items in it, and what did not fit.
pub fn preview(inventory: &Inventory, start_items: &StartItems) -> (Inventory, Vec<String>) {
    let copy = Inventory::new(inventory.tree().layout().clone());
    let problems = in_one_change(|| fill(&copy, start_items));
    copy.close();
    (copy, problems)
}

fn setup_problems(inventory: &Inventory, start_items: &StartItems) -> Vec<String> {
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
    problems
}

fn catalog_problem(item: &Gd<ItemDefinition>) -> Option<String> {
    let name = item.bind().describe();
    if item.bind().get_resolved_id().is_empty() {
        return Some(format!(
            "{name} has no id, so it cannot be replicated or saved."
        ));
    }
    (!NsCatalog::has(Arg(Some(item.clone())))).then(|| format!("{name} {OUTSIDE_CATALOG}"))
}
