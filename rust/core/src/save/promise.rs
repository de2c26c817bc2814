//! A result that comes later.

use std::cell::RefCell;
use std::rc::Rc;

use super::SaveError;

/// Shared by whoever waits for a result and whoever will have it.
pub struct Promise<T>(Rc<RefCell<Option<Result<T, SaveError>>>>);

impl<T> Promise<T> {
    /// One that has its result already.
    pub fn of(result: Result<T, SaveError>) -> Self {
        Self(Rc::new(RefCell::new(Some(result))))
    }

    /// Gives it its result, unless it has one.
    pub fn keep(&self, result: Result<T, SaveError>) {
        self.0.borrow_mut().get_or_insert(result);
    }

    /// Whether [`take`](Self::take) has something.
    pub fn is_kept(&self) -> bool {
        self.0.borrow().is_some()
    }

    /// The result, once.
    pub fn take(&self) -> Option<Result<T, SaveError>> {
        self.0.take()
    }
}

impl<T> Default for Promise<T> {
    fn default() -> Self {
        Self(Rc::default())
    }
}

impl<T> Clone for Promise<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}
