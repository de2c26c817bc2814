//! What is kept on death, between the death and the next life.
//!
//! It is *shelved*: moved to the corpse's overflow list, where nobody can take it.

use std::collections::BTreeSet;

use super::{Saver, SaverState};
use crate::commit::{Inventory, act_as, is_changing};
use crate::item::{Catalog, SavedItem};
use crate::save::SaveError;

impl SaverState {
    /// The save has what is kept on death, so the corpse must not be able to give it away too.
    pub(super) fn shelve(&self) {
        if self.inventory().has_kept(&*self.saves().catalog) || is_changing() {
            self.has_shelf.set(true);
            self.edit_shelf(|inventory, catalog| inventory.shelve_kept(catalog));
        }
    }

    /// Gives a body that lives again what was shelved.
    pub(super) fn unshelve(&self) {
        if self.has_shelf.replace(false) {
            self.edit_shelf(|inventory, catalog| inventory.reclaim_overflow(catalog).map(drop));
        }
    }

    pub(super) fn discard_shelf(&self) {
        if self.has_shelf.replace(false) {
            self.edit_shelf(|inventory, catalog| inventory.discard_kept(catalog));
        }
    }

    /// A server cannot see a player's keys, so it knows their next body by what that has brought.
    pub(super) fn discard_shelves_that_it_has(&self) {
        let tree = self.inventory().tree();
        let cases: BTreeSet<_> = tree
            .kept_on_death()
            .iter()
            .filter_map(|it| it.uid)
            .collect();
        drop(tree);
        let savers = if cases.is_empty() {
            Vec::new()
        } else {
            self.saves().savers()
        };
        for Saver(other) in savers {
            let is_brought = |entry: &SavedItem| entry.uid.is_some_and(|uid| cases.contains(&uid));
            let has_one = other
                .inventory()
                .tree()
                .overflow()
                .entries()
                .iter()
                .any(is_brought);
            if has_one && other.receiving.borrow().is_for(&self.receiving.borrow()) {
                other.discard_shelf();
            }
        }
    }

    fn edit_shelf(&self, edit: fn(&Inventory, &dyn Catalog) -> Result<(), SaveError>) {
        let inventory = self.inventory().clone();
        self.saves().when_settled(move |saves| {
            if inventory.check_writable().is_ok()
                && let Err(error) = act_as(None, || edit(&inventory, &*saves.catalog))
            {
                saves.report_unheard(error);
            }
        });
    }
}
