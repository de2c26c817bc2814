use serde::{Deserialize, Serialize};

use super::{Handler, required};
use crate::access::{Agent, Answer};
use crate::commit::Inventory;
use crate::item::ItemId;
use crate::refusal::Refusal;
use crate::rules::Landing;

/// Asks for [`Station::cancel`](crate::Station::cancel), with the refund going to the agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CancelOrder<I> {
    /// The station, which the agent has open or owns.
    pub station: I,
    /// The order's id.
    pub order: u64,
}

impl<I> CancelOrder<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<CancelOrder<J>> {
        Some(CancelOrder {
            station: name(self.station)?,
            order: self.order,
        })
    }
}

impl Handler for CancelOrder<Inventory> {
    fn name(&self) -> Option<&'static str> {
        Some("cancel_order")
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
        agent.check_item_or_root(&self.station, self.name(), ItemId::ROOT)
    }

    fn check_rules(&self, agent: Option<&Agent>) -> Result<Landing, Refusal> {
        self.rehearse(agent)
    }

    fn carry_out(&self, agent: Option<&Agent>) -> Result<Answer, Refusal> {
        let station = self.station.station().ok_or(Refusal::NotAllowed)?;
        station.cancel(self.order, &required(agent)?.targets())?;
        Ok(Answer::OK)
    }
}
