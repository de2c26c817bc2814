//! What a player's pending requests have written, as edits to the real inventories.

use rustc_hash::FxHashSet;

use crate::commit::{self, Change, Inventory};
use crate::refusal::Refusal;
use crate::tree::Edit;

#[derive(Default)]
pub(super) struct Effects(Vec<(Inventory, Edit)>);

impl Effects {
    /// The present state of all that `writes` have touched.
    pub fn of(writes: &[Change]) -> Self {
        let (mut edits, mut seen) = (Vec::<(Inventory, Edit)>::new(), FxHashSet::default());
        for write in writes.iter().filter(|it| !it.inventory.is_closed()) {
            let known = edits.iter().position(|(it, _)| *it == write.inventory);
            let index = known.unwrap_or_else(|| {
                edits.push((write.inventory.clone(), Edit::default()));
                edits.len() - 1
            });
            let (tree, edit) = (write.inventory.tree(), &mut edits[index].1);
            let ids = write
                .items
                .iter()
                .map(|it| it.id)
                .filter(|id| seen.insert((index, *id)));
            edit.items
                .extend(ids.map(|id| (id, tree.item(id).cloned())));
            if write.old_own_state.is_some() {
                edit.own_state = Some(tree.own_state().clone());
            }
        }
        Self(edits)
    }

    pub fn inventories(&self) -> impl Iterator<Item = &Inventory> {
        self.0.iter().map(|(inventory, _)| inventory)
    }

    pub fn on(&self, inventory: &Inventory) -> Option<&Edit> {
        self.0
            .iter()
            .find(|(it, _)| it == inventory)
            .map(|(_, edit)| edit)
    }

    /// Within a rehearsal.
    pub fn write(&self) -> Result<(), Refusal> {
        let mut edits = self.0.iter();
        commit::atomically(|| {
            edits.try_for_each(|(inventory, edit)| commit::write(inventory, edit.clone()))
        })
    }
}
