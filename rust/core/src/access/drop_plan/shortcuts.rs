//! Plans for which the player names no place, and whether a menu should offer them.

use super::destinations::best_slot;
use super::{DropKind, DropPlan, DropPlanner};
use crate::access::Request;
use crate::access::request::{self, Transfer};
use crate::commit::{Inventory, Portion};
use crate::item::{ItemId, Location, Quantity};
use crate::refusal::Refusal;
use crate::rules::Scope;

impl DropPlanner<'_> {
    /// Into an empty slot of a wearer, of what it wears or of a part of that, else in place of what
    /// is there. `None` if no slot takes such an item.
    pub fn equip(&self, wearers: &[Inventory]) -> Option<DropPlan> {
        best_slot(wearers.iter().flat_map(|wearer| {
            let parents = root_and_worn(wearer).into_iter();
            parents.filter_map(|parent| match parent.is_root() {
                true => self.move_to_slot(wearer, parent),
                false => self.mount_on(wearer, parent),
            })
        }))
    }

    /// To the first free place in what its wearer carries.
    pub fn unequip(&self) -> DropPlan {
        let mut refused = DropPlan {
            request: Err(Refusal::NoRoom),
            ..self.blank(DropKind::Place, Some(self.source))
        };
        let parents = root_and_worn(self.source).into_iter();
        let others = parents.filter(|parent| *parent != self.item.id);
        for plan in others.filter_map(|parent| self.move_within(self.source, parent)) {
            if plan.is_possible() {
                return plan;
            }
            if plan.specific_refusal().is_some() {
                refused = plan;
            }
        }
        refused
    }

    /// To a free place of its own inventory, where a part of a stack joins no other.
    pub fn set_aside(&self) -> DropPlan {
        let free = Portion::take(self.source, self.item.id, self.part)
            .and_then(|portion| Ok(self.source.find_free(Scope::Tree, &portion)?.1));
        match free {
            Ok(location) => self.move_to(self.source, &location),
            Err(refusal) => DropPlan {
                request: Err(refusal),
                ..self.blank(DropKind::Place, Some(self.source))
            },
        }
    }

    /// Into the world. `None` without an agent, by whose body it would fall.
    pub fn drop_to_world(&self) -> Option<DropPlan> {
        let request = request::Drop {
            source: self.source.clone(),
            id: self.item.id,
            units: self.part,
        };
        self.agent.map(|_| DropPlan {
            request: self.previewed(request.into()),
            ..self.blank(DropKind::Drop, None)
        })
    }

    /// To the first candidate that has room, else to the first. `None` if there is no candidate
    /// but the item's own inventory.
    pub fn transfer(&self, candidates: &[Inventory]) -> Option<DropPlan> {
        let target = self.choose_target(candidates)?;
        let request = match self.agent {
            // Nothing is shown beforehand, so the server's answer is soon enough.
            Some(_) => Ok(Some(self.transfer_request(target))),
            None => self.previewed_transfer(target),
        };
        Some(DropPlan {
            request,
            ..self.blank(DropKind::Transfer, Some(target))
        })
    }

    /// Whether [`transfer`](Self::transfer) has a target, and neither end forbids it. A lack of
    /// room does not count: the player is told of that on trying.
    pub fn offers_transfer(&self, candidates: &[Inventory]) -> bool {
        let is_allowed = |target| match self.agent {
            // A veto may allow a transfer and no move, so it is asked about the transfer itself.
            Some(_) => self.previewed(self.transfer_request(target)) != Err(Refusal::NotAllowed),
            None => self.is_allowed_in(target),
        };
        self.choose_target(candidates).is_some_and(is_allowed)
    }

    /// Whether a part of the stack would be allowed in a candidate, or in its own inventory.
    pub fn offers_split(&self, candidates: &[Inventory]) -> bool {
        let one = Self {
            part: Some(1),
            item: self.item.clone(),
            ..*self
        };
        let mut targets = candidates.iter().chain([self.source]);
        self.item.quantity().units() > 1 && targets.any(|target| one.is_allowed_in(target))
    }

    fn choose_target<'b>(&self, candidates: &'b [Inventory]) -> Option<&'b Inventory> {
        let mut others = candidates
            .iter()
            .filter(|it| *it != self.source && it.takes_pick_ups());
        let one = Portion::new(self.item.stack.with_quantity(Quantity::ONE));
        let has_room = |it: &&Inventory| it.find_free(Scope::Tree, &one).is_ok();
        others.clone().find(has_room).or_else(|| others.next())
    }

    fn transfer_request(&self, target: &Inventory) -> Request<Inventory> {
        Request::from(Transfer {
            source: self.source.clone(),
            id: self.item.id,
            units: self.part,
            target: target.clone(),
        })
    }

    /// A transfer passes over the places that refuse it. A move to the target's grids says why.
    fn previewed_transfer(
        &self,
        target: &Inventory,
    ) -> Result<Option<Request<Inventory>>, Refusal> {
        self.check_authority(target)?;
        self.previewed(self.transfer_request(target)).map_err(|_| {
            let onto_grids = self.move_within(target, ItemId::ROOT);
            (onto_grids.and_then(|plan| plan.refusal())).unwrap_or(Refusal::NoRoom)
        })
    }

    /// False if the item is forbidden in the target's slots, on its grids and in what it wears.
    fn is_allowed_in(&self, target: &Inventory) -> bool {
        let parents = root_and_worn(target).into_iter();
        let mut plans = parents.filter_map(|parent| self.move_within(target, parent));
        plans.any(|plan| plan.refusal() != Some(Refusal::NotAllowed))
            || (self.move_to_slot(target, ItemId::ROOT))
                .is_some_and(|plan| plan.refusal() != Some(Refusal::NotAllowed))
    }
}

/// The root, and then what is worn, in the order of the equipment slots.
fn root_and_worn(inventory: &Inventory) -> Vec<ItemId> {
    let tree = inventory.tree();
    let worn = (tree.slot_names(ItemId::ROOT))
        .filter_map(|slot| tree.item_at(&Location::in_slot(ItemId::ROOT, slot.clone())));
    let ids = worn.map(|item| item.id);
    [ItemId::ROOT].into_iter().chain(ids).collect()
}
