//! What may change, and how. Each call checks first, then hands a plan to [`commit`](crate::commit).

mod admission;
mod bulk;
mod containers;
mod delivery;
mod destination;
mod grid_calls;
mod guns;
mod layout_calls;
mod moves;
mod placement;
mod presets;
mod replacing;
mod slot_calls;
mod sort;
mod spoiling;
mod stacks;
mod states;
mod swap;
mod workbench;

pub(crate) use bulk::Pins;
pub(crate) use delivery::Delivery;
pub(crate) use destination::Destination;

pub use moves::Landing;
pub(crate) use placement::Scope;
pub use presets::Preset;
pub use sort::{SortMode, SortOptions};
pub(crate) use workbench::Workbench;
