//! Loading, firing, reloading and unloading.

use std::cmp::Reverse;

use super::delivery::Delivery;
use super::placement::Scope;
use crate::commit::{self, Inventory, Plan, Portion, ROUNDS_SLOT, loaded_rounds};
use crate::item::{Item, ItemId, Location, Rounds, Stack};
use crate::refusal::{Refusal, require};
use crate::tree::{Edit, Tree};

impl Tree {
    /// The magazine that is fitted to a gun.
    pub fn magazine_of(&self, gun: &Item) -> Option<&Item> {
        self.item_at(&magazine_well(gun)?)
    }

    /// A magazine's rounds, or a gun's chamber and magazine together.
    pub fn round_count(&self, id: ItemId) -> u64 {
        self.feed(id).map(|item| item.rounds().count()).sum()
    }

    /// What loading can fill an item up to: a magazine's capacity, or else a gun's chamber.
    pub fn round_capacity(&self, id: ItemId) -> u64 {
        let last = self.feed(id).last();
        let chambering = last.and_then(|item| item.definition().chambering());
        chambering.map_or(0, |(_, capacity)| capacity.units())
    }

    /// The runs of rounds in a magazine or gun, in the order of firing.
    pub fn rounds(&self, id: ItemId) -> impl Iterator<Item = &Stack> {
        self.feed(id)
            .flat_map(|item| item.rounds().runs().iter().rev())
    }

    /// The round in a gun's chamber.
    pub fn chambered(&self, gun: ItemId) -> Option<&Stack> {
        let gun = self.find_gun(gun).ok()?;
        gun.rounds().runs().first()
    }

    /// The item, and after a gun its magazine.
    fn feed(&self, id: ItemId) -> impl Iterator<Item = &Item> {
        let item = self.item(id);
        let magazine = item.and_then(|gun| self.magazine_of(gun));
        item.into_iter().chain(magazine)
    }

    fn find_gun(&self, id: ItemId) -> Result<&Item, Refusal> {
        let gun = self.find(id)?;
        require(gun.definition().firearm.is_some(), Refusal::Invalid).and(Ok(gun))
    }

    /// The magazines that could go into `well`, have rounds and are in no gun, fullest first.
    fn spare_magazines(&self, well: &Location) -> Vec<ItemId> {
        let is_fitted = |magazine: &Item| {
            let host = self.item(magazine.location.parent);
            host.and_then(magazine_well).as_ref() == Some(&magazine.location)
        };
        let gun = self
            .item(well.parent)
            .map(|gun| gun.definition().abilities());
        let is_at_hand = |magazine: &Item| {
            gun.is_none_or(|gun| match self.item(magazine.location.parent) {
                Some(container) => gun.reload_from.matches(&container.stack),
                None => !gun.reloads_only_from_containers,
            })
        };
        let is_spare = |magazine: &&Item| {
            let suits = self.check_suits(magazine.definition(), well).is_ok()
                && self
                    .filter_at(well)
                    .is_none_or(|filter| filter.matches(&magazine.stack))
                && is_at_hand(magazine);
            suits && !magazine.rounds().is_empty() && !is_fitted(magazine)
        };
        let mut spares: Vec<_> = self.magazines().filter(is_spare).collect();
        spares.sort_by_cached_key(|magazine| (Reverse(magazine.rounds().count()), magazine.id));
        spares.into_iter().map(|magazine| magazine.id).collect()
    }
}

fn magazine_well(gun: &Item) -> Option<Location> {
    let firearm = gun.definition().firearm.as_ref()?;
    Some(Location::in_slot(gun.id, firearm.magazine_slot.clone()))
}

impl<'a> Delivery<'a> {
    /// As many rounds as fit go into a magazine. A gun passes them to its magazine, and without one
    /// takes a single round in its chamber.
    pub(crate) fn loading(
        portion: Portion<'a>,
        target: &'a Inventory,
        beneath: &Item,
    ) -> Result<Self, Refusal> {
        let mut receiver = target
            .tree()
            .magazine_of(beneath)
            .unwrap_or(beneath)
            .clone();
        let (caliber, capacity) = receiver.definition().chambering().ok_or(Refusal::NoRoom)?;
        let is_right = portion.stack.definition.ammo_caliber.as_ref() == Some(caliber);
        require(is_right, Refusal::WrongCaliber)?;
        let room = capacity.units().saturating_sub(receiver.rounds().count());
        let inside = Location::in_slot(receiver.id, ROUNDS_SLOT);
        // Rounds are a part of the receiver's own weight, and not of its contents.
        let portion = target.trim_under(receiver.location.parent, portion, room, &inside)?;
        receiver.change_rounds(|rounds| rounds.push(portion.stack.unpinned()));
        Ok(Self::absorbed(&portion, target, receiver))
    }
}

impl Inventory {
    /// Feeds the chamber if it is empty, spends that round and feeds again. Gives the spent round.
    pub fn consume_round(&self, gun: ItemId) -> Result<Stack, Refusal> {
        self.change(|| {
            self.feed_chamber(gun)?;
            let mut fired = self.tree().find(gun)?.clone();
            loaded_rounds(&fired).try_for_each(|round| self.check_leave(&round))?;
            let round = fired.change_rounds(Rounds::pop).ok_or(Refusal::NoAmmo)?;
            self.put(fired)?;
            self.feed_chamber(gun).and(Ok(round))
        })
    }

