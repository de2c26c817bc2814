//! Whether a request may be carried out, checked from the ground up each time.

use crate::refusal::require;
use crate::{Agent, Goods, Inventory, ItemId, Location, Refusal, Request, commit};

/// The longest name of an action, in bytes.
const ACTION_NAME: usize = 256;

impl Agent {
    /// Access to every end, and then the veto of the inventory that an item would leave. The places
    /// that it would enter are asked as the change is planned.
    pub(super) fn check_request(&self, request: &Request<Inventory>) -> Result<(), Refusal> {
        let action = request.built_in_name().unwrap_or_default();
        match request {
            Request::Move {
                source,
                id,
                units,
                target,
                location,
            } => {
                self.check_parent(target, location.parent)?;
                let goods = self.grasp(source, *id, *units)?;
                self.check_veto(source, action, Some(&goods), Some(location))
            }
            Request::Swap {
                source,
                id,
                target,
                other,
            } => {
                let ours = self.grasp(source, *id, None)?;
                let theirs = self.grasp(target, *other, None)?;
                self.check_veto(source, action, Some(&ours), theirs.location())?;
                self.check_veto(target, action, Some(&theirs), ours.location())
            }
            Request::Transfer {
                source,
                id,
                units,
                target,
            } => {
                self.check_access(target)?;
                self.check_item(source, action, *id, *units)
            }
            Request::Drop { source, id, units } => self.check_item(source, action, *id, *units),
            Request::Reload { source, gun: id } | Request::Unload { source, id } => {
                self.check_item(source, action, *id, None)
            }
            Request::Sort { target, parent, .. } => self.check_optional(target, action, *parent),
            Request::PickUp { source } => {
                require(source.is_world_item(), Refusal::NoAccess)?;
                self.check_lootable(source)?;
                require(source.is_ready(), Refusal::NotReady)?;
                let goods = Goods::take(source, lying_item(source)?, None)?;
                self.check_veto(source, action, Some(&goods), None)
            }
            Request::Action {
                action, source, id, ..
            } => {
                let is_name = (1..=ACTION_NAME).contains(&action.len()) && !action.contains('\0');
                require(is_name, Refusal::Invalid)?;
                match source {
                    Some(source) => self.check_optional(source, action, *id),
                    None => require(id.is_root(), Refusal::NoAccess),
                }
            }
            Request::Upload { target, .. } => {
                require(self.own().contains(target), Refusal::NoAccess)
            }
            Request::Open { .. } | Request::Close => Ok(()),
        }
    }

    /// An unknown id gets the same answer as a forbidden one, so that asking reveals nothing.
    pub(super) fn grasp<'a>(
        &self,
        source: &'a Inventory,
        id: ItemId,
        units: Option<u64>,
    ) -> Result<Goods<'a>, Refusal> {
        self.check_access(source)?;
        require(source.tree().item(id).is_some(), Refusal::NoAccess)?;
        Goods::take(source, id, units)
    }

    pub(super) fn check_parent(&self, target: &Inventory, parent: ItemId) -> Result<(), Refusal> {
        match parent {
            ItemId::ROOT => self.check_access(target),
            _ => self.grasp(target, parent, None).map(drop),
        }
    }

    fn check_item(
        &self,
        source: &Inventory,
        action: &str,
        id: ItemId,
        units: Option<u64>,
    ) -> Result<(), Refusal> {
        let goods = self.grasp(source, id, units)?;
        self.check_veto(source, action, Some(&goods), None)
    }

    /// For a request about an item or, with the root's id, about the whole inventory.
    fn check_optional(&self, source: &Inventory, action: &str, id: ItemId) -> Result<(), Refusal> {
        if !id.is_root() {
            return self.check_item(source, action, id, None);
        }
        self.check_access(source)?;
        self.check_veto(source, action, None, None)
    }

    fn check_veto(
        &self,
        inventory: &Inventory,
        action: &str,
        goods: Option<&Goods>,
        location: Option<&Location>,
    ) -> Result<(), Refusal> {
        let agrees = commit::ask(|| inventory.host().can_request(self, action, goods, location));
        require(agrees, Refusal::NotAllowed)
    }
}

pub(super) fn lying_item(ground: &Inventory) -> Result<ItemId, Refusal> {
    let id = ground.tree().slot(0).map(|item| item.id);
    id.ok_or(Refusal::NoAccess)
}
