//! The Godot binding of NsBackpack. It converts values, calls hooks, emits signals and owns the
//! synchronizers. Every rule is in `ns-backpack-core`.
//!
//! A script may read, change or free a node from any hook or handler, and gdext aborts if that
//! node is bound. So a call takes `gd_self`, copies a core handle out, and holds no bind meanwhile.

mod agent;
mod backpack;
mod convert;
mod hooks;
mod inventory;
mod items;
mod names;
mod net;
mod report;
mod save;
mod settings;
mod sidecar;
mod values;
mod world;

use godot::classes::Engine;
use godot::init::InitStage;
use godot::prelude::*;

struct NsBackpackExtension;

// SAFETY: gdext asks for `unsafe` because it cannot vouch for the engine or for scripts.
#[gdextension]
unsafe impl ExtensionLibrary for NsBackpackExtension {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            settings::register();
            if !in_editor() {
                net::Hub::start_main_soon();
            }
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            save::shut_down();
            net::Hub::forget_all();
            items::catalog::clear();
        }
    }
}

fn in_editor() -> bool {
    static IN_EDITOR: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
    *IN_EDITOR.get_or_init(|| Engine::singleton().is_editor_hint())
}
