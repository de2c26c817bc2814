//! Access rules and replication, between real networks that are joined in memory.

#[path = "../common/mod.rs"]
mod common;
mod fuzzing;
mod harness;
mod memory;
mod stage;

mod access;
mod bad_packets;
mod bad_updates;
mod cleanup;
mod clocks;
mod corpses;
mod costs;
mod crafting;
mod fits;
mod fuzz_seeds;
mod interest;
mod item_state;
mod lies;
mod mismatches;
mod own_data;
mod pacing;
mod prediction;
mod priorities;
mod privacy;
mod races;
mod replies;
mod searching;
mod shopping;
mod simulator;
mod sizes;
mod slow_clients;
mod small_packets;
mod syncing;
mod timed;
mod trading;
mod views;
mod world_items;
