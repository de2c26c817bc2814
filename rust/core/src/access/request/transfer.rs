use serde::{Deserialize, Serialize};

use super::Handler;
use crate::access::{Agent, Answer, Details};
use crate::commit::Inventory;
use crate::item::ItemId;
use crate::refusal::Refusal;
use crate::rules::Landing;

/// Asks for [`Inventory::transfer`]. The answer tells how many units moved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transfer<I> {
    /// The inventory that has the item.
    pub source: I,
    /// The item.
    pub id: ItemId,
    /// How many; `None` for the whole stack.
    pub units: Option<u64>,
    /// The inventory that it goes to.
    pub target: I,
}

impl<I> Transfer<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<Transfer<J>> {
        Some(Transfer {
            source: name(self.source)?,
            id: self.id,
            units: self.units,
            target: name(self.target)?,
        })
    }
}

impl Handler for Transfer<Inventory> {
    fn name(&self) -> Option<&'static str> {
        Some("transfer")
    }

    fn rearranges(&self) -> Option<[&Inventory; 2]> {
        Some([&self.source, &self.target])
    }

    fn ids(&mut self) -> Vec<&mut ItemId> {
        vec![&mut self.id]
    }

    fn check(&self, agent: &Agent) -> Result<(), Refusal> {
        agent.check_access(&self.target)?;
        agent.check_item(&self.source, self.name(), self.id, self.units)
    }

    fn check_rules(&self, _: Option<&Agent>) -> Result<Landing, Refusal> {
        (self.source).check_transfer(self.id, self.units, &self.target)?;
        Ok(Landing::Settles)
    }

    fn carry_out(&self, _: Option<&Agent>) -> Result<Answer, Refusal> {
        let moved = self.source.transfer(self.id, self.units, &self.target)?;
        Ok(Details::Moved(moved).into())
    }
}
