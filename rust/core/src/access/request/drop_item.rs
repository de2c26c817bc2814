use serde::{Deserialize, Serialize};

use super::{Handler, required};
use crate::access::{Agent, Answer};
use crate::commit::{self, Inventory};
use crate::item::ItemId;
use crate::refusal::Refusal;
use crate::rules::{Landing, Workbench};

/// Makes a world item of an item, or of a part of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drop<I> {
    /// The inventory that has the item.
    pub source: I,
    /// The item.
    pub id: ItemId,
    /// How many; `None` for the whole stack.
    pub units: Option<u64>,
}

impl<I> Drop<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<Drop<J>> {
        Some(Drop {
            source: name(self.source)?,
            id: self.id,
            units: self.units,
        })
    }
}

impl Handler for Drop<Inventory> {
    fn name(&self) -> Option<&'static str> {
        Some("drop")
    }

    fn rearranges(&self) -> Option<[&Inventory; 2]> {
        None
    }

    fn ids(&mut self) -> Vec<&mut ItemId> {
        vec![&mut self.id]
    }

    fn is_predictable(&self) -> bool {
        true
    }

    fn check(&self, agent: &Agent) -> Result<(), Refusal> {
        agent.check_item(&self.source, self.name(), self.id, self.units)
    }

    fn check_rules(&self, _: Option<&Agent>) -> Result<Landing, Refusal> {
        Ok(Landing::Settles)
    }

    fn carry_out(&self, agent: Option<&Agent>) -> Result<Answer, Refusal> {
        let host = required(agent)?.host();
        let fill = |ground: &Inventory| self.source.drop_into(self.id, self.units, ground);
        match commit::is_rehearsing() {
            // A prediction makes no world item.
            true => fill(&Workbench::new(&self.source, 1)?.0)?,
            false => commit::atomically(|| host.spawn_drop(&fill))?,
        }
        Ok(Answer::OK)
    }
}
