//! Refuses calls from the wrong thread.
//!
//! The core's handles are `Rc`s, and a hub or a save works on them each frame without a lock. So an
//! object is free to move between threads only until it is *pinned* to the main one.
//!
//! A node class keeps its state in a [`ThreadBound::for_node`], and pins it on entering the tree.
//! Its methods, getters and setters take `gd_self`, and begin with [`guard`] or [`read`]; the getters
//! are listed in [`unbound_getters`]. A call that needs the hubs or the saves whatever its object, as
//! a static one may, begins with [`require_main`].

mod bound;
mod getters;
mod pin;

use std::cell::Cell;
use std::fmt::Display;

use godot::obj::{Bounds, bounds};
use godot::prelude::*;
pub use godot::sys::is_main_thread;

pub use self::bound::{ThreadBound, drop_deferred};
pub(crate) use self::getters::unbound_getters;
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

/// Reads from a node, or gives the default with an error if this thread may not use it.
pub fn read<T, R: Default>(node: Gd<T>, read: impl FnOnce(&T) -> R) -> R
where
    T: GodotClass + Bounds<Declarer = bounds::DeclUser>,
{
    guard(node)
        .map(|node| read(&node.bind()))
        .unwrap_or_default()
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
