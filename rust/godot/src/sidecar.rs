//! Rust state that is found by an object's id.
//!
//! With `experimental-threads`, every `bind()` takes two locks and makes a system call, which costs
//! more than most inventory calls do. What those calls need is kept here, so that they bind nothing.

use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Any thread may reach any value, so one in a `static` must be `Send`.
pub struct Sidecar<T>(Mutex<FxHashMap<InstanceId, T>>);

/// A field of the object, which takes the value along when the object is freed.
pub struct SidecarEntry<T: 'static> {
    sidecar: &'static Sidecar<T>,
    id: InstanceId,
}

impl<T> Sidecar<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(FxHashMap::with_hasher(FxBuildHasher)))
    }

    pub fn attach(&'static self, id: InstanceId, value: T) -> SidecarEntry<T> {
        self.lock().insert(id, value);
        SidecarEntry { sidecar: self, id }
    }

    /// `access` runs under the lock, so it must not call the engine.
    pub fn with<U: GodotClass, R>(
        &self,
        object: &Gd<U>,
        access: impl FnOnce(&mut T) -> R,
    ) -> Option<R> {
        self.with_id(object.instance_id_unchecked(), access)
    }

    pub fn with_id<R>(&self, id: InstanceId, access: impl FnOnce(&mut T) -> R) -> Option<R> {
        self.lock().get_mut(&id).map(access)
    }

    /// `pick` runs under the lock, so it must not call the engine.
    pub fn pick_all<R>(&self, pick: impl Fn(&T) -> Option<R>) -> Vec<R> {
        self.lock().values().filter_map(pick).collect()
    }

    fn lock(&self) -> MutexGuard<'_, FxHashMap<InstanceId, T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Drop for SidecarEntry<T> {
    fn drop(&mut self) {
        // Dropped outside the lock, since that may free other objects.
        let value = self.sidecar.lock().remove(&self.id);
        drop(value);
    }
}
