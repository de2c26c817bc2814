use serde::{Deserialize, Serialize};

use super::{Handler, required};
use crate::access::{Agent, Answer, Details};
use crate::commit::Inventory;
use crate::item::{ItemId, Name};
use crate::refusal::Refusal;
use crate::rules::Landing;

/// Asks for [`Station::order`](crate::Station::order). The answer tells the order's id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlaceOrder<I> {
    /// The station, which the agent has open or owns.
    pub station: I,
    /// The recipe's id.
    pub recipe: Name,
    /// How many times over.
    pub times: u64,
    /// What it draws on after its own inventories. It must be able to open each.
    pub chests: Vec<I>,
}

impl<I> PlaceOrder<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<PlaceOrder<J>> {
        Some(PlaceOrder {
            station: name(self.station)?,
            recipe: self.recipe,
            times: self.times,
            chests: self.chests.into_iter().map(&name).collect::<Option<_>>()?,
        })
    }
}

impl Handler for PlaceOrder<Inventory> {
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

    fn check(&self, agent: &Agent) -> Result<(), Refusal> {
        agent.check_item_or_root(&self.station, self.name(), ItemId::ROOT)?;
        agent.check_chests(&self.chests)
    }

    fn check_rules(&self, agent: Option<&Agent>) -> Result<Landing, Refusal> {
        self.rehearse(agent)
    }

    fn carry_out(&self, agent: Option<&Agent>) -> Result<Answer, Refusal> {
        let (agent, station) = (
            required(agent)?,
            self.station.station().ok_or(Refusal::NotAllowed)?,
        );
        let recipe = agent.known_recipe(&self.recipe, self.times)?;
        let pantry = agent.pantry(&self.chests, |kind| recipe.wants(kind));
        Ok(Details::Ordered(station.order_from(&recipe, self.times, pantry)?).into())
    }
}
