use serde::{Deserialize, Serialize};

use super::{Handler, Timing, required};
use crate::access::{Agent, Answer};
use crate::commit::Inventory;
use crate::item::{ItemId, Name};

use crate::refusal::Refusal;
use crate::rules::{Destination, Landing};

/// Makes the recipe that lies on a grid at once, into the agent's own inventories.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CraftOnGrid<I> {
    /// The inventory that has the grid.
    pub source: I,
    /// The container whose first grid it is, or the root.
    pub parent: ItemId,
    /// The id of the recipe that the player saw.
    pub recipe: Name,
    /// How many times over.
    pub times: u64,
}

impl<I> CraftOnGrid<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<CraftOnGrid<J>> {
        Some(CraftOnGrid {
            source: name(self.source)?,
            parent: self.parent,
            recipe: self.recipe,
            times: self.times,
        })
    }
}

impl Handler for CraftOnGrid<Inventory> {
    fn name(&self) -> Option<&'static str> {
        Some("craft")
    }

    fn rearranges(&self) -> Option<[&Inventory; 2]> {
        None
    }

    fn ids(&mut self) -> Vec<&mut ItemId> {
        vec![&mut self.parent]
    }

    fn is_predictable(&self) -> bool {
        true
    }

    fn timing(&self, agent: &Agent) -> Timing<'_> {
        agent.crafting_time(&self.recipe, self.times)
    }

    fn check(&self, agent: &Agent) -> Result<(), Refusal> {
        agent.check_parent(&self.source, self.parent)?;
        let tree = self.source.tree();
        let mut lying = tree.on_one_grid(self.parent, 0);
        lying.try_for_each(|item| agent.check_within_reach(&self.source, item.id))
    }

    fn check_rules(&self, agent: Option<&Agent>) -> Result<Landing, Refusal> {
        self.rehearse(agent)
    }

    fn carry_out(&self, agent: Option<&Agent>) -> Result<Answer, Refusal> {
        let agent = required(agent)?;
        let recipe = agent.recipe_by_hand(&self.recipe, self.times, Some(&self.source))?;
        let mut targets = agent.targets();
        // A result that lay among the ingredients would spoil the next craft.
        targets.sort_by_key(|target| *target == self.source && self.parent.is_root());
        recipe.craft_from_grid(
            &self.source,
            self.parent,
            &Destination::all_of(&targets),
            self.times,
        )?;
        agent.announce_craft(&recipe, self.times);
        Ok(Answer::OK)
    }
}
