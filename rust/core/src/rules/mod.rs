//! What may change, and how. Each call checks first, then hands a plan to [`commit`](crate::commit).

mod admission;
mod containers;
mod delivery;
mod departure;
mod grid_calls;
mod guns;
mod layout_calls;
mod moves;
mod placement;
mod slot_calls;
mod sort;
mod stacks;
mod swap;

pub(crate) use delivery::Delivery;

pub use guns::ROUNDS_SLOT;
pub use moves::Landing;
pub(crate) use placement::Scope;
pub use sort::SortMode;
