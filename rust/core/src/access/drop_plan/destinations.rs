//! Plans for one kind of destination each. The other files choose among them.

use super::{DropKind, DropPlan, DropPlanner};
use crate::access::request::{Move, Swap};
use crate::access::{Aim, Preview};
use crate::commit::Inventory;
use crate::item::{Item, ItemId, Location};
use crate::refusal::Refusal;
use crate::rules::Landing;

impl DropPlanner<'_> {
    /// To exactly this place.
    pub(super) fn move_to(&self, target: &Inventory, location: &Location) -> DropPlan {
        DropPlan {
            location: Some(location.clone()),
            ..self.move_by(target, &Aim::At(location.clone()))
        }
    }

    /// To wherever a parent's grids have room. `None` if it has no grids.
    pub(super) fn move_within(&self, target: &Inventory, parent: ItemId) -> Option<DropPlan> {
        let has_grids = !target.tree().grid_sizes(parent).is_empty();
        has_grids.then(|| self.move_by(target, &Aim::Within(parent)))
    }

    /// `None` for a part of a stack, which has no place to give in return.
    /// Without an `aim` the item goes to the corner of the other.
    pub(super) fn swap_with(
        &self,
        target: &Inventory,
        other: &Item,
        aim: Option<&Location>,
    ) -> Option<DropPlan> {
        if self.part.is_some() {
            return None;
        }
        let swap = Swap {
            source: self.source.clone(),
            id: self.item.id,
            target: target.clone(),
            other: other.id,
            aim: aim.cloned(),
        };
        Some(DropPlan {
            location: Some(aim.unwrap_or(&other.location).clone()),
            request: (self.check_authority(target)).and_then(|()| self.previewed(swap.into())),
            ..self.blank(DropKind::Swap, Some(target))
        })
    }

    /// To the best of a parent's named slots. `None` if none of them takes such an item.
    pub(super) fn move_to_slot(&self, target: &Inventory, parent: ItemId) -> Option<DropPlan> {
        let slots: Vec<_> = target.tree().slot_names(parent).cloned().collect();
        let plans = slots.into_iter().filter_map(|slot| {
            let location = Location::in_slot(parent, slot);
            self.belongs_in(target, &location).then_some(())?;
            let occupant = target.tree().item_at(&location).cloned();
            match occupant {
                Some(occupant) => self.swap_with(target, &occupant, None),
                None => Some(self.move_to(target, &location)),
            }
        });
        let is_wrong_slot = |refusal| matches!(refusal, Refusal::Invalid | Refusal::Cycle);
        best_slot(plans.filter(|plan| !plan.refusal().is_some_and(is_wrong_slot)))
    }

    /// Whether the slot is for such an item. If the game then vetoes it, the player is told.
    fn belongs_in(&self, target: &Inventory, slot: &Location) -> bool {
        let tree = target.tree();
        tree.check_suits(self.item.definition(), slot) != Err(Refusal::NotAllowed)
            && (tree.filter_at(slot)).is_none_or(|filter| filter.matches(&self.item.stack))
    }

    /// To the best slot of `host` or of a part of it, such as the rail on a rifle's scope.
    pub(super) fn mount_on(&self, target: &Inventory, host: ItemId) -> Option<DropPlan> {
        let parts: Vec<_> = target.tree().parts(host).iter().map(|it| it.id).collect();
        let hosts = [host].into_iter().chain(parts);
        best_slot(hosts.filter_map(|host| self.move_to_slot(target, host)))
    }

    fn move_by(&self, target: &Inventory, aim: &Aim) -> DropPlan {
        let (source, id, units) = (self.source, self.item.id, self.part);
        let preview = match self.agent {
            Some(agent) => agent.preview_drag(source, id, units, target, aim),
            None => source.preview_drag(id, units, target, aim),
        };
        let plan = match preview {
            Ok(preview) => self.follow(preview, target),
            Err(refusal) => DropPlan {
                request: Err(refusal),
                ..self.blank(DropKind::Place, Some(target))
            },
        };
        DropPlan {
            request: self.check_authority(target).and(plan.request),
            ..plan
        }
    }

    fn follow(&self, preview: Preview, target: &Inventory) -> DropPlan {
        let kind = match preview.landing {
            Landing::Stays => DropKind::Stay,
            Landing::Settles => DropKind::Place,
            Landing::Joins(_) => DropKind::Join,
            Landing::Loads(_) => DropKind::Load,
        };
        let request = Move {
            source: self.source.clone(),
            id: self.item.id,
            units: self.part,
            target: target.clone(),
            location: preview.location.clone(),
        };
        DropPlan {
            kind,
            target: Some(target.clone()),
            location: Some(preview.location),
            receiver: preview.receiver,
            units: preview.units,
            request: Ok((kind != DropKind::Stay).then(|| request.into())),
        }
    }
}

/// The first empty slot, else the first swap, else the first refusal. A veto comes last.
pub(super) fn best_slot(plans: impl Iterator<Item = DropPlan>) -> Option<DropPlan> {
    let mut best: Option<DropPlan> = None;
    for plan in plans {
        if plan.is_possible() && plan.kind != DropKind::Swap {
            return Some(plan);
        }
        let rank = |it: &DropPlan| (it.is_possible(), it.refusal() != Some(Refusal::NotAllowed));
        if (best.as_ref()).is_none_or(|best| rank(&plan) > rank(best)) {
            best = Some(plan);
        }
    }
    best
}
