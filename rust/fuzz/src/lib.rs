//! The targets' bodies live with the tests, which compile and run them on every build.

#![allow(dead_code, reason = "the tests use more of these modules")]

#[path = "../../core/tests/common/mod.rs"]
mod common;
#[path = "../../core/tests/saves/disk.rs"]
mod disk;
#[path = "../../core/tests/saves/folder_fuzzing.rs"]
pub mod folders;
#[path = "../../core/tests/network/fuzzing/mod.rs"]
mod fuzzing;
#[path = "../../core/tests/network/harness/mod.rs"]
mod harness;
#[path = "../../core/tests/saves/support.rs"]
mod support;
#[path = "../../tables/tests/tables/fuzzing.rs"]
pub mod tables;

pub use fuzzing::*;
