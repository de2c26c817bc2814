//! Finds the definitions that a save names.

use std::collections::BTreeMap;

use crate::item::{Catalog, Definition, ItemState, Name, SavedItem, Stack};

/// Asks the catalogue once for each id.
pub(super) struct KnownDefinitions<'a> {
    catalog: &'a dyn Catalog,
    found: BTreeMap<Name, Option<Definition>>,
}

impl<'a> KnownDefinitions<'a> {
    pub fn new(catalog: &'a dyn Catalog) -> Self {
        let found = BTreeMap::new();
        Self { catalog, found }
    }

    /// `None` if its definition is unknown.
    pub fn stack_of(&mut self, saved: &SavedItem) -> Option<Stack> {
        let found = self.found.entry(saved.item.clone());
        let definition = found
            .or_insert_with(|| self.catalog.find(&saved.item))
            .clone()?;
        let state = ItemState::restore(saved, &definition);
        Some(Stack {
            definition,
            quantity: saved.quantity,
            state,
        })
    }
}
