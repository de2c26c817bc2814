use serde::{Deserialize, Serialize};

use super::{Handler, required};
use crate::access::{Agent, Answer, RequestNumber};
use crate::commit::Inventory;
use crate::item::ItemId;
use crate::refusal::{Refusal, require};
use crate::rules::Landing;

/// Calls off a request that takes time, which is then answered `Cancelled`. It is `NotFound` if
/// there is none any more.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cancel {
    /// `None` for all.
    pub request: Option<RequestNumber>,
}

impl Cancel {
    pub(super) fn rename<I, J>(self, _: impl Fn(I) -> Option<J>) -> Option<Self> {
        Some(self)
    }
}

impl Handler for Cancel {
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
        Ok(())
    }

    fn check_rules(&self, _: Option<&Agent>) -> Result<Landing, Refusal> {
        Ok(Landing::Settles)
    }

    fn carry_out(&self, agent: Option<&Agent>) -> Result<Answer, Refusal> {
        require(required(agent)?.unschedule(self.request), Refusal::NotFound)?;
        Ok(Answer::OK)
    }
}
