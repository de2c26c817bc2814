//! A save slot: many saves in one file, which is replaced in one step.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::format::writer::{self, Unnamed};
use super::format::{FORMAT_VERSION, SaveFile, SlotFile, text};
use super::store::{Key, Storage, read_text, replace_file};
use super::{LoadReport, SaveError, Saver, Saves};
use crate::commit::{Moment, is_changing, transaction};
use crate::item;
use crate::limits;
use crate::refusal::{Refusal, require};

const FILE: &str = "slot.ron";
const MOST_BYTES: usize = 16 * limits::SAVE_BYTES;

/// The saves of many keys at one moment, in a folder of their own.
pub struct SaveSlot(Box<dyn Storage>);

impl SaveSlot {
    /// Touches nothing yet.
    pub fn new(storage: impl Storage + 'static) -> Self {
        Self(Box::new(storage))
    }

    /// Whether it has a file, even one that cannot be read.
    pub fn exists(&self) -> bool {
        !matches!(self.0.read(FILE, 0..1), Ok(None))
    }

    /// Removes its file, even one that cannot be read.
    pub fn erase(&self) -> Result<(), SaveError> {
        match self.exists() {
            true => replace_file(&*self.0, FILE, None),
            false => Ok(()),
        }
    }

    /// Replaces it with the inventories of those `savers` that have loaded and live. There must be
    /// one, so that a call from a menu that has no level does not wipe it. For a whole game, see
    /// [`Saves::save_slot`].
    pub fn save(&self, savers: &[Saver]) -> Result<(), SaveError> {
        require(!is_changing(), Refusal::Busy)?;
        match texts_of(savers)? {
            texts if texts.is_empty() => Err(SaveError::NothingToSave),
            texts => self.write(&texts),
        }
    }

    /// Restores every one of `savers` that has a save in it, all in one change. Gives the keys in
    /// it that none of them took.
    pub fn load(&self, savers: &[Saver]) -> Result<Vec<Key>, SaveError> {
        let mut saves = self.read_saves()?;
        // No clock goes back with it, so the time since must not count.
        let clocks = saves.values_mut().filter_map(|save| save.clock.as_mut());
        clocks.for_each(|moment| moment.timeline = Moment::new_game().timeline);
        let loaded = transaction(|| {
            let loaded = restore(savers, &mut saves, false)?;
            // Before any listener runs, so that what it changes is saved.
            loaded
                .iter()
                .for_each(|(saver, report)| saver.0.took_slot(*report));
            Ok::<_, SaveError>(loaded)
        })?;
        loaded.iter().for_each(|(saver, _)| saver.0.deliver());
        Ok(saves.into_keys().collect())
    }

    pub(super) fn read_saves(&self) -> Result<BTreeMap<Key, SaveFile>, SaveError> {
        let slot = self
            .read()?
            .ok_or_else(|| SaveError::NoSlot(self.0.describe("")))?;
        let mut saves: BTreeMap<_, _> = slot
            .inventories
            .into_iter()
            .map(|(name, save)| (Key::new(&name), save))
            .collect();
        saves.extend(slot.game.map(|save| (Key::of_game(), save)));
        for (id, save) in slot.unnamed {
            let key = Key::from_id(&id).filter(|key| !saves.contains_key(key));
            saves.insert(key.ok_or(SaveError::BadKeyId(id))?, save);
        }
        Ok(saves)
    }

    fn read(&self) -> Result<Option<SlotFile>, SaveError> {
        let text = read_text(&*self.0, FILE, MOST_BYTES)?;
        text.map(|text| text::read(&text, MOST_BYTES)).transpose()
    }

    pub(super) fn write(&self, texts: &BTreeMap<Key, String>) -> Result<(), SaveError> {
        // What cannot be read may be a newer release's, and is not overwritten.
        self.read()?;
        let is_old =
            |(key, text): (&Key, &String)| key.name().is_some() && writer::is_version_1(text);
        let version = if texts.iter().all(is_old) {
            1
        } else {
            FORMAT_VERSION
        };
        let mut slot = format!("(\nversion: {version},\n");
        if let Some(game) = texts.get(&Key::of_game()) {
            let _ = writeln!(slot, "game: {},", game.trim_end());
        }
        let named = texts
            .iter()
            .filter_map(|(key, text)| Some((key.name()?, text)));
        write_map(&mut slot, "inventories", named.collect())?;
        let unnamed = texts
            .iter()
            .filter(|(key, _)| key.name().is_none() && !key.is_games());
        let unnamed: BTreeMap<_, _> = unnamed.map(|(key, text)| (key.id(), text)).collect();
        if !unnamed.is_empty() {
            write_map(&mut slot, "unnamed", unnamed)?;
        }
        slot.push_str(")\n");
        if slot.len() > MOST_BYTES {
            return Err(SaveError::TooLarge(MOST_BYTES));
        }
        replace_file(&*self.0, FILE, Some(&slot))
    }
}

fn write_map(
    slot: &mut String,
    field: &str,
    texts: BTreeMap<&str, &String>,
) -> Result<(), Refusal> {
    let _ = writeln!(slot, "{field}: {{");
    for (name, text) in texts {
        item::text::write(slot, &name)?;
        let _ = writeln!(slot, ": {},", text.trim_end());
    }
    slot.push_str("},\n");
    Ok(())
}

/// The present text of each saver that takes part in a new slot.
pub(super) fn texts_of(savers: &[Saver]) -> Result<BTreeMap<Key, String>, SaveError> {
    let keyed = savers
        .iter()
        .filter_map(|Saver(it)| Some((it.slot_key()?, it)));
    let keyed: Vec<_> = keyed.collect();
    keyed
        .into_iter()
        .map(|(key, it)| Ok((key, it.contents.serialize(None, Unnamed::Refuse)?)))
        .collect()
}

/// As a part of the open change, gives each saver its save and takes that out of `saves`. With
/// `resets`, one that has none is new again.
pub(super) fn restore<'a>(
    savers: &'a [Saver],
    saves: &mut BTreeMap<Key, SaveFile>,
    resets: bool,
) -> Result<Vec<(&'a Saver, Option<LoadReport>)>, SaveError> {
    let mut loaded = Vec::new();
    for saver in savers {
        let Some(key) = saver.0.key_to_take_from_slot() else {
            continue;
        };
        match saves.remove(&key) {
            Some(save) if resets => loaded.push((saver, Some(saver.0.restore_as_new(save)?))),
            Some(save) => loaded.push((saver, Some(saver.0.restore(save)?))),
            None if resets && saver.0.is_reset_by_slot() => {
                loaded.push((saver, saver.0.reset().map(|()| None)?))
            }
            None => {}
        }
    }
    Ok(loaded)
}

impl Saves {
    /// Outside a game: the keys that were loaded earlier and are not now, which a slot leaves out.
    pub fn unloaded_keys(&self) -> Vec<Key> {
        self.unloaded.borrow().iter().cloned().collect()
    }
}
