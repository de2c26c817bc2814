//! Saves on disk.

mod folders;
mod host;
mod node;
mod packed;
mod report;

pub use folders::{flush_all, shut_down, tick_all};
pub use report::NsLoadReport;
