//! Keeps `StringName`s that every change needs, since making one takes a global lock and a lookup.

use std::sync::{Arc, Mutex, PoisonError, Weak};

/// It holds them weakly: a plain static would outlive the engine, and be reported as a leak.
pub struct NameCache<T>(Mutex<Weak<T>>);

impl<T> NameCache<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(Weak::new()))
    }

    pub fn get_or_init(&self, init: impl FnOnce() -> T) -> Arc<T> {
        let mut cached = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        cached.upgrade().unwrap_or_else(|| {
            let names = Arc::new(init());
            *cached = Arc::downgrade(&names);
            names
        })
    }
}
