use serde::{Deserialize, Serialize};

use super::{Handler, Timing, required};
use crate::access::{Agent, Answer};
use crate::commit::Inventory;
use crate::item::{ItemId, Name};

use crate::refusal::Refusal;
use crate::rules::{Destination, Landing};

/// Makes a recipe at once, into the agent's own inventories.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Craft<I> {
    /// The recipe's id.
    pub recipe: Name,
    /// How many times over.
    pub times: u64,
    /// What it draws on after its own inventories. It must be able to open each.
    pub chests: Vec<I>,
}

impl<I> Craft<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<Craft<J>> {
        Some(Craft {
            recipe: self.recipe,
            times: self.times,
            chests: self.chests.into_iter().map(&name).collect::<Option<_>>()?,
        })
    }
}

impl Handler for Craft<Inventory> {
    fn name(&self) -> Option<&'static str> {
        Some("craft")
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

    fn timing(&self, agent: &Agent) -> Timing<'_> {
        agent.crafting_time(&self.recipe, self.times)
    }

    fn check(&self, agent: &Agent) -> Result<(), Refusal> {
        agent.check_chests(&self.chests)
    }

    fn check_rules(&self, agent: Option<&Agent>) -> Result<Landing, Refusal> {
        self.rehearse(agent)
    }

    fn carry_out(&self, agent: Option<&Agent>) -> Result<Answer, Refusal> {
        let agent = required(agent)?;
        let recipe = agent.recipe_by_hand(&self.recipe, self.times, None)?;
        let pantry = agent.pantry(&self.chests, |kind| recipe.wants(kind));
        recipe.craft_from(&pantry, &Destination::all_of(&agent.targets()), self.times)?;
        agent.announce_craft(&recipe, self.times);
        Ok(Answer::OK)
    }
}
