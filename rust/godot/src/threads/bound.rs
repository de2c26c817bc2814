//! State that is dropped on the right thread, whichever one frees its object.

use std::any::Any;
use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::prelude::*;

use super::{NODE_PINS, ThreadPin, refuse_pinned};
use crate::sidecar::SidecarEntry;

/// An object's core handles. `Deref` is for code that has already checked the thread.
pub struct ThreadBound<T: 'static> {
    value: ManuallyDrop<T>,
    pin: ThreadPin,
    node: Option<SidecarEntry<ThreadPin>>,
}

/// The state of a pinned object that another thread has freed.
struct DeferredDrop(#[expect(dead_code)] Box<dyn Any>);

// SAFETY: the value is pinned to the main thread. Another thread only moves it here, which touches
// no reference count, and the main thread drops it.
unsafe impl Send for DeferredDrop {}

fn deferred() -> MutexGuard<'static, Vec<DeferredDrop>> {
    static DEFERRED: Mutex<Vec<DeferredDrop>> = Mutex::new(Vec::new());
    DEFERRED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// On the main thread, drops what other threads have left for it.
pub fn drop_deferred() {
    let values = std::mem::take(&mut *deferred());
    drop(values);
}

impl<T> ThreadBound<T> {
    pub fn new(pin: &ThreadPin, value: T) -> Self {
        Self {
            value: ManuallyDrop::new(value),
            pin: pin.clone(),
            node: None,
        }
    }

    /// Also makes `pin` the one that [`guard`](super::guard) asks about `node`. A node has one such.
    pub fn for_node<U: GodotClass>(node: &Gd<U>, pin: &ThreadPin, value: T) -> Self {
        let mut bound = Self::new(pin, value);
        bound.node = Some(NODE_PINS.attach(node.instance_id_unchecked(), pin.clone()));
        bound
    }

    pub fn thread_pin(&self) -> &ThreadPin {
        &self.pin
    }

    /// The value, or `None` with an error if this thread may not use it.
    pub fn get(&self) -> Option<&T> {
        if !self.pin.allows_this_thread() {
            refuse_pinned("object");
            return None;
        }
        Some(&self.value)
    }
}

impl<T> Deref for ThreadBound<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for ThreadBound<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T> Drop for ThreadBound<T> {
    fn drop(&mut self) {
        // SAFETY: the field is never used again.
        let value = unsafe { ManuallyDrop::take(&mut self.value) };
        if self.pin.allows_this_thread() {
            return drop(value);
        }
        // Any thread may hold the last reference to a `RefCounted`, but freeing a node is a call.
        if self.node.is_some() {
            godot_error!(
                "NsBackpack: a node that has been in the scene tree can only be freed on the main \
                 thread. Use queue_free()."
            );
        }
        deferred().push(DeferredDrop(Box::new(value)));
    }
}
