//! The containers that are kept on death, as entries of a save.

use super::parents::{self, Parent};
use crate::commit::{self, Inventory};
use crate::item::{Catalog, SavedItem};
use crate::limits;
use crate::save::SaveError;
use crate::save::format::writer::{self, Unnamed};
use crate::save::format::{SaveFile, text};
use crate::tree::{Edit, Overflow};

fn is_case(entry: &SavedItem, catalog: &dyn Catalog) -> bool {
    catalog
        .find(&entry.item)
        .is_some_and(|it| it.abilities().is_kept_on_death)
}

/// The containers that are kept on death, with all that is in them, and then the rest.
fn split(entries: Vec<SavedItem>, catalog: &dyn Catalog) -> [Vec<SavedItem>; 2] {
    let is_case = |entry| is_case(entry, catalog);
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
                .any(|it| is_case(it, catalog))
    }

    /// Its contents as a save's entries.
    pub(in crate::save) fn to_save(&self) -> Result<SaveFile, SaveError> {
        text::read_save(
            &writer::write(self, None, Unnamed::LeaveOut)?,
            limits::SAVE_BYTES,
        )
    }

    /// Moves what is kept on death into the overflow list. There it is still in every text of the
    /// inventory, but nobody can take or change it.
    pub(in crate::save) fn shelve_kept(&self, catalog: &dyn Catalog) -> Result<(), SaveError> {
        let (tree, mut edit) = (self.tree(), Edit::default());
        let cases = tree.kept_on_death();
        if cases.is_empty() {
            return Ok(());
        }
        cases
            .iter()
            .for_each(|case| edit.remove_whole(&tree, case.id));
        drop(tree);
        let save = self.to_save()?;
        let [kept, _] = split(save.items, catalog);
        edit.overflow = Some(Overflow::new(joined([kept, save.overflow]))?);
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
