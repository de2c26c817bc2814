//! Whether an object belongs to the main thread.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::is_main_thread;

/// A flag that is set once. Its clones are the same flag.
#[derive(Clone, Default)]
pub struct ThreadPin(Arc<PinState>);

#[derive(Default)]
struct PinState {
    is_pinned: AtomicBool,
    linked: Mutex<Vec<Weak<PinState>>>,
}

impl ThreadPin {
    pub fn is_pinned(&self) -> bool {
        self.0.is_pinned.load(Relaxed)
    }

    pub fn allows_this_thread(&self) -> bool {
        !self.is_pinned() || is_main_thread()
    }

    /// From now on, only the main thread may use the object and those linked to it.
    pub fn pin(&self) {
        if !self.0.is_pinned.swap(true, Relaxed) {
            let linked = std::mem::take(&mut *self.linked());
            for other in linked.iter().filter_map(Weak::upgrade) {
                Self(other).pin();
            }
        }
    }

    /// For two objects that share core handles: once either is pinned, both are.
    pub fn link(&self, other: &Self) {
        for (from, to) in [(self, other), (other, self)] {
            if from.is_pinned() {
                to.pin();
            } else {
                let to = Arc::downgrade(&to.0);
                let mut linked = from.linked();
                linked.retain(|old| old.strong_count() > 0 && !old.ptr_eq(&to));
                linked.push(to);
            }
        }
    }

    fn linked(&self) -> MutexGuard<'_, Vec<Weak<PinState>>> {
        self.0.linked.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
