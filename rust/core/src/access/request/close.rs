use serde::{Deserialize, Serialize};

use super::{Handler, required};
use crate::access::{Agent, Answer};
use crate::commit::Inventory;
use crate::item::ItemId;
use crate::refusal::Refusal;
use crate::rules::Landing;

/// Asks for [`Agent::close_loot`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Close;

impl Close {
    pub(super) fn rename<I, J>(self, _: impl Fn(I) -> Option<J>) -> Option<Self> {
        Some(self)
    }
}

impl Handler for Close {
    fn name(&self) -> Option<&'static str> {
        None
    }

    fn rearranges(&self) -> Option<[&Inventory; 2]> {
        None
    }

    fn ids(&mut self) -> Vec<&mut ItemId> {
        Vec::new()
    }

    /// Death has closed its views already.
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
        required(agent)?.close_loot();
        Ok(Answer::OK)
    }
}
