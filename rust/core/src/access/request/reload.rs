use serde::{Deserialize, Serialize};

use super::Handler;
use crate::access::{Agent, Answer};
use crate::commit::Inventory;
use crate::item::{ItemId, Location};
use crate::refusal::Refusal;
use crate::rules::Landing;

/// Asks for [`Inventory::reload`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reload<I> {
    /// The inventory that has the gun.
    pub source: I,
    /// The gun.
    pub gun: ItemId,
}

impl<I> Reload<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<Reload<J>> {
        Some(Reload {
            source: name(self.source)?,
            gun: self.gun,
        })
    }
}

impl Handler for Reload<Inventory> {
    fn name(&self) -> Option<&'static str> {
        Some("reload")
    }

    fn rearranges(&self) -> Option<[&Inventory; 2]> {
        Some([&self.source, &self.source])
    }

    fn ids(&mut self) -> Vec<&mut ItemId> {
        vec![&mut self.gun]
    }

    fn check(&self, agent: &Agent) -> Result<(), Refusal> {
        agent.check_item(&self.source, self.name(), self.gun, None)
    }

    fn check_rules(&self, _: Option<&Agent>) -> Result<Landing, Refusal> {
        Ok(Landing::Settles)
    }

    fn carry_out(&self, agent: Option<&Agent>) -> Result<Answer, Refusal> {
        let is_in_reach =
            |id| agent.is_none_or(|agent| agent.check_within_reach(&self.source, id).is_ok());
        self.source.reload_from(self.gun, &is_in_reach)?;
        Ok(Answer::OK)
    }

    fn aimed_mount(&self) -> Option<(&Inventory, Location)> {
        let firearm = self
            .source
            .tree()
            .item(self.gun)?
            .definition()
            .firearm
            .clone()?;
        Some((
            &self.source,
            Location::in_slot(self.gun, firearm.magazine_slot),
        ))
    }
}
