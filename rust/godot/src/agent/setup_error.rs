//! Errors in a game's set-up, whose refusals would read like a matter of reach or room.

use ns_backpack_core::{Agent, Inventory, Outcome, Refusal, Request};

use super::{NodeAgent, is_local};

#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error(
        "its requests from this peer are refused, because its peer_id is {0}. Set peer_id on the \
         server; set_multiplayer_authority() does not."
    )]
    OtherPeer(i32),
    #[error("it has no backpack to pick things up into. Add one to backpacks.")]
    NoBackpack,
    #[error("it cannot drop. That needs a 2D or 3D body, and an NsWorldItemSpawner in the level.")]
    NoSpawner,
    #[error("it has no _handle_action() for the action {0:?}. Define that in its script.")]
    NoHandler(String),
}

impl SetupError {
    /// What the peer that makes a request can tell is wrong.
    pub fn in_request(agent: &Agent, request: &Request<Inventory>) -> Option<Self> {
        match request {
            Request::PickUp(_) if agent.own().is_empty() => Some(Self::NoBackpack),
            Request::Drop(_) if NodeAgent::of(agent)?.drop_target().is_none() => {
                Some(Self::NoSpawner)
            }
            _ => None,
        }
    }

    /// Not before the answer, since a new `peer_id` may still be on its way.
    pub fn in_answer(agent: &Agent, outcome: Outcome) -> Option<Self> {
        let is_foreign = outcome == Refusal::NoAccess.into() && !is_local(agent);
        is_foreign.then(|| Self::OtherPeer(agent.peer().0))
    }
}
