//! State that holds for the length of a call.

use std::cell::Cell;

/// Runs `body` with `value` in `cell`, and puts the old value back even if `body` panics.
pub fn with_value<T: Copy, R>(cell: &Cell<T>, value: T, body: impl FnOnce() -> R) -> R {
    struct RestoreOnDrop<'a, T: Copy>(&'a Cell<T>, T);

    impl<T: Copy> Drop for RestoreOnDrop<'_, T> {
        fn drop(&mut self) {
            self.0.set(self.1);
        }
    }

    let _restore = RestoreOnDrop(cell, cell.replace(value));
    body()
}
