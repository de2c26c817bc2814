use serde::{Deserialize, Serialize};

use super::{Handler, required};
use crate::access::{Agent, Answer};
use crate::commit::Inventory;
use crate::item::ItemId;
use crate::refusal::Refusal;
use crate::rules::Landing;

/// Asks for [`Vendor::sell`](crate::Vendor::sell). The answer tells the price.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sell<I> {
    /// The vendor, which the agent has open.
    pub vendor: I,
    /// The agent's own inventory that has the item.
    pub source: I,
    /// The item.
    pub id: ItemId,
    /// How many; `None` for the whole stack.
    pub units: Option<u64>,
    /// The price that the player saw.
    pub price: u64,
}

impl<I> Sell<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<Sell<J>> {
        Some(Sell {
            vendor: name(self.vendor)?,
            source: name(self.source)?,
            id: self.id,
            units: self.units,
            price: self.price,
        })
    }
}

impl Handler for Sell<Inventory> {
    fn name(&self) -> Option<&'static str> {
        Some("sell")
    }

    fn rearranges(&self) -> Option<[&Inventory; 2]> {
        None
    }

    fn ids(&mut self) -> Vec<&mut ItemId> {
        vec![&mut self.id]
    }

    fn is_predictable(&self) -> bool {
        true
    }

    fn check(&self, agent: &Agent) -> Result<(), Refusal> {
        agent.check_vendor(&self.vendor, self.name())?;
        agent.check_own_item(&self.source, self.name(), self.id, self.units)
    }

    fn check_rules(&self, agent: Option<&Agent>) -> Result<Landing, Refusal> {
        self.rehearse(agent)
    }

    fn carry_out(&self, agent: Option<&Agent>) -> Result<Answer, Refusal> {
        required(agent)?.deal_with(&self.vendor, |vendor, customer| {
            vendor.sell(&self.source, self.id, self.units, self.price, customer)
        })
    }
}
