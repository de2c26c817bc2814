use serde::{Deserialize, Serialize};

use super::{Handler, Timing, required};
use crate::access::{Agent, Answer, Details};
use crate::commit::{self, Inventory, Portion};
use crate::item::ItemId;
use crate::refusal::{Refusal, require};
use crate::rules::Landing;

/// Takes what fits of a world item into the agent's own inventories, in their order, and leaves
/// the rest. The answer tells how many units moved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PickUp<I> {
    /// The world item.
    pub source: I,
}

impl<I> PickUp<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<PickUp<J>> {
        Some(PickUp {
            source: name(self.source)?,
        })
    }
}

impl Handler for PickUp<Inventory> {
    fn name(&self) -> Option<&'static str> {
        Some("pick_up")
    }

    fn rearranges(&self) -> Option<[&Inventory; 2]> {
        None
    }

    fn ids(&mut self) -> Vec<&mut ItemId> {
        Vec::new()
    }

    fn is_predictable(&self) -> bool {
        true
    }

    fn timing(&self, _: &Agent) -> Timing<'_> {
        Timing::Measured
    }

    fn check(&self, agent: &Agent) -> Result<(), Refusal> {
        require(self.source.is_world_item(), Refusal::NoAccess)?;
        agent.check_chest(&self.source)?;
        let portion = Portion::take(&self.source, self.lying_item()?, None)?;
        agent.check_veto(&self.source, self.name(), Some(&portion), None)
    }

    fn check_rules(&self, _: Option<&Agent>) -> Result<Landing, Refusal> {
        Ok(Landing::Settles)
    }

    fn carry_out(&self, agent: Option<&Agent>) -> Result<Answer, Refusal> {
        let agent = required(agent)?;
        commit::atomically(|| {
            let id = self.lying_item()?;
            let (mut moved, mut first_refusal) = (0, None);
            for own in agent.own().into_iter().filter(Inventory::takes_pick_ups) {
                if self.source.tree().item(id).is_none() {
                    break;
                }
                let access = agent.check_access(&own);
                match access.and_then(|()| self.source.transfer(id, None, &own)) {
                    Ok(units) => moved += units,
                    Err(refusal) => first_refusal = first_refusal.or(Some(refusal)),
                }
            }
            require(moved > 0, first_refusal.unwrap_or(Refusal::NoRoom))?;
            Ok(Details::Moved(moved).into())
        })
    }
}

impl PickUp<Inventory> {
    fn lying_item(&self) -> Result<ItemId, Refusal> {
        let id = self.source.tree().slot(0).map(|item| item.id);
        id.ok_or(Refusal::NoAccess)
    }
}
