//! State that most backpacks never have.

use std::cell::RefCell;

/// Takes no memory of its own until it is changed. It can be changed through a shared bind.
#[derive(Default)]
pub struct LazyBox<T>(RefCell<Option<Box<T>>>);

impl<T: Clone + Default> LazyBox<T> {
    /// A copy, or the default.
    pub fn get(&self) -> T {
        self.0.borrow().as_deref().cloned().unwrap_or_default()
    }

    pub fn set(&self, value: T) {
        // Dropped after the borrow, since freeing a resource may run its script.
        drop(self.0.replace(Some(Box::new(value))));
    }

    /// Makes the value if there is none. `access` must not run a script.
    pub fn with<R>(&self, access: impl FnOnce(&T) -> R) -> R {
        access(self.0.borrow_mut().get_or_insert_default())
    }
}
