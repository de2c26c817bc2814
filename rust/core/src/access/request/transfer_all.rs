use serde::{Deserialize, Serialize};

use super::Handler;
use crate::access::{Agent, Answer, Details};
use crate::commit::Inventory;
use crate::item::ItemId;
use crate::refusal::Refusal;
use crate::rules::{Landing, Pins};

/// Asks for [`Inventory::transfer_all`]. The answer tells how many units moved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TransferAll<I> {
    /// The inventory that has the items.
    pub source: I,
    /// The inventory that they go to.
    pub target: I,
    /// Only the kinds that the target has move.
    pub only_matching: bool,
}

impl<I> TransferAll<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<TransferAll<J>> {
        Some(TransferAll {
            source: name(self.source)?,
            target: name(self.target)?,
            only_matching: self.only_matching,
        })
    }
}

impl Handler for TransferAll<Inventory> {
    /// To a veto it is so many transfers, so one that forbids those forbids this.
    fn name(&self) -> Option<&'static str> {
        Some("transfer")
    }

    fn rearranges(&self) -> Option<[&Inventory; 2]> {
        Some([&self.source, &self.target])
    }

    fn ids(&mut self) -> Vec<&mut ItemId> {
        Vec::new()
    }

    fn empties(&self) -> Option<&Inventory> {
        Some(&self.source)
    }

    fn check(&self, agent: &Agent) -> Result<(), Refusal> {
        agent.check_access(&self.source)?;
        agent.check_access(&self.target)
    }

    fn check_rules(&self, _: Option<&Agent>) -> Result<Landing, Refusal> {
        Ok(Landing::Settles)
    }

    fn carry_out(&self, agent: Option<&Agent>) -> Result<Answer, Refusal> {
        let check = |id| agent.map_or(Ok(()), |agent| agent.check_within_reach(&self.source, id));
        // A dead player's pins were not meant for whoever loots them.
        let pins = match agent.is_some_and(|agent| agent.is_looting_body(&self.source)) {
            true => Pins::Ignored,
            false => Pins::Heeded,
        };
        let moved = self
            .source
            .transfer_all_but(&self.target, self.only_matching, pins, &check)?;
        Ok(Details::Moved(moved).into())
    }
}
