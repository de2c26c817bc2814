//! A save slot: many inventories in one file, which is replaced in one step.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Deserialize;

use super::format::{FORMAT_VERSION, SaveFile, Version};
use super::{Keeper, SaveError, Store, text};
use crate::commit::{is_changing, transaction};
use crate::refusal::require;
use crate::{Catalog, Refusal, limits};

const FILE: &str = "slot.ron";
const MOST_BYTES: usize = 16 * limits::SAVE_BYTES;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Slot")]
struct SlotFile {
    #[serde(rename = "version")]
    _version: Version,
    inventories: BTreeMap<String, SaveFile>,
}

fn read(store: &Store) -> Result<Option<SlotFile>, SaveError> {
    let text = store.read_file(FILE, MOST_BYTES)?;
    text.map(|text| text::read(&text, MOST_BYTES)).transpose()
}

/// Replaces the slot in `store` with the inventories of those `keepers` that have loaded and live.
pub fn save_slot(store: &Store, keepers: &[Keeper]) -> Result<(), SaveError> {
    require(!is_changing(), Refusal::Busy)?;
    // What cannot be read may be a newer release's, and is not overwritten.
    read(store)?;
    let mut text = format!("(\nversion: {FORMAT_VERSION},\ninventories: {{\n");
    let keyed = keepers.iter().filter_map(|it| Some((it.0.slot_key()?, it)));
    for (key, keeper) in keyed.collect::<BTreeMap<_, _>>() {
        let key = text::to_line(&key).map_err(|_| Refusal::Invalid)?;
        let save = keeper.inventory().serialize()?;
        let _ = writeln!(text, "{key}: {},", save.trim_end());
    }
    text.push_str("},\n)\n");
    if text.len() > MOST_BYTES {
        return Err(SaveError::TooLarge(MOST_BYTES));
    }
    store.commit_files(&[(FILE.to_owned(), Some(&text))])
}

/// Restores every one of `keepers` that has a save in the slot, all in one change.
pub fn load_slot(
    store: &Store,
    keepers: &[Keeper],
    catalog: &dyn Catalog,
) -> Result<(), SaveError> {
    let no_slot = || SaveError::NoSlot(store.storage().describe(""));
    let mut slot = read(store)?.ok_or_else(no_slot)?;
    let reports = transaction(|| {
        let mut reports = Vec::new();
        for Keeper(keeper) in keepers.iter().filter(|it| it.0.can_take_slot()) {
            if let Some(save) = slot.inventories.remove(&keeper.key()) {
                let report = keeper.inventory.restore(save, catalog)?;
                reports.push((keeper, report));
            }
        }
        // Before any listener runs, so that what it changes is saved.
        for (keeper, report) in &reports {
            keeper.took_slot(*report);
        }
        Ok::<_, SaveError>(reports)
    })?;
    reports.iter().for_each(|(keeper, _)| keeper.deliver());
    Ok(())
}
