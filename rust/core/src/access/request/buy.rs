use serde::{Deserialize, Serialize};

use super::{Handler, required};
use crate::access::{Agent, Answer};
use crate::commit::Inventory;
use crate::economy::Quote;
use crate::item::{ItemId, Name};
use crate::refusal::Refusal;
use crate::rules::Landing;

/// Asks for [`Vendor::buy`](crate::Vendor::buy). The answer tells the price.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Buy<I> {
    /// The vendor, which the agent has open.
    pub vendor: I,
    /// The offer's id.
    pub offer: Name,
    /// How many times over.
    pub times: u64,
    /// The terms that the player saw.
    pub seen: Quote,
}

impl<I> Buy<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<Buy<J>> {
        Some(Buy {
            vendor: name(self.vendor)?,
            offer: self.offer,
            times: self.times,
            seen: self.seen,
        })
    }
}

impl Handler for Buy<Inventory> {
    fn name(&self) -> Option<&'static str> {
        Some("buy")
    }

    fn rearranges(&self) -> Option<[&Inventory; 2]> {
        None
    }

    fn ids(&mut self) -> Vec<&mut ItemId> {
        Vec::new()
    }

    fn is_predictable(&self) -> bool {
        true
    }

    fn check(&self, agent: &Agent) -> Result<(), Refusal> {
        agent.check_vendor(&self.vendor, self.name())
    }

    fn check_rules(&self, agent: Option<&Agent>) -> Result<Landing, Refusal> {
        self.rehearse(agent)
    }

    fn carry_out(&self, agent: Option<&Agent>) -> Result<Answer, Refusal> {
        required(agent)?.deal_with(&self.vendor, |vendor, customer| {
            vendor.buy(&self.offer, self.times, self.seen, customer)
        })
    }
}
