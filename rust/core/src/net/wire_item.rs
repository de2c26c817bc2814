//! Items as they travel, in both snapshots and patches.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::NetError;
use crate::item::{
    ASPECTS, Catalog, Definition, Fingerprints, Item, ItemId, ItemState, Location, Name, Place,
    Quantity, Rotation, Stack, StateDiff,
};

/// A definition's id, with enough of its rules to tell in what another peer's differs.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct DefinitionRef {
    id: Name,
    fingerprints: Fingerprints,
}

impl DefinitionRef {
    pub fn resolve(self, catalog: &dyn Catalog) -> Result<Definition, NetError> {
        let id = self.id;
        let Some(definition) = catalog.find(&id) else {
            return Err(NetError::UnknownDefinition(id));
        };
        let ours = definition.fingerprints();
        match (0..ASPECTS.len()).find(|aspect| ours[*aspect] != self.fingerprints[*aspect]) {
            Some(aspect) => Err(NetError::DifferentDefinition {
                id,
                aspect: ASPECTS[aspect],
            }),
            None => Ok(definition),
        }
    }
}

/// A location without its rotation. The most common kind is the shortest.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum WirePlace {
    Numbered(u16, u16),
    Grid(ItemId, u16, u16, u16),
    Slot(ItemId, Name),
}

impl WirePlace {
    pub fn new(location: &Location) -> Self {
        match (&location.place, location.numbered_spot()) {
            (_, Some(spot)) => Self::Numbered(spot.x, spot.y),
            (Place::Grid(spot), _) => Self::Grid(location.parent, spot.grid, spot.x, spot.y),
            (Place::Slot(name), _) => Self::Slot(location.parent, name.clone()),
        }
    }

    pub fn location(self, rotation: Rotation) -> Location {
        match self {
            Self::Numbered(x, y) => Location::on_grid(ItemId::ROOT, 0, (x, y), rotation),
            Self::Grid(parent, grid, x, y) => Location::on_grid(parent, grid, (x, y), rotation),
            Self::Slot(parent, name) => Location::in_slot(parent, name),
        }
    }
}

/// An item without its id and rotation.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct WireItem {
    /// Counts the references of the same snapshot or patch.
    definition: usize,
    quantity: Quantity,
    place: WirePlace,
    /// From the state of a plain item.
    state: StateDiff,
}

impl WireItem {
    pub fn unpack(
        self,
        id: ItemId,
        rotation: Rotation,
        definitions: &[Definition],
    ) -> Result<Item, NetError> {
        let definition = definitions.get(self.definition).cloned();
        let state = ItemState::default().patched(self.state, definitions);
        let (definition, state) = definition.zip(state).ok_or(NetError::Malformed)?;
        Ok(Item {
            id,
            stack: Stack {
                definition,
                quantity: self.quantity,
                state,
            },
            location: self.place.location(rotation),
        })
    }
}

/// Packs the items of one snapshot or patch. Each names its own definitions, so a peer learns of
/// none but those that it may see.
#[derive(Default)]
pub(super) struct Packer {
    numbers: FxHashMap<Definition, usize>,
    /// Those that the caller has not sent yet.
    pub references: Vec<DefinitionRef>,
}

impl Packer {
    pub fn pack(&mut self, item: &Item) -> Result<WireItem, NetError> {
        Ok(WireItem {
            definition: self.number(item.definition())?,
            quantity: item.quantity(),
            place: WirePlace::new(&item.location),
            state: self.diff(&ItemState::default(), &item.stack.state)?,
        })
    }

    pub fn diff(&mut self, old: &ItemState, new: &ItemState) -> Result<StateDiff, NetError> {
        new.diff(old, |definition| self.number(definition))
    }

    fn number(&mut self, definition: &Definition) -> Result<usize, NetError> {
        if definition.id.is_empty() {
            return Err(NetError::UnnamedDefinition);
        }
        let next = self.numbers.len();
        let number = *self.numbers.entry(definition.clone()).or_insert(next);
        if number == next {
            self.references.push(DefinitionRef {
                id: definition.id.clone(),
                fingerprints: definition.fingerprints(),
            });
        }
        Ok(number)
    }
}
