//! The Godot binding of NsBackpack.

use godot::prelude::*;

struct NsBackpackExtension;

// SAFETY: gdext asks for `unsafe` because it cannot vouch for the engine or for scripts.
#[gdextension]
unsafe impl ExtensionLibrary for NsBackpackExtension {}
