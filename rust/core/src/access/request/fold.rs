use serde::{Deserialize, Serialize};

use super::Handler;
use crate::access::{Agent, Answer};
use crate::commit::Inventory;
use crate::item::ItemId;
use crate::refusal::Refusal;
use crate::rules::Landing;

/// Asks for [`Inventory::set_folded`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fold<I> {
    /// The inventory that has the item.
    pub source: I,
    /// The item.
    pub id: ItemId,
    /// False unfolds it.
    pub is_folded: bool,
}

impl<I> Fold<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<Fold<J>> {
        Some(Fold {
            source: name(self.source)?,
            id: self.id,
            is_folded: self.is_folded,
        })
    }
}

impl Handler for Fold<Inventory> {
    fn name(&self) -> Option<&'static str> {
        Some("fold")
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
        self.source.check_fold(self.id, self.is_folded)?;
        Ok(Landing::Settles)
    }

    fn carry_out(&self, _: Option<&Agent>) -> Result<Answer, Refusal> {
        self.source.set_folded(self.id, self.is_folded)?;
        Ok(Answer::OK)
    }
}
