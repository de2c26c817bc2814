//! Some units of one definition.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::{Data, Definition, ItemState, Weight};
use crate::limits;

/// The size of a stack: 1 to [`limits::STACK`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u64", into = "u64")]
pub struct Quantity(NonZeroU32);

/// A number that is no [`Quantity`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a stack holds 1 to 2,147,483,647, not {0}")]
pub struct BadQuantity(u64);

impl Quantity {
    /// A single unit.
    pub const ONE: Self = Self(NonZeroU32::MIN);

    /// `None` for zero, or for more than a stack can hold.
    pub fn new(units: u64) -> Option<Self> {
        let units = u32::try_from(units).ok()?;
        NonZeroU32::new(units)
            .filter(|units| units.get() <= limits::STACK)
            .map(Self)
    }

    /// The nearest quantity to any number.
    pub fn clamped(units: i64) -> Self {
        Self::new(units.clamp(1, limits::STACK.into()) as u64).unwrap_or(Self::ONE)
    }

    /// The number of units.
    pub fn get(self) -> u32 {
        self.0.get()
    }

    /// The number of units, wide enough to add up.
    pub fn units(self) -> u64 {
        self.get().into()
    }

    /// No more than `most`; `None` if that is zero.
    pub fn at_most(self, most: u64) -> Option<Self> {
        Self::new(self.units().min(most))
    }

    /// What remains after taking `taken`; `None` if nothing does.
    pub fn less(self, taken: Self) -> Option<Self> {
        Self::new(self.units().saturating_sub(taken.units()))
    }

    /// Both together; `None` if a stack cannot hold that.
    pub fn plus(self, added: Self) -> Option<Self> {
        Self::new(self.units() + added.units())
    }
}

impl TryFrom<u64> for Quantity {
    type Error = BadQuantity;

    fn try_from(units: u64) -> Result<Self, BadQuantity> {
        Self::new(units).ok_or(BadQuantity(units))
    }
}

impl From<Quantity> for u64 {
    fn from(quantity: Quantity) -> Self {
        quantity.units()
    }
}

/// What an item is, apart from its id and place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stack {
    /// The kind of item.
    pub definition: Definition,
    /// How many.
    pub quantity: Quantity,
    /// The state that these units share.
    pub state: ItemState,
}

impl Stack {
    /// A stack without data.
    pub fn new(definition: &Definition, quantity: Quantity) -> Self {
        Self {
            definition: definition.clone(),
            quantity,
            state: ItemState::default(),
        }
    }

    /// The same things with other data.
    pub fn with_data(mut self, data: Data) -> Self {
        self.state.data = data;
        self
    }

    /// The game's own values.
    pub fn data(&self) -> &Data {
        &self.state.data
    }

    /// The same things in another number.
    pub fn with_quantity(&self, quantity: Quantity) -> Self {
        Self {
            quantity,
            ..self.clone()
        }
    }

    /// Whether the two can merge: the same definition and a like state.
    pub fn is_like(&self, other: &Self) -> bool {
        self.definition == other.definition && self.state.is_like(&other.state)
    }

    /// Units that can still join. A stack that a script overfilled has none.
    pub fn room(&self) -> u64 {
        let most = self.definition.max_stack.units();
        most.saturating_sub(self.quantity.units())
    }

    /// The weight of all its units, with their rounds.
    pub fn weight(&self) -> Weight {
        self.definition.weight * self.quantity.get() + self.state.weight()
    }

    /// An upper bound of its text in a save.
    pub(crate) fn save_bytes(&self) -> usize {
        const FIELDS: usize = 64;
        FIELDS + self.definition.id_bytes + self.state.save_bytes()
    }
}
