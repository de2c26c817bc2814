//! The targets' bodies live with the network tests, which compile and run them on every build.

#[path = "../../tests/common/mod.rs"]
mod common;
#[path = "../../tests/network/fuzzing/mod.rs"]
mod fuzzing;
#[path = "../../tests/network/harness/mod.rs"]
mod harness;

pub use fuzzing::*;
