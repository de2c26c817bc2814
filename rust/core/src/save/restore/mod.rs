//! Saving to text, and restoring from it.

mod contents;
mod definitions;
mod ground;
mod kept;
mod parents;
mod placer;
mod plain;

pub(super) use self::contents::Contents;
pub use self::ground::Ground;
use self::placer::Placer;
use super::SaveError;
use super::format::{SaveFile, text, writer};
use crate::commit::{self, Host, Inventory, Moment, transaction};
use crate::item::{Catalog, Data, Item, ItemId};
use crate::limits;
use crate::refusal::{Refusal, require};
use crate::tree::{Edit, Layout, Overflow, OwnFields, OwnState, Slots};

/// What a restore had to do because the game has changed, or the save was edited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadReport {
    /// Stacks that went somewhere else than their saved place.
    pub moved: usize,
    /// Items that wait in the overflow list.
    pub overflow: usize,
}

/// Where a save comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::save) enum Source {
    /// The game's own. It may be over the root's weight limit.
    Trusted,
    /// A player's. It gets the limits that the server has set.
    Loadout,
}

/// How many numbered slots an inventory has after a restore.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Size {
    Saved,
    Present,
    /// Whichever is more.
    Larger,
}

/// Has no hooks, and borrows ids and the time from the inventory that it is a draft of or a letter for.
pub(super) struct DraftHost(pub Inventory);

impl Host for DraftHost {
    fn next_id(&self, _: &Inventory) -> ItemId {
        self.0.unused_id()
    }

    fn moment(&self) -> Option<Moment> {
        self.0.moment()
    }
}

/// A save, laid out in an inventory of its own.
pub(in crate::save) struct Restored {
    pub draft: Inventory,
    pub report: LoadReport,
}

impl Inventory {
    /// The contents as RON text, without placeholders and without what a corpse keeps for its owner's
    /// next body. A predicted inventory gives its original's.
    pub fn serialize(&self) -> Result<String, SaveError> {
        let original = self.original();
        let waiting = original.unshelved_overflow()?;
        writer::write(&original, &waiting, None, writer::Unnamed::Refuse)
    }

    /// Replaces the contents with a save's. No hook is asked, and every item gets a fresh id. What
    /// has no place or no definition waits in the overflow list.
    pub fn deserialize(&self, text: &str, catalog: &dyn Catalog) -> Result<LoadReport, SaveError> {
        self.check_writable()?;
        let save = text::read_save(text, limits::SAVE_BYTES)?;
        self.keeping_shelf(|| self.restore(save, catalog, Size::Saved))
    }

    /// Places what it can of the overflow list, and gives the number of items that still wait.
    pub fn reclaim_overflow(&self, catalog: &dyn Catalog) -> Result<usize, SaveError> {
        self.check_writable()?;
        require(self.shelf_catalog().is_none(), Refusal::NotAllowed)?;
        transaction(|| {
            let waiting = self.tree().overflow().entries().to_vec();
            self.write_overflow(Overflow::default())?;
            let mut placer = Placer::new(self, catalog);
            placer.place_all(waiting);
            let left = placer.leftovers.len();
            self.write_overflow(Overflow::new(placer.leftovers)?)?;
            Ok(left)
        })
    }

    pub(in crate::save) fn restore(
        &self,
        mut save: SaveFile,
        catalog: &dyn Catalog,
        size: Size,
    ) -> Result<LoadReport, SaveError> {
        save.rebase(self.moment());
        let slots = self.slots_for(&save, size);
        let plain = save
            .overflow
            .is_empty()
            .then(|| plain::plain_items(self, slots, &save.items, catalog));
        let adopt = |items| {
            self.replace_contents(slots, items, Overflow::default(), save.own_state().into())
        };
        match plain.flatten().map(adopt) {
            Some(Ok(())) => Ok(LoadReport::default()),
            _ => self.adopt(&self.draft(save, catalog, Source::Trusted, size)?),
        }
    }

