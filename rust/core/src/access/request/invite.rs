use serde::{Deserialize, Serialize};

use super::{Handler, required};
use crate::access::{Agent, Answer};
use crate::commit::Inventory;
use crate::item::ItemId;
use crate::refusal::Refusal;
use crate::rules::Landing;

/// Asks another player to trade. The trade begins once each has invited the other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Invite<I> {
    /// Any inventory that the other player owns.
    pub partner: I,
}

impl<I> Invite<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<Invite<J>> {
        Some(Invite {
            partner: name(self.partner)?,
        })
    }
}

impl Handler for Invite<Inventory> {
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
        agent
            .required_trader()?
            .find_partner(&self.partner)
            .map(drop)
    }

    fn check_rules(&self, _: Option<&Agent>) -> Result<Landing, Refusal> {
        Ok(Landing::Settles)
    }

    fn carry_out(&self, agent: Option<&Agent>) -> Result<Answer, Refusal> {
        let trader = required(agent)?.required_trader()?;
        trader.invite(&trader.find_partner(&self.partner)?)?;
        Ok(Answer::OK)
    }
}
