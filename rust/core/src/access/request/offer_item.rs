use serde::{Deserialize, Serialize};

use super::{Handler, required};
use crate::access::{Agent, Answer};
use crate::commit::Inventory;
use crate::item::ItemId;
use crate::refusal::Refusal;
use crate::rules::Landing;

/// Adds one of the agent's items to its offer in a trade, or changes how many are offered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OfferItem<I> {
    /// The agent's own inventory that has the item.
    pub source: I,
    /// The item.
    pub id: ItemId,
    /// How many; `None` for the whole stack.
    pub units: Option<u64>,
}

impl<I> OfferItem<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<OfferItem<J>> {
        Some(OfferItem {
            source: name(self.source)?,
            id: self.id,
            units: self.units,
        })
    }
}

impl Handler for OfferItem<Inventory> {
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
        agent.check_own_item(&self.source, self.name(), self.id, self.units)
    }

    fn check_rules(&self, _: Option<&Agent>) -> Result<Landing, Refusal> {
        Ok(Landing::Settles)
    }

    fn carry_out(&self, agent: Option<&Agent>) -> Result<Answer, Refusal> {
        required(agent)?
            .required_trader()?
            .offer(&self.source, self.id, self.units)?;
        Ok(Answer::OK)
    }
}
