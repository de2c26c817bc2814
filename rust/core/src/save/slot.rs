//! A save slot: many inventories in one file, which is replaced in one step.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::format::{FORMAT_VERSION, SlotFile};
use super::{SaveError, Saver, Store, text};
use crate::commit::{is_changing, transaction};
use crate::item::Catalog;
use crate::limits;
use crate::refusal::{Refusal, require};

const FILE: &str = "slot.ron";
const MOST_BYTES: usize = 16 * limits::SAVE_BYTES;

/// The inventories of many savers at one moment, in a folder of their own.
pub struct SaveSlot(Store);

impl SaveSlot {
    /// Touches nothing yet.
    pub fn new(store: Store) -> Self {
        Self(store)
    }

    /// Whether it has a file, even one that cannot be read.
    pub fn exists(&self) -> bool {
        !matches!(self.0.storage().read(FILE, 0), Ok(None))
    }

    /// Removes its file, even one that cannot be read.
    pub fn erase(&self) -> Result<(), SaveError> {
        match self.exists() {
            true => self.write(None),
            false => Ok(()),
        }
    }

    /// Replaces it with the inventories of those `savers` that have loaded and live. There
    /// must be one, so that a call from a menu that has no level does not wipe it.
    pub fn save(&self, savers: &[Saver]) -> Result<(), SaveError> {
        require(!is_changing(), Refusal::Busy)?;
        // What cannot be read may be a newer release's, and is not overwritten.
        self.read()?;
        let mut text = format!("(\nversion: {FORMAT_VERSION},\ninventories: {{\n");
        let keyed = savers.iter().filter_map(|it| Some((it.0.slot_key()?, it)));
        let keyed: BTreeMap<_, _> = keyed.collect();
        if keyed.is_empty() {
            return Err(SaveError::NothingToSave);
        }
        for (key, saver) in keyed {
            crate::item::text::write(&mut text, &key)?;
            let _ = writeln!(text, ": {},", saver.0.contents().serialize()?.trim_end());
        }
        text.push_str("},\n)\n");
        if text.len() > MOST_BYTES {
            return Err(SaveError::TooLarge(MOST_BYTES));
        }
        self.write(Some(&text))
    }

    /// Restores every one of `savers` that has a save in it, all in one change.
    pub fn load(&self, savers: &[Saver], catalog: &dyn Catalog) -> Result<(), SaveError> {
        let no_slot = || SaveError::NoSlot(self.0.storage().describe(""));
        let mut slot = self.read()?.ok_or_else(no_slot)?;
        let reports = transaction(|| {
            let mut reports = Vec::new();
            for Saver(saver) in savers.iter().filter(|it| it.0.can_take_slot()) {
                if let Some(save) = slot.inventories.remove(&saver.key()) {
                    let report = saver.contents().restore(save, catalog)?;
                    reports.push((saver, report));
                }
            }
            // Before any listener runs, so that what it changes is saved.
            for (saver, report) in &reports {
                saver.took_slot(*report);
            }
            Ok::<_, SaveError>(reports)
        })?;
        reports.iter().for_each(|(saver, _)| saver.deliver());
        Ok(())
    }

    fn read(&self) -> Result<Option<SlotFile>, SaveError> {
        let text = self.0.read_file(FILE, MOST_BYTES)?;
        text.map(|text| text::read(&text, MOST_BYTES)).transpose()
    }

    fn write(&self, text: Option<&str>) -> Result<(), SaveError> {
        self.0.commit_files(&[(FILE.to_owned(), text)])
    }
}
