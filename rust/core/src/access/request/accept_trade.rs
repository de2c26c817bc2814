use serde::{Deserialize, Serialize};

use super::{Handler, required};
use crate::access::{Agent, Answer};
use crate::commit::Inventory;
use crate::item::ItemId;
use crate::refusal::Refusal;
use crate::rules::Landing;

/// Accepts both offers of a trade. If the partner has accepted them too, they are exchanged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AcceptTrade {
    /// That of the offers which the player saw.
    pub revision: u64,
}

impl AcceptTrade {
    pub(super) fn rename<I, J>(self, _: impl Fn(I) -> Option<J>) -> Option<Self> {
        Some(self)
    }
}

impl Handler for AcceptTrade {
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
        required(agent)?.required_trader()?.accept(self.revision)?;
        Ok(Answer::OK)
    }
}
