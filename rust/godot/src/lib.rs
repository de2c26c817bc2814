//! The Godot binding of NsBackpack. It converts values, calls hooks, emits signals and owns the
//! synchronizers. Every rule is in `ns-backpack-core`.
//!
//! A script may read, change or free a node from any hook or handler, and gdext aborts if that
//! node is bound. So a call takes `gd_self`, copies a core handle out, and holds no bind meanwhile.
//!
//! # Layers
//!
//! A module imports only those that come before it:
//!
//! 1. Tools: `engine`, `scoped`, `script_errors`, `script_methods`, `name_cache`, `sidecar`,
//!    `settings`, `convert`, `report`, `hooks`, `pose`, `level`, `threads`, `clock`.
//! 2. Resources and copied values: `items`, `values`.
//! 3. The transport: `net`.
//! 4. The classes that hold state: `inventory`, `agent`, `backpack`, `economy`, `world`, `save`.
//! 5. The developer's tools: `review`, `tables`, `debugger`, `export`.
//! 6. `startup`, which joins them.
//!
//! The one exception is that `inventory` imports `agent`. The signal `NsInventory.part_fitted` and
//! the hook `_can_request()` pass an `NsBackpackAgent`, whose own calls take an `NsInventory`.

mod agent;
mod backpack;
mod clock;
mod convert;
mod debugger;
mod economy;
mod engine;
#[cfg(not(target_family = "wasm"))]
mod export;
mod hooks;
mod inventory;
mod items;
mod level;
mod name_cache;
mod net;
mod pose;
mod report;
mod review;
mod save;
mod scoped;
mod script_errors;
mod script_methods;
mod settings;
mod sidecar;
mod startup;
mod tables;
mod threads;
mod values;
mod world;

use godot::init::InitStage;
use godot::prelude::*;

struct NsBackpackExtension;

// SAFETY: gdext asks for `unsafe` because it cannot vouch for the engine or for scripts.
#[gdextension]
unsafe impl ExtensionLibrary for NsBackpackExtension {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            startup::start();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            startup::shut_down();
        }
    }
}
