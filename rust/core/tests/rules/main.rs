//! The rules of one inventory, and of moves between several.

#[path = "../common/mod.rs"]
mod common;

mod checks;
mod definitions;
mod drop_plans;
mod equipment;
mod guns;
mod hard_limits;
mod hooks;
mod item_data;
mod moves;
mod panics;
mod placement;
mod seeds;
mod signals;
mod simulation;
mod slot_model;
mod sorting;
mod transactions;
mod weight;
