//! Locks on whole files, which end when their program does.

use std::fs::{File, TryLockError};
use std::io::ErrorKind;

/// It holds nothing on a file system without locks, which must still take saves.
pub(super) struct FileLock(File);

impl FileLock {
    /// Waits for any other holder.
    pub fn take(file: File) -> Self {
        while calls::lock(&file).is_err_and(|error| error.kind() == ErrorKind::Interrupted) {}
        Self(file)
    }

    /// `None` if there is another holder.
    pub fn try_take(file: File) -> Option<Self> {
        match calls::try_lock(&file) {
            Err(TryLockError::WouldBlock) => None,
            Ok(()) | Err(TryLockError::Error(_)) => Some(Self(file)),
        }
    }
}

impl Drop for FileLock {
    /// Closing is not enough: Windows may then take its time, and a forked process shares the file.
    fn drop(&mut self) {
        let _ = calls::unlock(&self.0);
    }
}

#[cfg(not(target_os = "android"))]
use File as calls;

/// Android has `flock`, but Rust's standard library says that it has no locks.
#[cfg(target_os = "android")]
mod calls {
    use std::fs::{File, TryLockError};
    use std::io;

    use rustix::fs::{FlockOperation, flock};
    use rustix::io::Errno;

    pub fn lock(file: &File) -> io::Result<()> {
        Ok(flock(file, FlockOperation::LockExclusive)?)
    }

    pub fn try_lock(file: &File) -> Result<(), TryLockError> {
        flock(file, FlockOperation::NonBlockingLockExclusive).map_err(|error| match error {
            Errno::WOULDBLOCK => TryLockError::WouldBlock,
            other => TryLockError::Error(other.into()),
        })
    }

    pub fn unlock(file: &File) -> io::Result<()> {
        Ok(flock(file, FlockOperation::Unlock)?)
    }
}
