//! The small objects that calls take and give. All are copies: changing one changes no inventory.

mod item;
mod location;
mod move_preview;
mod refusal;
mod slot;

pub use item::NsItem;
pub use location::NsLocation;
pub use move_preview::NsMovePreview;
pub use slot::NsBackpackSlot;
