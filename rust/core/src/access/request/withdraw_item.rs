use serde::{Deserialize, Serialize};

use super::{Handler, required};
use crate::access::{Agent, Answer};
use crate::commit::Inventory;
use crate::item::ItemId;
use crate::refusal::Refusal;
use crate::rules::Landing;

/// Takes an item out of the agent's offer in a trade.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WithdrawItem {
    /// The item.
    pub id: ItemId,
}

impl WithdrawItem {
    pub(super) fn rename<I, J>(self, _: impl Fn(I) -> Option<J>) -> Option<Self> {
        Some(self)
    }
}

impl Handler for WithdrawItem {
    fn name(&self) -> Option<&'static str> {
        Some("trade")
    }

    fn rearranges(&self) -> Option<[&Inventory; 2]> {
        None
    }

    fn ids(&mut self) -> Vec<&mut ItemId> {
        vec![&mut self.id]
    }

    fn check(&self, agent: &Agent) -> Result<(), Refusal> {
        agent.required_trader().map(drop)
    }

    fn check_rules(&self, _: Option<&Agent>) -> Result<Landing, Refusal> {
        Ok(Landing::Settles)
    }

    fn carry_out(&self, agent: Option<&Agent>) -> Result<Answer, Refusal> {
        required(agent)?.required_trader()?.withdraw(self.id)?;
        Ok(Answer::OK)
    }
}
