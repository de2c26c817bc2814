//! A result that comes later.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::SaveError;

type Kept<T> = Option<Result<T, SaveError>>;

/// Shared by whoever waits for a result and whoever will have it.
pub struct Promise<T>(Arc<Mutex<Kept<T>>>);

impl<T> Promise<T> {
    /// One that has its result already.
    pub fn of(result: Result<T, SaveError>) -> Self {
        Self(Arc::new(Mutex::new(Some(result))))
    }

    /// Gives it its result, unless it has one.
    pub fn keep(&self, result: Result<T, SaveError>) {
        self.lock().get_or_insert(result);
    }

    /// The result, once. It is [`SaveError::Unanswered`] if nobody is left who could keep it.
    pub fn take(&self) -> Option<Result<T, SaveError>> {
        let is_abandoned = Arc::strong_count(&self.0) == 1;
        (self.lock().take()).or(is_abandoned.then_some(Err(SaveError::Unanswered)))
    }

    fn lock(&self) -> MutexGuard<'_, Kept<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Default for Promise<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> Clone for Promise<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}
