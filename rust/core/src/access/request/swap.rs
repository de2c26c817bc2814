use serde::{Deserialize, Serialize};

use super::Handler;
use crate::access::{Agent, Answer};
use crate::commit::Inventory;
use crate::item::{ItemId, Location};
use crate::refusal::Refusal;
use crate::rules::Landing;

/// Asks for [`Inventory::swap_to`].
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
    /// Where the item is to lie, if not at the corner of the other.
    pub aim: Option<Location>,
}

impl<I> Swap<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<Swap<J>> {
        Some(Swap {
            source: name(self.source)?,
            id: self.id,
            target: name(self.target)?,
            other: self.other,
            aim: self.aim,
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
        let parent = self.aim.as_mut().map(|aim| &mut aim.parent);
        [&mut self.id, &mut self.other]
            .into_iter()
            .chain(parent)
            .collect()
    }

    fn destination(&self) -> Option<ItemId> {
        self.aim.as_ref().map(|aim| aim.parent)
    }

    fn check(&self, agent: &Agent) -> Result<(), Refusal> {
        let ours = agent.accessible_portion(&self.source, self.id, None)?;
        let theirs = agent.accessible_portion(&self.target, self.other, None)?;
        let destination = self.aim.as_ref().or(theirs.location());
        agent.check_veto(&self.source, self.name(), Some(&ours), destination)?;
        agent.check_veto(&self.target, self.name(), Some(&theirs), ours.location())
    }

    fn check_rules(&self, _: Option<&Agent>) -> Result<Landing, Refusal> {
        self.source
            .check_swap_to(self.id, &self.target, self.other, self.aim.as_ref())?;
        Ok(Landing::Settles)
    }

    fn carry_out(&self, _: Option<&Agent>) -> Result<Answer, Refusal> {
        self.source
            .swap_to(self.id, &self.target, self.other, self.aim.as_ref())?;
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
