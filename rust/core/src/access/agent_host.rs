//! What an agent asks of the program around it.

use std::any::Any;
use std::sync::Arc;

use super::{Agent, Answer, Distance, Outcome, PeerId, Request, RequestNumber};
use crate::commit::{Inventory, Portion, Standalone, Whereabouts};
use crate::economy::{Recipe, RecipeBook};
use crate::item::{Data, Name, Real};
use crate::refusal::Refusal;
use crate::tree::Slots;

/// What an agent tells its host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AgentEvent {
    /// It opened an inventory, or a view closed.
    LootChanged,
    /// It belongs to another peer now.
    PeerChanged,
    /// It died, or lives again.
    AliveChanged,
    /// One of its requests has its answer.
    Finished(RequestNumber, Answer),
    /// On a client, the server has told what it has bought from the vendor that it has open.
    PurchasesChanged,
    /// A request that takes this many seconds has begun to run.
    Started(RequestNumber, Real),
    /// It has begun to search another item, or has stopped searching.
    SearchChanged,
}

/// The engine's side of one agent.
#[allow(unused_variables)]
pub trait AgentHost: Any {
    /// From the agent's body, as the server knows it.
    fn distance_to(&self, inventory: &Inventory) -> Distance {
        Distance::Irrelevant
    }

    /// From the agent's body to another's, for a trade.
    fn distance_to_agent(&self, other: &Agent) -> Distance {
        Distance::Irrelevant
    }

    /// Where its body is, for interest. It must not run game code.
    fn whereabouts(&self) -> Whereabouts {
        Whereabouts::default()
    }

    /// How long a request takes, for which the items or the recipe say `seconds`. An action of the game's
    /// own is always asked about. It may read but not change.
    fn request_seconds(&self, action: &str, item: Option<&Portion>, seconds: f64) -> f64 {
        seconds
    }

    /// A new inventory without hooks, which is going to show `original` as [predicted](Agent::predicted).
    fn make_mirror(&self, original: &Inventory) -> Inventory {
        Inventory::new(Slots::NONE)
    }

    /// False once nothing holds or follows such an inventory, so that it can end.
    fn uses_mirror(&self, mirror: &Inventory) -> bool {
        true
    }

    /// Who the player is, whichever body or connection they have.
    fn player_id(&self) -> Option<Name> {
        None
    }

    /// The game's recipes.
    fn recipes(&self) -> Arc<RecipeBook> {
        Arc::default()
    }

    /// A veto on crafting, as for a recipe that has not been learnt. It may read but not change.
    fn can_craft(&self, recipe: &Recipe, times: u64) -> Result<(), Refusal> {
        Ok(())
    }

    /// It has crafted by hand or on a grid. This is told on the server, after the inventories' events.
    fn crafted(&self, recipe: &Recipe, times: u64) {}

    /// A veto on looting. It may read but not change.
    fn can_access(&self, inventory: &Inventory) -> Result<(), Refusal> {
        Ok(())
    }

    /// Carries out an action of the game's own, whose access has been checked.
    fn handle_action(&self, action: &str, item: Option<&Portion>, args: &Data) -> Outcome {
        Refusal::Invalid.into()
    }

    /// Makes a world item by the body and has `fill` put something in it. If that fails, no world
    /// item may remain.
    fn spawn_drop(&self, fill: &dyn Fn(&Inventory) -> Result<(), Refusal>) -> Result<(), Refusal> {
        Err(Refusal::NotAllowed)
    }

    /// For a log: a request is about to be carried out, or sent to the server. `sender` is `None` for
    /// one that was made here. It must not run game code.
    fn note_request(
        &self,
        sender: Option<PeerId>,
        number: RequestNumber,
        request: &Request<Inventory>,
    ) {
    }

    /// For a log: the server has answered a client's request. It must not run game code.
    fn note_answer(&self, sender: PeerId, number: RequestNumber, answer: Answer) {}

    /// It may read, change or close anything.
    fn announce(&self, event: AgentEvent) {}
}

impl AgentHost for Standalone {}
