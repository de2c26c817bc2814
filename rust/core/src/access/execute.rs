//! Carries out a request for a player.

use super::{Agent, Answer, PeerId, Request};
use crate::commit::{self, Acting, Inventory};
use crate::refusal::{Refusal, require};

impl Agent {
    /// Carries out what `sender` asks of this agent, if every rule agrees. For the server to call.
    pub fn execute(&self, sender: PeerId, request: &Request<Inventory>) -> Answer {
        let handler = request.handler();
        let run = || {
            require(sender == self.peer(), Refusal::NoAccess)?;
            // A view can always be closed: death has closed it already.
            if !matches!(request, Request::Close(_)) {
                self.check_can_act()?;
            }
            handler.check(self)?;
            handler.carry_out(Some(self))
        };
        self.act(handler.name(), run).unwrap_or_else(Answer::from)
    }

    /// Runs `body` on its behalf, so that the places which an item would enter ask about `action`.
    pub(super) fn act<T>(&self, action: Option<&'static str>, body: impl FnOnce() -> T) -> T {
        let actor = self.actor();
        commit::act_as(Some(Acting { actor, action }), body)
    }
}
