//! What a player means by dropping, equipping or transferring an item.
//!
//! A [`DropPlanner`] only chooses among requests. Whether one would succeed, its own rules say.

mod destinations;
mod onto_item;
mod shortcuts;

use super::{Agent, Request};
use crate::commit::Inventory;
use crate::item::{Item, ItemId, Location};
use crate::refusal::Refusal;

/// What a drop comes to, as a player would name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DropKind {
    /// The item is there already.
    Stay,
    /// It takes a free place. A refused drop on a place is of this kind too.
    Place,
    /// It joins a like stack.
    Join,
    /// It is loaded into a magazine or gun.
    Load,
    /// It trades places with another item.
    Swap,
    /// It is mounted on an item, in place of what was there.
    Attach,
    /// It goes inside a container.
    Stow,
    /// It goes to wherever another inventory has room.
    Transfer,
    /// It becomes a world item.
    Drop,
}

/// One thing that a player may do with an item: what to show, and what to ask for.
#[derive(Clone, Debug, PartialEq)]
pub struct DropPlan {
    /// What it comes to.
    pub kind: DropKind,
    /// The inventory that the item goes to; `None` for the world.
    pub target: Option<Inventory>,
    /// The place that the item goes to, where that is known.
    pub location: Option<Location>,
    /// The item that it joins, is loaded into, is mounted on or goes inside.
    pub receiver: Option<ItemId>,
    /// How many would arrive. Any rest stays. A transfer counts all that it tries to move.
    pub units: u64,
    /// What carries it out, or why it is refused. `None` if there is nothing to do.
    pub request: Result<Option<Request<Inventory>>, Refusal>,
}

impl DropPlan {
    /// Why it cannot be done, if it cannot.
    pub fn refusal(&self) -> Option<Refusal> {
        self.request.as_ref().err().copied()
    }

    fn is_possible(&self) -> bool {
        self.request.is_ok()
    }

    /// A refusal that tells the player more than that the item does not fit.
    fn specific_refusal(&self) -> Option<Refusal> {
        let is_vague = |refusal: &Refusal| matches!(refusal, Refusal::NoRoom | Refusal::Invalid);
        self.refusal().filter(|refusal| !is_vague(refusal))
    }
}

/// Makes plans for one item, or a part of its stack, in the hand of an agent or of nobody.
pub struct DropPlanner<'a> {
    agent: Option<&'a Agent>,
    source: &'a Inventory,
    item: Item,
    /// `None` for the whole stack.
    part: Option<u64>,
}

impl<'a> DropPlanner<'a> {
    /// `units` of `None`, or of all that there are, means the whole stack.
    pub fn new(
        agent: Option<&'a Agent>,
        source: &'a Inventory,
        id: ItemId,
        units: Option<u64>,
    ) -> Result<Self, Refusal> {
        let item = source.tree().find(id)?.clone();
        let part = units.filter(|units| *units < item.quantity().units());
        Ok(Self {
            agent,
            source,
            item,
            part,
        })
    }

    /// A plan that has nothing to do yet.
    fn blank(&self, kind: DropKind, target: Option<&Inventory>) -> DropPlan {
        DropPlan {
            kind,
            target: target.cloned(),
            location: None,
            receiver: None,
            units: self.part.unwrap_or(self.item.quantity().units()),
            request: Ok(None),
        }
    }

    /// With no agent to ask the server, this peer must be able to change both ends itself.
    fn check_authority(&self, target: &Inventory) -> Result<(), Refusal> {
        if self.agent.is_some() {
            return Ok(());
        }
        let writable = self.source.check_writable().and(target.check_writable());
        writable.or(Err(Refusal::NotAuthority))
    }

    /// The request, if its preview agrees.
    fn previewed(
        &self,
        request: Request<Inventory>,
    ) -> Result<Option<Request<Inventory>>, Refusal> {
        request.preview(self.agent)?;
        Ok(Some(request))
    }
}
