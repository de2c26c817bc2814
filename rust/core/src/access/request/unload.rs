use serde::{Deserialize, Serialize};

use super::Handler;
use crate::access::{Agent, Answer};
use crate::commit::Inventory;
use crate::item::ItemId;
use crate::refusal::Refusal;
use crate::rules::Landing;

/// Asks for [`Inventory::unload`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unload<I> {
    /// The inventory that has the item.
    pub source: I,
    /// The magazine or gun.
    pub id: ItemId,
}

impl<I> Unload<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<Unload<J>> {
        Some(Unload {
            source: name(self.source)?,
            id: self.id,
        })
    }
}

impl Handler for Unload<Inventory> {
    fn name(&self) -> Option<&'static str> {
        Some("unload")
    }

    fn rearranges(&self) -> Option<[&Inventory; 2]> {
        Some([&self.source, &self.source])
    }

    fn ids(&mut self) -> Vec<&mut ItemId> {
        vec![&mut self.id]
    }

    fn check(&self, agent: &Agent) -> Result<(), Refusal> {
        agent.check_item(&self.source, self.name(), self.id, None)
    }

    fn check_rules(&self, _: Option<&Agent>) -> Result<Landing, Refusal> {
        Ok(Landing::Settles)
    }

    fn carry_out(&self, _: Option<&Agent>) -> Result<Answer, Refusal> {
        self.source.unload(self.id)?;
        Ok(Answer::OK)
    }
}
