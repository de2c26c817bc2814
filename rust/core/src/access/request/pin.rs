use serde::{Deserialize, Serialize};

use super::Handler;
use crate::access::{Agent, Answer};
use crate::commit::Inventory;
use crate::item::ItemId;
use crate::refusal::{Refusal, require};
use crate::rules::Landing;

/// Asks for [`Inventory::set_pinned`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pin<I> {
    /// The inventory that has the item.
    pub source: I,
    /// The item.
    pub id: ItemId,
    /// False takes the pin off.
    pub is_pinned: bool,
}

impl<I> Pin<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<Pin<J>> {
        Some(Pin {
            source: name(self.source)?,
            id: self.id,
            is_pinned: self.is_pinned,
        })
    }
}

impl Handler for Pin<Inventory> {
    fn name(&self) -> Option<&'static str> {
        Some("pin")
    }

    fn rearranges(&self) -> Option<[&Inventory; 2]> {
        Some([&self.source, &self.source])
    }

    fn ids(&mut self) -> Vec<&mut ItemId> {
        vec![&mut self.id]
    }

    fn check(&self, agent: &Agent) -> Result<(), Refusal> {
        // A pin on loot would keep it from the next player's Take All.
        require(
            agent.own().contains(&self.source) || !self.is_pinned,
            Refusal::NoAccess,
        )?;
        agent.check_item(&self.source, self.name(), self.id, None)
    }

    fn check_rules(&self, _: Option<&Agent>) -> Result<Landing, Refusal> {
        Ok(Landing::Settles)
    }

    fn carry_out(&self, _: Option<&Agent>) -> Result<Answer, Refusal> {
        self.source.set_pinned(self.id, self.is_pinned)?;
        Ok(Answer::OK)
    }
}
