//! At each limit everything still works: replication, requests, saving and loading.
//!
//! The refusals past the limits are in `rules/hard_limits.rs`.

#[path = "../common/mod.rs"]
mod common;
#[path = "../network/harness/mod.rs"]
mod harness;

#[path = "../saves/disk.rs"]
mod disk;
#[allow(dead_code, reason = "the save tests use the rest")]
#[path = "../saves/peers.rs"]
mod peers;
#[allow(dead_code, reason = "the save tests use the rest")]
#[path = "../saves/support.rs"]
mod support;

mod inventories;
mod loadouts;
