//! Start items.

use godot::prelude::*;
use ns_backpack_core::{Inventory, Refusal, transaction};

use crate::convert::{Arg, ExportedArray, from_lines, to_units};
use crate::inventory::NodeHost;
use crate::items::catalog::{self, NsCatalog};
use crate::items::{ItemDefinition, NsStartItem, compiled};
use crate::report::Report;

pub type StartItems = ExportedArray<Option<Gd<NsStartItem>>>;

/// Each entry's item and quantity, or `None` if it is blank.
fn entries(start_items: &StartItems) -> Vec<Option<(Gd<ItemDefinition>, i64)>> {
    let read = |entry: Option<Gd<NsStartItem>>| {
        let entry = entry.as_ref()?.bind();
        Some((entry.item.clone()?, entry.quantity))
    };
    start_items.entries().into_iter().map(read).collect()
}

pub fn note_in_catalog(start_items: &StartItems) {
    for (item, _) in entries(start_items).into_iter().flatten() {
        catalog::note_start_item(&item);
    }
}

/// Adds the start items as one change, and says which did not fit.
fn fill(inventory: &Inventory, start_items: &StartItems) -> Vec<String> {
    let add = |(item, quantity): (Gd<ItemDefinition>, i64)| {
        let units = to_units(quantity);
        let (placed, reason) = match inventory.stock(&compiled(&item)?, units) {
            Ok(placed) => (placed, String::new()),
            Err(refusal) => (0, format!(" {refusal}")),
        };
        let name = item.bind().describe();
        let missing = units - placed;
        (missing > 0).then(|| format!("{missing} of the start item {name} did not fit.{reason}"))
    };
    let add_all = || {
        entries(start_items)
            .into_iter()
            .flatten()
            .filter_map(add)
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
            Some((_, ..1)) => Some(format!("Start item {index} has a quantity under 1.")),
            Some((item, _)) => catalog_problem(&item),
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
