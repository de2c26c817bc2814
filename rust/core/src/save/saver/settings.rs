//! What a game chooses about a saver.

use std::time::Duration;

/// Who has the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileOwner {
    /// The server.
    #[default]
    Server,
    /// The player whose agent owns the inventory, who sends it on joining.
    Player,
}

/// How a [`Saver`](super::Saver) behaves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SaverSettings {
    /// Names the save. Nothing is loaded or written while it is empty.
    pub key: String,
    /// Whether it loads and writes unasked. With [`FileOwner::Player`] it always loads.
    pub autosave: bool,
    /// From the first unsaved change to the write.
    pub delay: Duration,
    /// Who has the file.
    pub file_owner: FileOwner,
    /// Whether its owner's death erases the save, and stops the saver until the owner lives again.
    pub erase_on_death: bool,
    /// Whether the inventory keeps its number of slots when it loads, in place of the saved one.
    pub keep_size: bool,
}

impl SaverSettings {
    /// The server loads it, writes it a second after a change, and erases it on its owner's death.
    pub fn new(key: impl Into<String>) -> Self {
        Self {
            key: key.into(),
            autosave: true,
            delay: Duration::from_secs(1),
            file_owner: FileOwner::Server,
            erase_on_death: true,
            keep_size: false,
        }
    }
}
