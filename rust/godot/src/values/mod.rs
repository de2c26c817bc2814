//! The small objects that calls take and give. All are copies: changing one changes no inventory.

mod load_report;
mod location;
mod move_preview;
mod refusal;
mod slot;

pub use load_report::NsLoadReport;
pub use location::NsLocation;
pub use move_preview::NsMovePreview;
pub use refusal::NsRefusal;
pub use slot::NsBackpackSlot;
