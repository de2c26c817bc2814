//! Items, and the values that describe them.

mod abilities;
pub(crate) mod bounded;
mod data;
mod data_diff;
mod decay;
mod definition;
mod draft;
mod filter;
mod id;
mod location;
mod outline;
mod placeholder;
mod real;
mod rounds;
mod saved;
mod saved_line;
mod shape;
mod stack;
mod state;
mod stats;
pub(crate) mod text;
mod value;
mod weight;

use std::sync::Arc;

pub use abilities::{Abilities, Attachment, Handling, Lifespan, Margins};
pub use data::{Data, DataError};
pub(crate) use data_diff::DataDiff;
pub(crate) use decay::Decay;
pub(crate) use definition::{ASPECTS, Fingerprints};
pub use definition::{Catalog, Definition, Firearm, Magazine, Rules, WeakDefinition};
pub(crate) use draft::distinct_names;
pub use draft::{ContainerDraft, Draft, Problem};
pub use filter::{DefinitionLink, Filter};
pub use id::{IdSource, ItemId, Uid};
pub use location::{GridSize, Location, Place, SizeError, Spot};
pub(crate) use outline::{Growth, Outline};
pub use real::Real;
pub use rounds::Rounds;
pub use saved::{GroundPose, UnnamedDefinition};
pub(crate) use saved::{SavedItem, SavedRounds};
pub use shape::{Footprint, Rotation, Shape, ShapeTooLarge};
pub use stack::{BadQuantity, Quantity, Stack};
pub use state::ItemState;
pub(crate) use state::StateDiff;
pub use stats::{Affix, AffixRoll, Modifier, RolledAffix};
pub(crate) use stats::{StatSum, pick_by_weight};
use text::quoted_bytes;
pub use value::{Elements, Entries, Kind, Value};
pub use weight::Weight;

/// The name of a definition, slot, tag or caliber.
pub type Name = Arc<str>;

/// One item of an inventory. Its contents are the items whose location names it as their parent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    /// Kept through every move.
    pub id: ItemId,
    /// Present on an item that does not stack, unless it is seen only from outside.
    pub uid: Option<Uid>,
    /// What it is, and how many.
    pub stack: Stack,
    /// Where it is.
    pub location: Location,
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

    /// The game's own values.
    pub fn data(&self) -> &Data {
        self.stack.data()
    }

    /// A magazine's rounds, or the one in a gun's chamber.
    pub fn rounds(&self) -> &Rounds {
        &self.stack.state.extras().rounds
    }

    pub(crate) fn change_rounds<T>(&mut self, change: impl FnOnce(&mut Rounds) -> T) -> T {
        self.stack.state.change(|extras| change(&mut extras.rounds))
    }

    /// Its outline. [`Tree::footprint`](crate::Tree::footprint) tells what it covers where it lies.
    pub fn shape(&self) -> &Shape {
        self.stack.shape()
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

        ID_AND_LOCATION + slot + self.stack.save_bytes()
    }
}
