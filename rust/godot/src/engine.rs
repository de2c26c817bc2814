//! Facts about the running engine.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use godot::classes::{Engine, SceneTree};
use godot::prelude::*;

pub fn in_editor() -> bool {
    static IN_EDITOR: LazyLock<bool> = LazyLock::new(|| Engine::singleton().is_editor_hint());
    *IN_EDITOR
}

/// Real time, which goes on while the tree is paused.
pub fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// The scene tree's root, if the main loop is a scene tree.
pub fn root() -> Option<Gd<Node>> {
    let tree = Engine::singleton().get_main_loop()?.try_cast::<SceneTree>();
    Some(tree.ok()?.get_root()?.upcast())
}
