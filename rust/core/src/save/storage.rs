//! The few things that saving needs from a file system.

use std::any::Any;
use std::io;

/// One flat folder, such as a [`Folder`](super::Folder). Writes come from a thread of their own.
pub trait Storage: Send + Sync {
    /// At most `most_bytes + 1` bytes of a file; `None` if there is no such file.
    fn read(&self, name: &str, most_bytes: usize) -> io::Result<Option<Vec<u8>>>;
    /// Makes or overwrites a file, and returns when its bytes are on the disk.
    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()>;
    /// Replaces `to` in one step.
    fn rename(&self, from: &str, to: &str) -> io::Result<()>;
    /// Removes a file. Here and in `rename`, a missing one is [`io::ErrorKind::NotFound`].
    fn remove(&self, name: &str) -> io::Result<()>;
    /// Returns when all new names, renames and removals are on the disk.
    fn sync(&self) -> io::Result<()>;
    /// Keeps other writers out until the guard is dropped.
    fn lock(&self) -> io::Result<Box<dyn Any>>;
    /// A file's full name, for messages.
    fn describe(&self, name: &str) -> String;
}
