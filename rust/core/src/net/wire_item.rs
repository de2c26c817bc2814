//! Items as they travel, in both snapshots and patches.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::NetError;
use crate::item::{
    ASPECTS, Catalog, Definition, Fingerprints, Item, ItemId, ItemState, Location, Name, Place,
    Quantity, Rotation, Rules, Stack, StateDiff, Uid,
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
        let Some(definition) = Definition::placeholder(&id).or_else(|| catalog.find(&id)) else {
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
    /// `None` for a plain item that has the uid which was expected.
    extras: Option<(Option<i64>, StateDiff)>,
}

/// Foresees an item's uid from its id: the two differ by the same number as in the item before.
#[derive(Default)]
struct UidGuess(i64);

impl UidGuess {
    fn guess(&self, id: ItemId, rules: &Rules) -> i64 {
        if rules.max_stack == Quantity::ONE && self.0 != 0 {
            self.0.wrapping_add(id.get() as i64)
        } else {
            0
        }
    }

    fn learn(&mut self, id: ItemId, uid: Option<Uid>) {
        self.0 = uid.map_or(self.0, |uid| uid.get().wrapping_sub(id.get() as i64));
    }
}

/// Unpacks the items of one snapshot or patch, in the order in which they were packed.
#[derive(Default)]
pub(super) struct Unpacker {
    pub definitions: Vec<Definition>,
    uids: UidGuess,
}

impl Unpacker {
    pub fn unpack(
        &mut self,
        wire: WireItem,
        id: ItemId,
        rotation: Rotation,
    ) -> Result<Item, NetError> {
        let definition = self
            .definitions
            .get(wire.definition)
            .ok_or(NetError::Malformed)?
            .clone();
        let (uid, diff) = wire.extras.unwrap_or_default();
        let uid = Uid::new(uid.unwrap_or_else(|| self.uids.guess(id, &definition)));
        self.uids.learn(id, uid);
        let state = ItemState::default()
            .patched(diff, &definition, &self.definitions)
            .ok_or(NetError::Malformed)?;
        Ok(Item {
            id,
            uid,
            stack: Stack {
                definition,
                quantity: wire.quantity,
                state,
            },
            location: wire.place.location(rotation),
        })
    }
}

/// Packs the items of one snapshot or patch. Each names its own definitions, so a peer learns of
/// none but those that it may see.
#[derive(Default)]
pub(super) struct Packer {
    numbers: FxHashMap<Definition, usize>,
    uids: UidGuess,
    /// Those that the caller has not sent yet.
    pub references: Vec<DefinitionRef>,
}

impl Packer {
    pub fn pack(&mut self, item: &Item) -> Result<WireItem, NetError> {
        let definition = self.number(item.definition())?;
        let uid = Some(item.uid.map_or(0, Uid::get))
            .filter(|uid| *uid != self.uids.guess(item.id, item.definition()));
        self.uids.learn(item.id, item.uid);
        let state = self.diff(&ItemState::default(), &item.stack.state)?;
        Ok(WireItem {
            definition,
            quantity: item.quantity(),
            place: WirePlace::new(&item.location),
            extras: (uid.is_some() || !state.is_empty()).then_some((uid, state)),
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
