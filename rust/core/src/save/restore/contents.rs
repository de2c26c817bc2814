//! What one save holds: an inventory, or the drops that a roster lists.

use std::rc::Rc;

use super::{Ground, LoadReport, Size, ground};
use crate::commit::Inventory;
use crate::item::Catalog;
use crate::save::SaveError;
use crate::save::format::SaveFile;
use crate::save::format::writer::{self, Unnamed};

#[derive(Clone)]
pub(in crate::save) struct Contents {
    pub inventory: Inventory,
    /// Present if `inventory` is a roster.
    pub ground: Option<Rc<dyn Ground>>,
}

impl Contents {
    /// `key` is stated in the text, if given.
    pub fn serialize(&self, key: Option<&str>, unnamed: Unnamed) -> Result<String, SaveError> {
        match &self.ground {
            Some(ground) => ground::serialize(&self.inventory, &**ground, key, unnamed),
            None => writer::write(
                &self.inventory,
                self.inventory.tree().overflow(),
                key,
                unnamed,
            ),
        }
    }

    pub fn restore(
        &self,
        save: SaveFile,
        catalog: &dyn Catalog,
        size: Size,
    ) -> Result<LoadReport, SaveError> {
        self.inventory.regardless_of_save(|| match &self.ground {
            Some(ground) => ground::restore(&self.inventory, &**ground, save, catalog),
            None => self.inventory.restore(save, catalog, size),
        })
    }

    pub fn has_ageing_drops(&self) -> bool {
        let drops = self
            .ground
            .iter()
            .flat_map(|it| ground::drops(&self.inventory, &**it));
        drops
            .into_iter()
            .any(|(_, drop)| drop.tree().next_spoil_time().is_some())
    }

    /// Whether a save of it would hold nothing.
    pub fn is_blank(&self) -> bool {
        let tree = self.inventory.tree();
        tree.is_empty() && tree.overflow().is_empty() && tree.own_state().is_blank()
    }
}
