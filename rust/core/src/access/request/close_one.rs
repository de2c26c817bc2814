use serde::{Deserialize, Serialize};

use super::{Handler, required};
use crate::access::{Agent, Answer};
use crate::commit::Inventory;
use crate::item::ItemId;
use crate::refusal::Refusal;
use crate::rules::Landing;

/// Asks for [`Agent::close_one`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CloseOne<I> {
    /// The inventory to close.
    pub target: I,
}

impl<I> CloseOne<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<CloseOne<J>> {
        Some(CloseOne {
            target: name(self.target)?,
        })
    }
}

impl Handler for CloseOne<Inventory> {
    fn name(&self) -> Option<&'static str> {
        None
    }

    fn rearranges(&self) -> Option<[&Inventory; 2]> {
        None
    }

    fn ids(&mut self) -> Vec<&mut ItemId> {
        Vec::new()
    }

    fn needs_life(&self) -> bool {
        false
    }

    fn check(&self, _: &Agent) -> Result<(), Refusal> {
        Ok(())
    }

    fn check_rules(&self, _: Option<&Agent>) -> Result<Landing, Refusal> {
        Ok(Landing::Settles)
    }

    fn carry_out(&self, agent: Option<&Agent>) -> Result<Answer, Refusal> {
        required(agent)?.close_one(&self.target);
        Ok(Answer::OK)
    }
}
