//! The rules of one inventory, and of moves between several.

#[path = "../common/mod.rs"]
mod common;

mod ageing;
mod attachments;
mod bulk;
mod checks;
mod definitions;
mod drop_plans;
mod drops;
mod economy;
mod equipment;
mod guns;
mod hard_limits;
mod hooks;
mod item_data;
mod moves;
mod panics;
mod placement;
mod review;
mod saved_state;
mod seeds;
mod shortcuts;
mod signals;
mod simulation;
mod slot_model;
mod sorting;
mod transactions;
mod travelling_rules;
mod wear;
mod weight;
