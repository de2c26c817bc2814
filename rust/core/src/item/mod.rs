//! Items, and the values that describe them.

mod data;
mod definition;
mod draft;
mod id;
mod location;
mod rounds;
mod shape;
mod stack;
mod value;
mod weight;

use std::sync::Arc;

pub use data::{Data, DataError};
pub use definition::{Catalog, Definition, Firearm, Magazine, Rules, WeakDefinition};
pub(crate) use draft::distinct_names;
pub use draft::{ContainerDraft, Draft, Problem};
pub use id::{IdSource, ItemId};
pub use location::{GridSize, Location, Place, SizeError, Spot};
pub use rounds::Rounds;
pub use shape::{Footprint, Rotation, Shape, ShapeTooLarge};
pub(crate) use stack::quoted_bytes;
pub use stack::{BadQuantity, Quantity, Stack};
pub use value::{Elements, Entries, Kind, Value};
pub use weight::Weight;

/// The name of a definition, slot, tag or caliber.
pub type Name = Arc<str>;

/// One item of an inventory. Its contents are the items whose location names it as their parent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    /// Kept through every move.
    pub id: ItemId,
    /// What it is, and how many.
    pub stack: Stack,
    /// Where it is.
    pub location: Location,
    /// A magazine's rounds, or the one in a gun's chamber.
    pub rounds: Rounds,
}

impl Item {
    /// The kind of item.
    pub fn definition(&self) -> &Definition {
        &self.stack.definition
    }

    /// How many.
    pub fn quantity(&self) -> Quantity {
        self.stack.quantity
    }

    /// Its weight with its rounds, but without the items that it holds.
    pub(crate) fn own_weight(&self) -> Weight {
        self.stack.weight() + self.rounds.weight()
    }

    pub(crate) fn with_quantity(&self, quantity: Quantity) -> Self {
        let mut item = self.clone();
        item.stack.quantity = quantity;
        item
    }

    pub(crate) fn moved_to(&self, location: Location) -> Self {
        Self {
            location,
            ..self.clone()
        }
    }

    /// An upper bound of its text in a save.
    pub(crate) fn save_bytes(&self) -> usize {
        const ID_AND_LOCATION: usize = 128;
        let slot = self.location.slot().map_or(0, |name| quoted_bytes(name));
        let rounds: usize = self.rounds.runs().iter().map(Stack::save_bytes).sum();
        ID_AND_LOCATION + slot + self.stack.save_bytes() + rounds
    }
}
