use serde::{Deserialize, Serialize};

use super::{Handler, required};
use crate::access::{Agent, Answer};
use crate::commit::{Inventory, Portion};
use crate::item::ItemId;
use crate::refusal::Refusal;
use crate::rules::Landing;

/// Asks for [`Vendor::buy_item`](crate::Vendor::buy_item). The answer tells the price.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BuyItem<I> {
    /// The vendor, which the agent has open.
    pub vendor: I,
    /// The item, in the vendor's inventory.
    pub id: ItemId,
    /// How many; `None` for the whole stack.
    pub units: Option<u64>,
    /// The price that the player saw.
    pub price: u64,
}

impl<I> BuyItem<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<BuyItem<J>> {
        Some(BuyItem {
            vendor: name(self.vendor)?,
            id: self.id,
            units: self.units,
            price: self.price,
        })
    }
}

impl Handler for BuyItem<Inventory> {
    fn name(&self) -> Option<&'static str> {
        Some("buy")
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
        let portion = Portion::take(&self.vendor, self.id, self.units)?;
        agent.check_veto(&self.vendor, self.name(), Some(&portion), None)
    }

    fn check_rules(&self, agent: Option<&Agent>) -> Result<Landing, Refusal> {
        self.rehearse(agent)
    }

    fn carry_out(&self, agent: Option<&Agent>) -> Result<Answer, Refusal> {
        required(agent)?.deal_with(&self.vendor, |vendor, customer| {
            vendor.buy_item(self.id, self.units, self.price, customer)
        })
    }
}
