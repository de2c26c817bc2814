use serde::{Deserialize, Serialize};

use super::{Handler, required};
use crate::access::{Agent, Answer};
use crate::commit::Inventory;
use crate::item::ItemId;
use crate::refusal::Refusal;
use crate::rules::Landing;

/// Asks for [`Agent::open`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Open<I> {
    /// The inventory to open.
    pub target: I,
}

impl<I> Open<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<Open<J>> {
        Some(Open {
            target: name(self.target)?,
        })
    }
}

impl Handler for Open<Inventory> {
    fn name(&self) -> Option<&'static str> {
        None
    }

    fn rearranges(&self) -> Option<[&Inventory; 2]> {
        None
    }

    fn ids(&mut self) -> Vec<&mut ItemId> {
        Vec::new()
    }

    fn check(&self, _: &Agent) -> Result<(), Refusal> {
        // Opening checks for itself, since the server may open without a request.
        Ok(())
    }

    fn check_rules(&self, _: Option<&Agent>) -> Result<Landing, Refusal> {
        Ok(Landing::Settles)
    }

    fn carry_out(&self, agent: Option<&Agent>) -> Result<Answer, Refusal> {
        required(agent)?.open(&self.target)?;
        Ok(Answer::OK)
    }
}
