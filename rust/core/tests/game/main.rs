//! Replication, saves and the life cycle of nodes together, on machines that are joined in memory.

#[path = "../common/mod.rs"]
mod common;
#[path = "../saves/disk.rs"]
mod disk;
#[path = "../network/harness/mod.rs"]
mod harness;
mod stage;

mod loans;
mod partners;
mod simulator;
