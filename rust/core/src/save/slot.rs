//! A save slot: many inventories in one file, which is replaced in one step.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Deserialize;

use super::format::{self, FORMAT_VERSION, SaveFile, Version};
use super::{Keeper, KeeperEvent, SaveError, Store};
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
    text.map(|text| format::read(&text, MOST_BYTES)).transpose()
}

/// Replaces the slot in `store` with the inventories of those `keepers` that are saving.
pub fn save_slot(store: &Store, keepers: &[Keeper]) -> Result<(), SaveError> {
    require(!is_changing(), Refusal::Busy)?;
    // What cannot be read may be a newer release's, and is not overwritten.
    read(store)?;
    let mut text = format!("(\nversion: {FORMAT_VERSION},\ninventories: {{\n");
    for (key, keeper) in by_key(keepers) {
        let key = format::to_line(&key).map_err(|_| Refusal::Invalid)?;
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
        for (key, keeper) in by_key(keepers) {
            if let Some(save) = slot.inventories.remove(&key) {
                reports.push((keeper, keeper.inventory().restore(save, catalog)?));
            }
        }
        Ok::<_, SaveError>(reports)
    })?;
    for (keeper, report) in reports {
        keeper.0.tell(KeeperEvent::Loaded(Some(report)));
        keeper.0.deliver();
    }
    Ok(())
}

fn by_key(keepers: &[Keeper]) -> BTreeMap<String, &Keeper> {
    let keyed = keepers.iter();
    keyed
        .filter_map(|keeper| Some((keeper.0.slot_key()?, keeper)))
        .collect()
}