    fn slots_for(&self, save: &SaveFile, size: Size) -> Slots {
        let present = self.tree().layout().slots;
        let is_wanted = |saved: &Slots| match size {
            Size::Saved => true,
            Size::Present => false,
            Size::Larger => saved.count() > present.count(),
        };
        save.slots(present).filter(is_wanted).unwrap_or(present)
    }

    pub(in crate::save) fn draft(
        &self,
        mut save: SaveFile,
        catalog: &dyn Catalog,
        source: Source,
        size: Size,
    ) -> Result<Restored, SaveError> {
        require(!save.is_oversized(), Refusal::TooBig)?;
        save.rebase(self.moment());
        let own_state = save.own_state();
        let mut layout = self.tree().layout().clone();
        layout.slots = self.slots_for(&save, size);
        if source == Source::Trusted {
            layout.fittings.enforce_weight = false;
        } else {
            let entries = save.items.iter_mut().chain(&mut save.overflow);
            entries.for_each(|entry| entry.overfilled = false);
        }
        let draft = Self::with_host(layout, DraftHost(self.clone()));
        let mut placer = Placer::new(&draft, catalog);
        let report = transaction(|| {
            placer.place_all(save.items);
            placer.place_all(save.overflow);
            let (moved, overflow) = (placer.moved, placer.leftovers.len());
            draft.write_overflow(Overflow::new(placer.leftovers)?)?;
            // A station lets its items spoil as it catches up, since it may have used them in time.
            let catches_up = own_state.work.is_some();
            draft.change_own_state(|state| *state = own_state)?;
            if !catches_up {
                draft.spoil_now()?;
            }
            // Its items are about to exist twice, so none may ever leave it.
            draft.close();
            Ok::<_, SaveError>(LoadReport { moved, overflow })
        })?;
        Ok(Restored { draft, report })
    }

    pub(in crate::save) fn adopt(&self, restored: &Restored) -> Result<LoadReport, SaveError> {
        let draft = restored.draft.tree();
        // Ids rise in the order of placing, which is far cheaper to sort by than places are.
        let mut items: Vec<_> = draft.unordered_items().collect();
        items.sort_unstable_by_key(|item| item.id);
        let (items, slots) = (items.into_iter().cloned().collect(), draft.layout().slots);
        self.replace_contents(
            slots,
            items,
            draft.overflow().clone(),
            draft.own_state().clone(),
        )?;
        Ok(restored.report)
    }

    fn replace_contents(
        &self,
        slots: Slots,
        items: Vec<Item>,
        overflow: Overflow,
        own_state: OwnState,
    ) -> Result<(), Refusal> {
        self.change(|| {
            let old = self.tree();
            let fittings = old.layout().fittings.clone();
            let mut edit = Edit::replacing(&old, Layout { slots, fittings }, items);
            (edit.overflow, edit.own_state) = (Some(overflow), Some(own_state));
            drop(old);
            commit::write(self, edit)?;
            self.host().restored();
            Ok(())
        })
    }

    /// Gives a new inventory its saved own data outside any change, so that no transaction undoes that.
    pub(in crate::save) fn set_loaded_data(&self, data: Data) -> Result<(), Refusal> {
        self.apply(&mut Edit {
            own_state: Some(
                OwnFields {
                    data,
                    ..OwnFields::default()
                }
                .into(),
            ),
            ..Edit::default()
        })
    }

    /// Loses all items, as a crash would, whatever the hooks say.
    pub(in crate::save) fn wipe(&self) -> Result<(), SaveError> {
        self.check_writable()?;
        transaction(|| {
            self.remove_all_unasked()?;
            self.write_overflow(Overflow::default())
        })
    }

    fn remove_all_unasked(&self) -> Result<(), Refusal> {
        let tree = self.tree();
        let edit = Edit::replacing(&tree, tree.layout().clone(), Vec::new());
        drop(tree);
        commit::write(self, edit)
    }

    pub(in crate::save) fn write_overflow(&self, overflow: Overflow) -> Result<(), SaveError> {
        let edit = Edit {
            overflow: Some(overflow),
            ..Edit::default()
        };
        Ok(commit::write(self, edit)?)
    }
}
