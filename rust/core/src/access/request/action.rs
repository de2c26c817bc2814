use serde::{Deserialize, Serialize};

use super::{Handler, Timing, required};
use crate::access::{Agent, Answer};
use crate::commit::{Inventory, Portion};
use crate::item::{Data, ItemId};
use crate::refusal::{Refusal, require};
use crate::rules::Landing;

/// The longest name of an action.
const NAME_BYTES: usize = 256;

/// Something of the game's own, which [`AgentHost::handle_action`](crate::AgentHost::handle_action)
/// carries out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action<I> {
    /// The game's name for it.
    pub action: String,
    /// The inventory that it is about, if any.
    pub source: Option<I>,
    /// The item that it is about; [`ItemId::ROOT`] for none.
    pub id: ItemId,
    /// The player's own values.
    pub args: Data,
}

impl<I> Action<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<Action<J>> {
        Some(Action {
            action: self.action,
            source: match self.source {
                Some(source) => Some(name(source)?),
                None => None,
            },
            id: self.id,
            args: self.args,
        })
    }
}

impl Handler for Action<Inventory> {
    fn name(&self) -> Option<&'static str> {
        None
    }

    fn rearranges(&self) -> Option<[&Inventory; 2]> {
        None
    }

    fn ids(&mut self) -> Vec<&mut ItemId> {
        vec![&mut self.id]
    }

    fn timing(&self, _: &Agent) -> Timing<'_> {
        let item = self
            .source
            .as_ref()
            .and_then(|it| Portion::take(it, self.id, None).ok());
        Timing::Known(&self.action, item, 0.0)
    }

    fn check(&self, agent: &Agent) -> Result<(), Refusal> {
        let is_name = (1..=NAME_BYTES).contains(&self.action.len()) && !self.action.contains('\0');
        require(is_name, Refusal::Invalid)?;
        // Nothing tells which of its inventories the game is going to touch.
        require(
            agent.own().iter().all(Inventory::is_ready),
            Refusal::NotReady,
        )?;
        match &self.source {
            Some(source) => agent.check_item_or_root(source, Some(&self.action), self.id),
            None => require(self.id.is_root(), Refusal::NoAccess),
        }
    }

    fn check_rules(&self, _: Option<&Agent>) -> Result<Landing, Refusal> {
        Ok(Landing::Settles)
    }

    fn carry_out(&self, agent: Option<&Agent>) -> Result<Answer, Refusal> {
        let host = required(agent)?.host();
        let source = self.source.as_ref().filter(|_| !self.id.is_root());
        let portion = source.map(|source| Portion::take(source, self.id, None));
        let outcome = host.handle_action(&self.action, portion.transpose()?.as_ref(), &self.args);
        Ok(outcome.into())
    }
}
