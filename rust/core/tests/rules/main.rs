//! The rules of one inventory, and of moves between several.

#[path = "../common/mod.rs"]
mod common;
