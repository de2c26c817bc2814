//! A dragged item is let go over a view, where another item may be in the way.

use super::{DropKind, DropPlan, DropPlanner};
use crate::commit::Inventory;
use crate::item::{Item, ItemId, Location};
use crate::refusal::Refusal;

impl DropPlanner<'_> {
    /// A drop with the item's corner at `location` and the pointer on the cell `pointed`.
    ///
    /// If it cannot simply go there, the item under the pointer is tried: a swap in a named slot,
    /// then joining or loading, attaching, stowing, and a swap on a grid, last of all one of
    /// unequal sizes.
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
        let swap_if = |applies: bool| applies.then(|| self.swap_with(target, &beneath, None))?;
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
        // Whoever aims at a full bag or the wrong gun wants to hear so, and not to move it away.
        let is_only_in_the_way = plain.refusal() == Some(Refusal::NoRoom)
            && target.tree().is_shaped(pointed)
            && target.tree().grid_sizes(beneath.id).is_empty()
            && self.mount_on(target, beneath.id).is_none();
        let swap = is_only_in_the_way.then(|| self.swap_with(target, &beneath, Some(location)));
        swap.flatten()
            .filter(DropPlan::is_possible)
            .unwrap_or(plain)
    }

    /// Whether a named slot would take the item, alone or in place of what is there.
    pub fn is_welcome_in(&self, target: &Inventory, slot: &Location) -> bool {
        let plan = self.drop_on(target, slot, slot);
        plan.is_possible() && plan.kind != DropKind::Stay
    }

    /// Whether the item would join `other`, or be loaded into it, mounted on it or put inside it.
    pub fn is_welcome_on(&self, target: &Inventory, other: ItemId) -> bool {
        let Some(other) = target.tree().item(other).cloned() else {
            return false;
        };
        if target == self.source && other.id == self.item.id {
            return false;
        }
        let is_alike = other.definition() == self.item.definition();
        if !is_alike && !other.definition().can_hold() {
            return false;
        }
        let attempts: [&dyn Fn() -> Option<DropPlan>; 3] = [
            &|| self.merge_with(target, &other, &other.location),
            &|| self.attach_to(target, &other),
            &|| self.stow_in(target, &other),
        ];
        let mut plans = attempts.iter().filter_map(|attempt| attempt());
        plans.any(|plan| matches!(plan.request, Ok(Some(_))))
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

    /// Whether a swap from corner to corner would put the item where its preview is.
    fn covers_exactly(&self, target: &Inventory, other: &Item, location: &Location) -> bool {
        let tree = target.tree();
        let bounds = |item: &Item, at: &Location| {
            let corner = at.spot().map(|spot| (spot.x, spot.y));
            (corner, tree.footprint_at(item.shape(), at).size())
        };
        bounds(&self.item, location) == bounds(other, &other.location)
    }
}
