//! Keeps `StringName`s that every change needs, since making one takes a global lock and a lookup.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use godot::prelude::*;
use ns_backpack_core::Name;
use rustc_hash::FxHashMap;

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

/// A script may ask for any number of names.
const MOST_CONVERTED: usize = 256;

thread_local! {
    /// By the address of a name's text, which stays taken for as long as the name is kept here.
    static CONVERTED: RefCell<FxHashMap<usize, (StringName, Name)>> = RefCell::default();
}

/// The text of a name that scripts pass again and again, such as a stat's. Converting it takes
/// longer than looking the stat up.
pub fn converted(name: &StringName) -> Name {
    // SAFETY: a `StringName` is one pointer, and equal names have the same one.
    let address = unsafe { *name.string_sys().cast::<usize>() };
    CONVERTED.with_borrow_mut(|known| {
        if let Some((_, text)) = known.get(&address) {
            return text.clone();
        }
        let text = Name::from(name.to_string());
        // Another thread may outlive the engine, and its names with it.
        if godot::sys::is_main_thread() {
            if known.len() == MOST_CONVERTED {
                known.clear();
            }
            known.insert(address, (name.clone(), text.clone()));
        }
        text
    })
}

/// For the main thread, before the engine stops.
pub fn forget_converted() {
    CONVERTED.take();
}
