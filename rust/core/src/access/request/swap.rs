use serde::{Deserialize, Serialize};

use super::Handler;
use crate::access::{Agent, Answer};
use crate::commit::Inventory;
use crate::item::{ItemId, Location};
use crate::refusal::Refusal;
use crate::rules::Landing;

/// Asks for [`Inventory::swap`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Swap<I> {
    /// The inventory that has the item.
    pub source: I,
    /// The item.
    pub id: ItemId,
    /// The inventory that has the other item.
    pub target: I,
    /// The other item.
    pub other: ItemId,
}

impl<I> Swap<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<Swap<J>> {
        Some(Swap {
            source: name(self.source)?,
            id: self.id,
            target: name(self.target)?,
            other: self.other,
        })
    }
}

impl Handler for Swap<Inventory> {
    fn name(&self) -> Option<&'static str> {
        Some("swap")
    }

    fn rearranges(&self) -> Option<[&Inventory; 2]> {
        Some([&self.source, &self.target])
    }

    fn ids(&mut self) -> Vec<&mut ItemId> {
        vec![&mut self.id, &mut self.other]
    }

    fn check(&self, agent: &Agent) -> Result<(), Refusal> {
        let ours = agent.accessible_portion(&self.source, self.id, None)?;
        let theirs = agent.accessible_portion(&self.target, self.other, None)?;
        agent.check_veto(&self.source, self.name(), Some(&ours), theirs.location())?;
        agent.check_veto(&self.target, self.name(), Some(&theirs), ours.location())
    }

    fn check_rules(&self, _: Option<&Agent>) -> Result<Landing, Refusal> {
        self.source.check_swap(self.id, &self.target, self.other)?;
        Ok(Landing::Settles)
    }

    fn carry_out(&self, _: Option<&Agent>) -> Result<Answer, Refusal> {
        self.source.swap(self.id, &self.target, self.other)?;
        Ok(Answer::OK)
    }

    fn aimed_mount(&self) -> Option<(&Inventory, Location)> {
        let ends = [(&self.target, self.other), (&self.source, self.id)];
        ends.into_iter().find_map(|(inventory, id)| {
            let at = inventory.tree().item(id)?.location.clone();
            at.is_mount().then_some((inventory, at))
        })
    }
}
