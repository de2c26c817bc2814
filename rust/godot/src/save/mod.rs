//! Saving: its nodes, and the folders, databases and scripts that keep the saves.

mod browser;
mod driver;
mod exports;
mod game;
mod host;
mod location;
mod node;
mod packed;
mod pause;
mod script_store;
mod slots;
mod stores;
mod task;

pub use driver::start_driver;
pub use stores::{savers, shut_down};
