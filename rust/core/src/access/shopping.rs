//! A player as a vendor's customer.

use super::{Agent, Answer, Details};
use crate::commit::Inventory;
use crate::economy::{Customer, Vendor};
use crate::item::Name;
use crate::refusal::{Refusal, require};

impl Agent {
    /// It pays from its own inventories, and is paid into those that take pick-ups.
    pub fn customer(&self) -> Customer {
        Customer {
            id: self.player_id(),
            sources: self.ready_own(),
            targets: self.targets(),
            actor: Some(self.actor()),
            told_purchases: self
                .is_replica()
                .then(|| self.told_purchases().borrow().clone()),
        }
    }

    /// What limits per player go by: its host's word, else the key under which this peer saves one
    /// of its inventories, else its peer, which is another one after each join.
    pub fn player_id(&self) -> Name {
        (self.host().player_id()).unwrap_or_else(|| self.save_key_or_peer())
    }

    /// Names the player without asking the game.
    pub(crate) fn save_key_or_peer(&self) -> Name {
        let key = self.own().iter().find_map(|it| it.save_link()?.local_key());
        key.unwrap_or_else(|| format!("peer {}", self.peer().0).into())
    }

    /// What it has bought of the limited offers of the vendor that it has open.
    pub(crate) fn purchases(&self) -> Vec<(Name, u64)> {
        let vendor = self.open_inventories().iter().find_map(Inventory::vendor);
        vendor.map_or_else(Vec::new, |it| it.purchases_of(&self.player_id()))
    }

    /// `deal` gives the price, which the answer tells.
    pub(super) fn deal_with(
        &self,
        vendor: &Inventory,
        deal: impl FnOnce(&Vendor, &Customer) -> Result<u64, Refusal>,
    ) -> Result<Answer, Refusal> {
        let vendor = vendor.vendor().ok_or(Refusal::NotAllowed)?;
        Ok(Details::Price(deal(&vendor, &self.customer())?).into())
    }

    pub(super) fn check_vendor(
        &self,
        vendor: &Inventory,
        action: Option<&str>,
    ) -> Result<(), Refusal> {
        self.check_open(vendor)?;
        require(vendor.vendor().is_some(), Refusal::NotAllowed)?;
        require(vendor.is_ready(), Refusal::NotReady)?;
        self.check_veto(vendor, action, None, None)
    }
}
