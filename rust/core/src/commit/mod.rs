//! The one path of every change: write it, then keep or undo it whole, then tell of it.

mod actor;
mod clock;
mod event;
mod gate;
mod host;
mod inventory;
mod journal;
mod plan;
mod portion;
mod record;
mod revocation;
mod service;
mod transaction;
mod vetoes;
mod whereabouts;

pub use actor::Actor;
pub(crate) use actor::{Acting, Player, act_as, acting, is_acting};
pub use clock::{Clock, ClockError, Moment};
pub use event::Event;
pub(crate) use gate::{Gate, SharedGate};
pub use host::{Host, Role, Standalone};
pub use inventory::Inventory;
pub(crate) use inventory::Observer;
pub(crate) use plan::Plan;
pub use portion::Portion;
pub use record::ItemSnapshot;
pub(crate) use record::{Change, Fit};
pub use revocation::{FailedChanges, undo_on_failure};
pub(crate) use service::Service;
pub(crate) use transaction::{
    after_announcing, ask, atomically, is_asking, note_fit, rehearse, rehearsing, with_writes_of,
    write, write_checked,
};
pub use transaction::{is_changing, is_rehearsing, transaction};
pub use vetoes::ROUNDS_SLOT;
pub(crate) use vetoes::loaded_rounds;
pub use whereabouts::{Position, Whereabouts};
