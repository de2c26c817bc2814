//! Saves on disk.

mod driver;
mod exports;
mod game;
mod host;
mod node;
mod packed;
mod slots;
mod stores;

pub use driver::start_driver;
pub use stores::{savers, shut_down};
