//! Which peer has an inventory's file.

use super::Custody;
use crate::{Agent, Inventory, PeerId};

/// What one peer has to do with one save.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Duty {
    /// It has both the inventory and the file.
    Keep,
    /// It is the server, and a client has the file.
    Receive,
    /// It is the client that has the file.
    Send,
    None,
}

impl Duty {
    pub fn of(peer: PeerId, inventory: &Inventory, custody: Custody) -> Self {
        let is_ours = owner_on(peer, inventory).is_some();
        let is_anothers = !is_ours && !inventory.owners().is_empty() && inventory.is_replicated();
        match (custody, inventory.check_writable().is_ok()) {
            (Custody::Player, true) if is_anothers => Self::Receive,
            (Custody::Player, false) if is_ours && inventory.is_following() => Self::Send,
            (_, true) => Self::Keep,
            (_, false) => Self::None,
        }
    }

    pub fn has_file(self) -> bool {
        matches!(self, Self::Keep | Self::Send)
    }
}

/// The agent of `peer` that owns `inventory`.
pub(super) fn owner_on(peer: PeerId, inventory: &Inventory) -> Option<Agent> {
    let mut owners = inventory.owners().into_iter();
    owners.find(|agent| agent.peer() == peer)
}
