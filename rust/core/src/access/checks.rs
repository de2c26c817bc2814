//! The checks that requests share. Each is made from the ground up every time.

use super::Agent;
use crate::commit::{self, Inventory, Portion};
use crate::item::{ItemId, Location};
use crate::refusal::{Refusal, require};

impl Agent {
    /// An unknown id gets the same answer as a forbidden one, so that asking reveals nothing.
    pub(super) fn accessible_portion<'a>(
        &self,
        source: &'a Inventory,
        id: ItemId,
        units: Option<u64>,
    ) -> Result<Portion<'a>, Refusal> {
        self.check_access(source)?;
        self.check_within_reach(source, id)?;
        require(source.tree().item(id).is_some(), Refusal::NoAccess)?;
        Portion::take(source, id, units)
    }

    /// Out of a player's reach are what they have not found, what a dead player keeps, and whatever
    /// holds that.
    pub(super) fn check_within_reach(&self, source: &Inventory, id: ItemId) -> Result<(), Refusal> {
        require(!id.is_placeholder(), Refusal::NotSearched)?;
        require(!source.hides_from(self, id), Refusal::NoAccess)?;
        let tree = source.tree();
        let is_kept = || {
            tree.is_kept_on_death(id)
                || tree
                    .kept_on_death()
                    .iter()
                    .any(|it| tree.is_within(it.id, id))
        };
        require(
            !(tree.has_abilities() && self.is_looting_body(source) && is_kept()),
            Refusal::NoAccess,
        )
    }

    /// Whether an inventory that it has access to is another player's.
    pub(super) fn is_looting_body(&self, source: &Inventory) -> bool {
        !self.own().contains(source) && !source.owners().is_empty()
    }

    pub(super) fn check_parent(&self, target: &Inventory, parent: ItemId) -> Result<(), Refusal> {
        match parent {
            ItemId::ROOT => self.check_access(target),
            _ => self.accessible_portion(target, parent, None).map(drop),
        }
    }

    pub(super) fn check_item(
        &self,
        source: &Inventory,
        action: Option<&str>,
        id: ItemId,
        units: Option<u64>,
    ) -> Result<(), Refusal> {
        let portion = self.accessible_portion(source, id, units)?;
        self.check_veto(source, action, Some(&portion), None)
    }

    /// For what only its owner may do with an item, such as selling it.
    pub(super) fn check_own_item(
        &self,
        source: &Inventory,
        action: Option<&str>,
        id: ItemId,
        units: Option<u64>,
    ) -> Result<(), Refusal> {
        require(self.own().contains(source), Refusal::NoAccess)?;
        self.check_item(source, action, id, units)
    }

    /// For a request about an item or, with the root's id, about the whole inventory.
    pub(super) fn check_item_or_root(
        &self,
        source: &Inventory,
        action: Option<&str>,
        id: ItemId,
    ) -> Result<(), Refusal> {
        if !id.is_root() {
            return self.check_item(source, action, id, None);
        }
        self.check_access(source)?;
        self.check_veto(source, action, None, None)
    }

    pub(super) fn check_veto(
        &self,
        inventory: &Inventory,
        action: Option<&str>,
        portion: Option<&Portion>,
        location: Option<&Location>,
    ) -> Result<(), Refusal> {
        let ask = |action| {
            inventory
                .host()
                .can_request(&self.actor(), action, portion, location)
        };
        commit::ask(|| action.map_or(Ok(()), ask))
    }
}
