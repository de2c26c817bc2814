//! What a drag would come to, for a UI to show. The rules that would carry it out give the answers.

use super::request::{Handler, Move};
use super::{Agent, Request};
use crate::commit::{Inventory, Portion};
use crate::item::{ItemId, Location, Rotation};
use crate::refusal::Refusal;
use crate::rules::{Delivery, Landing, Scope};

/// Where a dragged item is let go.
#[derive(Clone, Debug)]
pub enum Aim {
    /// On this place.
    At(Location),
    /// Anywhere on the grids of this parent: a like stack that takes it all, else the first free place.
    Within(ItemId),
}

/// A move that would succeed.
#[derive(Clone, Debug, PartialEq)]
pub struct Preview {
    /// What kind of move it is.
    pub landing: Landing,
    /// The place to ask for.
    pub location: Location,
    /// How many would move. Any rest stays.
    pub units: u64,
    /// The stack that they would join, or the magazine or gun that they would be loaded into.
    pub receiver: Option<ItemId>,
}

impl Inventory {
    /// What moving `units` of an item, or all of it, would do where both inventories can change.
    pub fn preview_drag(
        &self,
        id: ItemId,
        units: Option<u64>,
        target: &Self,
        aim: &Aim,
    ) -> Result<Preview, Refusal> {
        let check = |at: &Location| self.check_move(id, units, target, at);
        preview(|| Portion::take(self, id, units), target, aim, check)
    }
}

impl Agent {
    /// [`Inventory::preview_drag`] as a request of this agent, as far as this peer knows.
    pub fn preview_drag(
        &self,
        source: &Inventory,
        id: ItemId,
        units: Option<u64>,
        target: &Inventory,
        aim: &Aim,
    ) -> Result<Preview, Refusal> {
        let request = |location: &Location| Move {
            source: source.clone(),
            id,
            units,
            target: target.clone(),
            location: location.clone(),
        };
        // Access comes first, so that a search tells nothing of what the agent may not touch.
        let portion = || {
            self.check_can_act()?;
            self.check_parent(target, aim.corner().parent)?;
            self.accessible_portion(source, id, units)
        };
        let check = |at: &Location| Request::from(request(at)).preview(Some(self));
        self.act(request(&aim.corner()).name(), || {
            preview(portion, target, aim, check)
        })
    }
}

impl Aim {
    fn corner(&self) -> Location {
        match self {
            Self::At(location) => location.clone(),
            Self::Within(parent) => Location::on_grid(*parent, 0, (0, 0), Rotation::NONE),
        }
    }
}

fn preview<'a>(
    portion: impl FnOnce() -> Result<Portion<'a>, Refusal>,
    target: &'a Inventory,
    aim: &Aim,
    check: impl Fn(&Location) -> Result<Landing, Refusal>,
) -> Result<Preview, Refusal> {
    let portion = portion()?;
    let all = portion.stack.quantity.units();
    let location = match aim {
        Aim::At(location) => location.clone(),
        Aim::Within(parent) => {
            let mut stacks = like_stacks_within(&portion, target, *parent).into_iter();
            match stacks.find(|at| check(at) == Ok(Landing::Joins(all))) {
                Some(stack) => stack,
                None => find_room(&portion, target, aim.corner())?,
            }
        }
    };
    let landing = check(&location)?;
    let (units, receiver) = match landing {
        Landing::Stays => (0, None),
        Landing::Settles => (all, None),
        Landing::Joins(units) | Landing::Loads(units) => {
            let delivery = Delivery::dropping(portion, target, &location)?;
            (units, Some(delivery.receiver))
        }
    };
    Ok(Preview {
        landing,
        location,
        units,
        receiver,
    })
}

fn like_stacks_within(portion: &Portion, target: &Inventory, parent: ItemId) -> Vec<Location> {
    let (tree, stacks) = (target.tree(), target.stacks_to_top_up(Scope::Tree, portion));
    let places = stacks
        .into_iter()
        .filter_map(|id| Some(&tree.item(id)?.location));
    let is_within = |at: &&Location| at.parent == parent && at.slot().is_none();
    places.filter(is_within).cloned().collect()
}

/// Automatic placement passes over a parent that refuses the item. Here the player is told why.
fn find_room(portion: &Portion, target: &Inventory, corner: Location) -> Result<Location, Refusal> {
    portion.check_departure(target)?;
    target.check_nesting(portion, corner.parent)?;
    (target.tree()).check_suits(&portion.stack.definition, &corner)?;
    let (_, location) = target.find_free(Scope::Within(corner.parent), portion)?;
    Ok(location)
}
