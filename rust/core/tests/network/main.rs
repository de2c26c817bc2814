//! Access rules and replication, between real networks that are joined in memory.

#[path = "../common/mod.rs"]
mod common;
mod fuzzing;
mod harness;

mod fuzz_seeds;
