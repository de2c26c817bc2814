//! The two backpack nodes. gdext cannot let one Rust class extend another, so macros give both the
//! same members, and those call the shared functions beside them.

mod grid;
mod layout;
mod list;
mod node;
mod overrides;
mod slot_calls;
mod start;
