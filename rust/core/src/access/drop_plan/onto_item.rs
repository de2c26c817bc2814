//! A dragged item is let go over a view, where another item may be in the way.

use super::{DropKind, DropPlan, DropPlanner};
use crate::commit::Inventory;
use crate::item::{Item, Location};

impl DropPlanner<'_> {
    /// A drop with the item's corner at `location` and the pointer on the cell `pointed`.
    ///
    /// If it cannot simply go there, the item under the pointer is tried: a swap in a named slot,
    /// then joining or loading, attaching, stowing, and a swap on a grid.
    pub fn drop_on(&self, target: &Inventory, location: &Location, pointed: &Location) -> DropPlan {
        let mut plain = self.move_to(target, location);
        let beneath = target.tree().item_at(pointed).cloned();
        let Some(beneath) = beneath.filter(|_| !plain.is_possible()) else {
            return plain;
        };
        if target == self.source && beneath.id == self.item.id {
            return self.put_back().unwrap_or(plain);
        }
        let in_slot = pointed.slot().is_some();
        let swap_if = |applies: bool| applies.then(|| self.swap_with(target, &beneath))?;
        let attempts: [&dyn Fn() -> Option<DropPlan>; 5] = [
            &|| swap_if(in_slot),
            &|| (pointed != location).then(|| self.merge_with(target, &beneath, pointed))?,
            &|| self.attach_to(target, &beneath),
            &|| self.stow_in(target, &beneath),
            &|| swap_if(!in_slot && self.covers_exactly(target, &beneath, location)),
        ];
        for plan in attempts.iter().filter_map(|attempt| attempt()) {
            if plan.is_possible() {
                return plan;
            }
            if let (None, Some(refusal)) = (plain.specific_refusal(), plan.specific_refusal()) {
                plain.request = Err(refusal);
            }
        }
        plain
    }

    /// A part of a stack that is put back on the rest goes nowhere.
    fn put_back(&self) -> Option<DropPlan> {
        self.part.map(|_| DropPlan {
            units: 0,
            request: self.check_authority(self.source).and(Ok(None)),
            ..self.blank(DropKind::Stay, Some(self.source))
        })
    }

    /// Joins or loads the item under the pointer, wherever the dragged one's corner is.
    fn merge_with(&self, target: &Inventory, other: &Item, pointed: &Location) -> Option<DropPlan> {
        let is_alike = other.definition() == self.item.definition();
        let plan = self.move_to(target, if is_alike { &other.location } else { pointed });
        (!plan.is_possible() || plan.receiver.is_some()).then_some(plan)
    }

    fn attach_to(&self, target: &Inventory, host: &Item) -> Option<DropPlan> {
        Some(DropPlan {
            kind: DropKind::Attach,
            receiver: Some(host.id),
            ..self.mount_on(target, host.id)?
        })
    }

    fn stow_in(&self, target: &Inventory, container: &Item) -> Option<DropPlan> {
        if target == self.source && self.item.location.parent == container.id {
            return None;
        }
        Some(DropPlan {
            kind: DropKind::Stow,
            receiver: Some(container.id),
            ..self.move_within(target, container.id)?
        })
    }

    /// On a grid only items of one size swap: any other would land away from its preview.
    fn covers_exactly(&self, target: &Inventory, other: &Item, location: &Location) -> bool {
        let tree = target.tree();
        let bounds = |item: &Item, at: &Location| {
            let corner = at.spot().map(|spot| (spot.x, spot.y));
            (corner, tree.footprint_at(item.shape(), at).size())
        };
        bounds(&self.item, location) == bounds(other, &other.location)
    }
}
