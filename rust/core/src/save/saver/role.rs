//! Which peer has an inventory's file.

use super::FileOwner;
use crate::access::{Agent, PeerId};
use crate::commit::Inventory;

/// What one peer has to do with one save.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SaveRole {
    /// It has both the inventory and the file.
    Local,
    /// It is the server, and a client has the file.
    Receiver,
    /// It is the client that has the file.
    Sender,
    None,
}

impl SaveRole {
    pub fn of(peer: PeerId, inventory: &Inventory, file_owner: FileOwner) -> Self {
        let is_ours = owner_on(peer, inventory).is_some();
        let is_anothers = !is_ours && !inventory.owners().is_empty() && inventory.is_replicated();
        match (file_owner, inventory.check_writable().is_ok()) {
            (FileOwner::Player, true) if is_anothers => Self::Receiver,
            (FileOwner::Player, false) if is_ours && inventory.is_following() => Self::Sender,
            (_, true) => Self::Local,
            (_, false) => Self::None,
        }
    }

    pub fn has_file(self) -> bool {
        matches!(self, Self::Local | Self::Sender)
    }
}

/// The agent of `peer` that owns `inventory`.
pub(super) fn owner_on(peer: PeerId, inventory: &Inventory) -> Option<Agent> {
    let mut owners = inventory.owners().into_iter();
    owners.find(|agent| agent.peer() == peer)
}
