//! Items as they travel, in both snapshots and patches.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::NetError;
use super::protocol::encode;
use crate::{
    Catalog, Data, Definition, Item, ItemId, Location, Name, Place, Quantity, Rotation, Rules,
    Stack,
};

const ASPECTS: [&str; 4] = [
    "stack size or weight",
    "shape",
    "tags, grids or slots",
    "caliber or capacity",
];

/// A definition's id, with enough of its rules to tell in what another peer's differs.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Stamp {
    id: Name,
    fingerprints: [[u8; 2]; ASPECTS.len()],
}

fn fingerprints(rules: &Rules) -> [[u8; 2]; ASPECTS.len()] {
    let container = (&rules.grids, &rules.allowed_tags, rules.max_weight);
    let slots = (&rules.slots, &rules.worn_in, rules.removable);
    let aspects = [
        encode(&(rules.max_stack, rules.weight)),
        encode(rules.shape.turned(Rotation::NONE)),
        encode(&(&rules.tags, container, slots)),
        encode(&(&rules.firearm, &rules.magazine, &rules.ammo_caliber)),
    ];
    aspects.map(|bytes| (xxh3_64(&bytes) as u16).to_le_bytes())
}

impl Stamp {
    pub fn resolve(self, catalog: &dyn Catalog) -> Result<Definition, NetError> {
        let id = self.id;
        let Some(definition) = catalog.find(&id) else {
            return Err(NetError::UnknownDefinition(id));
        };
        let ours = fingerprints(&definition);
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

#[derive(Debug, Serialize, Deserialize)]
struct WireStack {
    /// Counts the stamps of the same snapshot or patch.
    definition: usize,
    quantity: Quantity,
    data: Data,
}

/// An item without its id and rotation.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct WireItem {
    stack: WireStack,
    place: WirePlace,
    rounds: Vec<WireStack>,
}

impl WireItem {
    pub fn unpack(
        self,
        id: ItemId,
        rotation: Rotation,
        definitions: &[Definition],
    ) -> Result<Item, NetError> {
        let stack = |wire: WireStack| {
            let definition = definitions.get(wire.definition).cloned();
            Ok::<_, NetError>(Stack {
                definition: definition.ok_or(NetError::Malformed)?,
                quantity: wire.quantity,
                data: wire.data,
            })
        };
        let rounds = self.rounds.into_iter().map(stack);
        Ok(Item {
            id,
            stack: stack(self.stack)?,
            location: self.place.location(rotation),
            rounds: rounds.collect::<Result<_, _>>()?,
        })
    }
}

/// Packs the items of one snapshot or patch. Each names its own definitions, so a peer learns of
/// none but those that it may see.
#[derive(Default)]
pub(super) struct Packer {
    numbers: FxHashMap<Definition, usize>,
    /// Those that the caller has not sent yet.
    pub stamps: Vec<Stamp>,
}

impl Packer {
    pub fn pack(&mut self, item: &Item) -> Result<WireItem, NetError> {
        let stack = self.pack_stack(&item.stack)?;
        let rounds = item.rounds.runs().iter().map(|run| self.pack_stack(run));
        Ok(WireItem {
            stack,
            place: WirePlace::new(&item.location),
            rounds: rounds.collect::<Result<_, _>>()?,
        })
    }

    fn pack_stack(&mut self, stack: &Stack) -> Result<WireStack, NetError> {
        let definition = &stack.definition;
        if definition.id.is_empty() {
            return Err(NetError::UnnamedDefinition);
        }
        let next = self.numbers.len();
        let number = *self.numbers.entry(definition.clone()).or_insert(next);
        if number == next {
            self.stamps.push(Stamp {
                id: definition.id.clone(),
                fingerprints: fingerprints(definition),
            });
        }
        Ok(WireStack {
            definition: number,
            quantity: stack.quantity,
            data: stack.data.clone(),
        })
    }
}
