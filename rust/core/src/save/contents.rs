//! What a saver saves: one inventory, or the drops that a roster lists.

use std::rc::Rc;

use super::format::SaveFile;
use super::{Ground, LoadReport, SaveError, ground};
use crate::commit::Inventory;
use crate::item::Catalog;

#[derive(Clone)]
pub(super) struct Contents {
    pub inventory: Inventory,
    /// Present if `inventory` is a roster.
    pub ground: Option<Rc<dyn Ground>>,
}

impl Contents {
    pub fn serialize(&self) -> Result<String, SaveError> {
        match &self.ground {
            Some(ground) => ground::serialize(&self.inventory, &**ground),
            None => self.inventory.serialize(),
        }
    }

    pub fn restore(&self, save: SaveFile, catalog: &dyn Catalog) -> Result<LoadReport, SaveError> {
        match &self.ground {
            Some(ground) => ground::restore(&self.inventory, &**ground, save, catalog),
            None => self.inventory.restore(save, catalog),
        }
    }
}