    /// Fits the fullest loose magazine of the gun's caliber, stows the old one and chambers a round.
    pub fn reload(&self, gun: ItemId) -> Result<(), Refusal> {
        self.reload_from(gun, &|_| true)
    }

    /// [`reload`](Self::reload) with one of the magazines that `is_in_reach` agrees to.
    pub(crate) fn reload_from(
        &self,
        gun: ItemId,
        is_in_reach: &dyn Fn(ItemId) -> bool,
    ) -> Result<(), Refusal> {
        self.change(|| {
            let well = magazine_well(self.tree().find_gun(gun)?).ok_or(Refusal::Invalid)?;
            let spares = self.tree().spare_magazines(&well);
            let mut first_refusal = None;
            for spare in spares.into_iter().filter(|id| is_in_reach(*id)) {
                match commit::atomically(|| self.fit_magazine(spare, &well)) {
                    Ok(()) => return self.feed_chamber(gun),
                    Err(refusal) => first_refusal = first_refusal.or(Some(refusal)),
                }
            }
            Err(first_refusal.unwrap_or(Refusal::NoAmmo))
        })
    }

    /// Takes every round out of a magazine, or out of a gun and its magazine, and places them as
    /// [`add`](Self::add) does. If some find no room, none come out.
    pub fn unload(&self, id: ItemId) -> Result<(), Refusal> {
        self.change(|| {
            let holds_rounds = self.tree().find(id)?.definition().chambering().is_some();
            require(holds_rounds, Refusal::Invalid)?;
            require(self.tree().round_count(id) > 0, Refusal::NoAmmo)?;
            let loaded: Vec<_> = self.tree().feed(id).cloned().collect();
            for mut item in loaded {
                // The request names the gun, and must not empty a magazine that it could not name.
                if item.id != id && !item.rounds().is_empty() {
                    self.check_requested(&Portion::of(self, &item), None)?;
                }
                loaded_rounds(&item).try_for_each(|run| self.check_taken(&run))?;
                let (carrier, rounds) = (item.location.parent, item.change_rounds(std::mem::take));
                self.put(item)?;
                for run in rounds.runs().iter().rev() {
                    self.stow_rounds(run, carrier)?;
                }
            }
            Ok(())
        })
    }

    fn stow_rounds(&self, run: &Stack, carrier: ItemId) -> Result<(), Refusal> {
        let portion = |left| Ok(Portion::new(run.with_quantity(left)).carried_by(self, carrier));
        let mut left = run.quantity.units();
        // A second pass places nothing, and so gives the reason.
        while left > 0 {
            left -= self.distribute(Scope::Tree, left, portion)?;
        }
        Ok(())
    }

    /// The old magazine takes the new one's place if it can, and else any free place.
    fn fit_magazine(&self, spare: ItemId, well: &Location) -> Result<(), Refusal> {
        let fit_spare = || {
            let spare = self.tree().find(spare)?.clone();
            self.shift(&spare, well.clone())
        };
        let Some(old) = self.tree().item_at(well).map(|old| old.id) else {
            return fit_spare();
        };
        let Err(refusal) = self.swap(spare, self, old) else {
            return Ok(());
        };
        let portion = Portion::take(self, old, None)?;
        portion.check_departure(self)?;
        let stow_first = || {
            let (portion, location) = self.find_free(Scope::Tree, &portion).map_err(|_| refusal)?;
            Delivery::admitted(portion, self, location)?.carry_out()?;
            fit_spare()
        };
        commit::atomically(stow_first).or_else(|refusal| {
            commit::atomically(|| self.fit_first(spare, &portion, well)).or(Err(refusal))
        })
    }

    /// For a magazine that grows its gun: the old one goes where there is room after that.
    fn fit_first(&self, spare: ItemId, old: &Portion, well: &Location) -> Result<(), Refusal> {
        let (spare, old_item) = (self.tree().find(spare)?.clone(), old.to_item()?);
        require(
            spare.definition().abilities().attachment.is_some(),
            Refusal::NoRoom,
        )?;
        let location = commit::rehearse(|| {
            let mut edit = Edit::default();
            edit.remove_whole(&self.tree(), old_item.id);
            commit::write_checked(self, edit)?;
            self.shift(&spare, well.clone())?;
            let loose = Portion::new(old.stack.clone()).carried_by(self, well.parent);
            Ok(self.find_free(Scope::Tree, &loose)?.1)
        })?;
        self.check_admission(old, &location, None)?;
        let mut plan = Plan::default();
        plan.relocate(self, &old_item, self, location)?;
        plan.relocate(self, &spare, self, well.clone())?;
        plan.carry_out().map(drop)
    }

    pub(super) fn feed_chamber(&self, gun: ItemId) -> Result<(), Refusal> {
        let mut gun = self.tree().find_gun(gun)?.clone();
        let magazine = self.tree().magazine_of(&gun).cloned();
        let Some(mut magazine) = magazine.filter(|_| gun.rounds().is_empty()) else {
            return Ok(());
        };
        let Some(round) = magazine.change_rounds(Rounds::pop) else {
            return Ok(());
        };
        gun.change_rounds(|rounds| rounds.push(round));
        self.put(magazine)?;
        self.put(gun)
    }
}
