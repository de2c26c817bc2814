//! What a developer should hear about the network.

use super::protocol::{Malformed, PROTOCOL};
use crate::access::PeerId;
use crate::commit::Inventory;
use crate::item::Name;
use crate::refusal::Refusal;

/// Why replication does not work. Each is reported once, never per packet.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text documents it")]
pub enum NetError {
    #[error(
        "peer {} speaks inventory protocol {theirs}, and this one speaks {PROTOCOL}: run the same version of the addon on both",
        peer.0
    )]
    Protocol { peer: PeerId, theirs: u32 },
    #[error(
        "the server has item {0:?}, which this peer does not know: put its definition in an item folder, or register it in the catalogue"
    )]
    UnknownDefinition(Name),
    #[error("item {id:?} differs between the server and this peer in its {aspect}")]
    DifferentDefinition { id: Name, aspect: &'static str },
    #[error(
        "an item's definition has no id, so it cannot be replicated: give it an id and register it on every peer, or turn `replicated` off"
    )]
    UnnamedDefinition,
    #[error("an update from the server is malformed")]
    Malformed,
    #[error("an update from the server was lost on a reliable channel, so this peer syncs anew")]
    Lost,
    #[error("an update from the server does not fit the inventory: {0}")]
    Unsound(Refusal),
    #[error("this peer fell too far behind the server's updates, and syncs anew")]
    FellBehind,
    #[error(
        "a request was refused because the server has no replicated inventory at this path: unless it was just freed there or is out of this peer's interest, give the node the same path on every peer"
    )]
    Unmatched,
}

impl From<Malformed> for NetError {
    fn from(_: Malformed) -> Self {
        Self::Malformed
    }
}

/// An error, with the inventory that it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NetProblem {
    /// `None` if it is about the connection.
    pub inventory: Option<Inventory>,
    /// What is wrong.
    pub error: NetError,
}

impl NetProblem {
    pub(super) fn general(error: NetError) -> Self {
        let inventory = None;
        Self { inventory, error }
    }

    pub(super) fn about(inventory: &Inventory, error: NetError) -> Self {
        let inventory = Some(inventory.clone());
        Self { inventory, error }
    }
}
