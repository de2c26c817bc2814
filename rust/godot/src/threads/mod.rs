//! Refuses calls from the wrong thread.
//!
//! The core's handles are `Rc`s, and a hub or a save works on them each frame without a lock. So an
//! object is free to move between threads only until it is *pinned* to the main one.
//!
//! A node class keeps its state in a [`ThreadBound::for_node`], and pins it on entering the tree.
//! What changes it takes `gd_self` and begins with [`guard`]. What only reads it takes `&self` and
//! begins with [`ThreadBound::get`]. A call that needs the hubs or the saves whatever its object, as a
//! static one may, begins with [`require_main`].
//!
//! gdext binds the node before a read is refused. If that overlaps a shared bind of the main thread
//! and outlasts it, godot-cell 0.5.5 takes it for the main thread's own, and a mutable bind there
//! panics instead of waiting. So a node's state is in cells, and nothing calls `bind_mut()` on it.
//!
//! That leaves the bind that gdext takes for each notification. Reads cannot avoid theirs: a
//! property's getter must take `&self`, and `gd_self` panics in the notification after `PREDELETE`,
//! when the engine has already forgotten the node's class.

mod bound;
mod pin;

use std::cell::Cell;
use std::fmt::Display;

use godot::prelude::*;
pub use godot::sys::is_main_thread;

pub use self::bound::{ThreadBound, drop_deferred};
pub use self::pin::ThreadPin;
use crate::convert::IntoGd;
use crate::sidecar::Sidecar;

static NODE_PINS: Sidecar<ThreadPin> = Sidecar::new();

thread_local!(static REFUSALS: Cell<u64> = const { Cell::new(0) });

/// The node, or `None` with an error if this thread may not use it. It binds nothing, since a bind
/// from a second thread can make gdext panic.
pub fn guard<T: GodotClass>(node: impl IntoGd<T>) -> Option<Gd<T>> {
    let node = node.into_gd();
    if !is_main_thread() && NODE_PINS.with(&node, |pin| pin.is_pinned()) == Some(true) {
        refuse_pinned(T::class_id());
        return None;
    }
    Some(node)
}

/// Whether this is the main thread. If not, it logs an error about `what`.
pub fn require_main(what: &str) -> bool {
    let is_main = is_main_thread();
    if !is_main {
        refuse(format_args!("{what} can only be used on the main thread."));
    }
    is_main
}

/// Logs that this thread may not use a pinned object.
pub fn refuse_pinned(what: impl Display) {
    refuse(format_args!(
        "this {what} can only be used on the main thread, because it has been in the scene tree or \
         is in use by a node."
    ));
}

/// Runs `body`, and also tells whether a call in it was refused for its thread.
pub fn watch_refusals<T>(body: impl FnOnce() -> T) -> (T, bool) {
    let before = REFUSALS.get();
    let value = body();
    (value, REFUSALS.get() != before)
}

#[cold]
fn refuse(reason: impl Display) {
    REFUSALS.set(REFUSALS.get() + 1);
    godot_error!("NsBackpack: {reason} Use call_deferred().");
}
