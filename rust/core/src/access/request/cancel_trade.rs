use serde::{Deserialize, Serialize};

use super::{Handler, required};
use crate::access::{Agent, Answer};
use crate::commit::Inventory;
use crate::item::ItemId;
use crate::refusal::Refusal;
use crate::rules::Landing;

/// Calls off the agent's trade and its own invitation, and declines all invitations to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CancelTrade;

impl CancelTrade {
    pub(super) fn rename<I, J>(self, _: impl Fn(I) -> Option<J>) -> Option<Self> {
        Some(self)
    }
}

impl Handler for CancelTrade {
    fn name(&self) -> Option<&'static str> {
        Some("trade")
    }

    fn rearranges(&self) -> Option<[&Inventory; 2]> {
        None
    }

    fn ids(&mut self) -> Vec<&mut ItemId> {
        Vec::new()
    }

    fn check(&self, agent: &Agent) -> Result<(), Refusal> {
        agent.required_trader().map(drop)
    }

    fn check_rules(&self, _: Option<&Agent>) -> Result<Landing, Refusal> {
        Ok(Landing::Settles)
    }

    fn carry_out(&self, agent: Option<&Agent>) -> Result<Answer, Refusal> {
        required(agent)?
            .required_trader()?
            .call_off(Refusal::Cancelled);
        Ok(Answer::OK)
    }
}
