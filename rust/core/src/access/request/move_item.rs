use serde::{Deserialize, Serialize};

use super::Handler;
use crate::access::{Agent, Answer, Details};
use crate::commit::{Inventory, Portion};
use crate::item::{ItemId, Location};
use crate::refusal::Refusal;
use crate::rules::Landing;

/// Asks for [`Inventory::move_to`]. The answer tells how many units moved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move<I> {
    /// The inventory that has the item.
    pub source: I,
    /// The item.
    pub id: ItemId,
    /// How many; `None` for the whole stack.
    pub units: Option<u64>,
    /// The inventory that it goes to.
    pub target: I,
    /// Its place there.
    pub location: Location,
}

impl<I> Move<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<Move<J>> {
        Some(Move {
            source: name(self.source)?,
            id: self.id,
            units: self.units,
            target: name(self.target)?,
            location: self.location,
        })
    }
}

impl Handler for Move<Inventory> {
    fn name(&self) -> Option<&'static str> {
        Some(self.units.map_or("move", |_| "split"))
    }

    fn rearranges(&self) -> Option<[&Inventory; 2]> {
        Some([&self.source, &self.target])
    }

    fn ids(&mut self) -> Vec<&mut ItemId> {
        vec![&mut self.id, &mut self.location.parent]
    }

    fn beneath(&self) -> Option<ItemId> {
        let portion = Portion::take(&self.source, self.id, self.units).ok()?;
        self.target.beneath(&portion, &self.location)
    }

    fn destination(&self) -> Option<ItemId> {
        Some(self.location.parent)
    }

    fn check(&self, agent: &Agent) -> Result<(), Refusal> {
        agent.check_parent(&self.target, self.location.parent)?;
        let portion = agent.accessible_portion(&self.source, self.id, self.units)?;
        agent.check_veto(
            &self.source,
            self.name(),
            Some(&portion),
            Some(&self.location),
        )
    }

    fn check_rules(&self, _: Option<&Agent>) -> Result<Landing, Refusal> {
        (self.source).check_move(self.id, self.units, &self.target, &self.location)
    }

    fn carry_out(&self, _: Option<&Agent>) -> Result<Answer, Refusal> {
        let moved =
            (self.source).move_counting(self.id, self.units, &self.target, &self.location)?;
        Ok(Details::Moved(moved).into())
    }

    fn aimed_mount(&self) -> Option<(&Inventory, Location)> {
        // Rounds that are dropped on a fitted magazine fit nothing.
        let is_empty = || self.target.tree().item_at(&self.location).is_none();
        (self.location.is_mount() && is_empty()).then(|| (&self.target, self.location.clone()))
    }
}
