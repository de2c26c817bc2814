//! Saves on disk.

mod driver;
mod folders;
mod host;
mod node;
mod packed;

pub use driver::start_driver;
pub use folders::shut_down;
