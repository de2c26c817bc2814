//! The containers that are kept on death, as entries of a save.

use rustc_hash::FxHashMap;

use super::parents::{self, Parent};
use crate::commit::{self, Inventory};
use crate::item::{Catalog, ItemId, SavedItem};
use crate::limits;
use crate::refusal::Refusal;
use crate::save::SaveError;
use crate::save::format::SaveFile;
use crate::tree::{Edit, Overflow};

/// The catalogue decides, since a text and the next body know nothing but the id.
fn is_case(id: &str, catalog: &dyn Catalog) -> bool {
    (catalog.find(id)).is_some_and(|it| it.abilities().is_kept_on_death)
}

/// The containers of a tree that are kept on death. The save and the corpse both go by this, so
/// that what leaves the one is in the other.
#[derive(Default)]
struct Cases {
    outermost: Vec<ItemId>,
    /// Those, and all that is in them.
    entries: Vec<SavedItem>,
    lacks_unnamed: bool,
}

impl Cases {
    fn of(inventory: &Inventory, catalog: &dyn Catalog) -> Self {
        let (tree, now) = (inventory.tree(), inventory.now());
        let mut cases = Self::default();
        // For each item that is kept, the entry that takes its contents, and whether that is its own.
        let mut holders = FxHashMap::<ItemId, (u64, bool)>::default();
        for item in tree.items() {
            let holder = holders.get(&item.location.parent).copied();
            if holder.is_none() && !is_case(&item.definition().id, catalog) {
                continue;
            }
            let (parent, has_place) = holder.unwrap_or((0, item.location.parent.is_root()));
            let number = cases.entries.len() as u64 + 1;
            cases.outermost.extend(holder.is_none().then_some(item.id));
            let Ok(mut entry) = SavedItem::of(item, number, parent, now) else {
                cases.lacks_unnamed = true;
                holders.insert(item.id, (parent, false));
                continue;
            };
            if !has_place {
                entry.forget_place();
                entry.parent = parent;
            }
            holders.insert(item.id, (number, true));
            cases.entries.push(entry);
        }
        cases
    }
}

/// The containers that are kept on death, with all that is in them, and then the rest.
fn split(entries: Vec<SavedItem>, catalog: &dyn Catalog) -> [Vec<SavedItem>; 2] {
    let is_case = |entry: &SavedItem| is_case(&entry.item, catalog);
    let (cases, parents): (Vec<_>, _) = (
        entries.iter().map(is_case).collect(),
        parents::parents(&entries),
    );
    let parent = |index: &usize| match parents[*index] {
        Parent::Entry(parent) => Some(parent),
        Parent::Root | Parent::Lost => None,
    };
    let is_kept = |start| {
        std::iter::successors(start, parent)
            .take(limits::NESTING + 1)
            .any(|index| cases[index])
    };
    let (mut kept, mut rest) = (Vec::new(), Vec::new());
    for (index, mut entry) in entries.into_iter().enumerate() {
        if !is_kept(Some(index)) {
            rest.push(entry);
            continue;
        }
        if entry.parent != 0 && !is_kept(parent(&index)) {
            entry.forget_place();
        }
        kept.push(entry);
    }
    [kept, rest]
}

fn joined(lists: [Vec<SavedItem>; 2]) -> Vec<SavedItem> {
    let mut all = Vec::new();
    lists
        .into_iter()
        .for_each(|list| parents::append(&mut all, list));
    all
}

impl SaveFile {
    /// What its owner's death leaves of it, if anything.
    pub fn after_death(self, catalog: &dyn Catalog) -> Option<Self> {
        let lists = [self.items, self.overflow].map(|list| {
            let [kept, _] = split(list, catalog);
            kept
        });
        let mut save = Self::of(joined(lists));
        save.clock = self.clock;
        (!save.items.is_empty()).then_some(save)
    }
}

impl Inventory {
    /// Whether a container that is kept on death is in it, or waits for a place there.
    pub(in crate::save) fn has_kept(&self, catalog: &dyn Catalog) -> bool {
        let tree = self.tree();
        !tree.kept_on_death().is_empty()
            || tree
                .overflow()
                .entries()
                .iter()
                .any(|it| is_case(&it.item, catalog))
    }

    /// What its owner's death leaves of it, if anything, and whether that lacks an item with no id.
    pub(in crate::save) fn save_after_death(
        &self,
        catalog: &dyn Catalog,
    ) -> (Option<SaveFile>, bool) {
        let tree = self.tree();
        let cases = Cases::of(self, catalog);
        let mut save = SaveFile::of(cases.entries);
        save.overflow = tree.overflow().entries().to_vec();
        save.clock = self.moment().filter(|_| tree.has_dates());
        (save.after_death(catalog), cases.lacks_unnamed)
    }

    /// Its overflow list without what belongs to its owner's next body, of which a copy would be a
    /// second one.
    pub(super) fn unshelved_overflow(&self) -> Result<Overflow, Refusal> {
        match self.split_shelf() {
            Some([_, rest]) => Overflow::new(rest),
            None => Ok(self.tree().overflow().clone()),
        }
    }

    /// Runs `replace`, and then puts back what was shelved, since a text does not have that.
    pub(super) fn keeping_shelf<T>(
        &self,
        replace: impl FnOnce() -> Result<T, SaveError>,
    ) -> Result<T, SaveError> {
        let Some([shelf, _]) = self.split_shelf() else {
            return replace();
        };
        commit::transaction(|| {
            let value = replace()?;
            let waiting = self.tree().overflow().entries().to_vec();
            self.write_overflow(Overflow::new(joined([shelf, waiting]))?)?;
            Ok(value)
        })
    }

    fn split_shelf(&self) -> Option<[Vec<SavedItem>; 2]> {
        let catalog = self.shelf_catalog()?;
        Some(split(self.tree().overflow().entries().to_vec(), &*catalog))
    }

    /// Moves what is kept on death into the overflow list. There it is still in what its saver
    /// writes, but nobody can take or change it.
    pub(in crate::save) fn shelve_kept(&self, catalog: &dyn Catalog) -> Result<(), SaveError> {
        let (tree, mut edit) = (self.tree(), Edit::default());
        let cases = Cases::of(self, catalog);
        if cases.outermost.is_empty() {
            return Ok(());
        }
        (cases.outermost.iter()).for_each(|case| edit.remove_whole(&tree, *case));
        let waiting = tree.overflow().entries().to_vec();
        drop(tree);
        edit.overflow = Some(Overflow::new(joined([cases.entries, waiting]))?);
        Ok(self.change(|| commit::write(self, edit))?)
    }

    /// Forgets what [`shelve_kept`](Self::shelve_kept) has moved, since another body has it.
    pub(in crate::save) fn discard_kept(&self, catalog: &dyn Catalog) -> Result<(), SaveError> {
        let [kept, rest] = split(self.tree().overflow().entries().to_vec(), catalog);
        match kept.is_empty() {
            true => Ok(()),
            false => commit::transaction(|| self.write_overflow(Overflow::new(rest)?)),
        }
    }
}
