//! Asks the game whether an item may enter a place, or leave one.
//!
//! A veto that protects an item protects it inside any container, magazine or gun. So whatever
//! travels inside an item is asked about too.

use super::{Acting, Inventory, Portion, acting, ask, is_acting};
use crate::item::{Item, ItemId, Location};
use crate::refusal::{Refusal, require};
use crate::tree::Tree;

/// The slot that hooks are shown for rounds on their way into a magazine or chamber.
pub const ROUNDS_SLOT: &str = "rounds";

/// Each run of an item's rounds as hooks see it: an item without an id, in the slot `rounds`.
pub(crate) fn loaded_rounds(holder: &Item) -> impl Iterator<Item = Item> + use<'_> {
    holder.rounds().runs().iter().map(|run| Item {
        id: ItemId::ROOT,
        uid: None,
        stack: run.clone(),
        location: Location::in_slot(holder.id, ROUNDS_SLOT),
    })
}

impl Tree {
    /// Everything that travels inside an item: its rounds, its contents, and theirs.
    fn try_for_each_inside(
        &self,
        item: &Item,
        mut check: impl FnMut(&Item) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        loaded_rounds(item).try_for_each(|run| check(&run))?;
        for inner in self.contents(item.id) {
            check(inner)?;
            loaded_rounds(inner).try_for_each(|run| check(&run))?;
        }
        Ok(())
    }
}

impl Portion<'_> {
    /// Whether it may set out for `target`. A locked item stays where it is worn.
    pub(crate) fn check_departure(&self, target: &Inventory) -> Result<(), Refusal> {
        let Some((source, item)) = self.origin.as_ref().filter(|_| !self.is_forced) else {
            return Ok(());
        };
        let is_locked = item.location.slot().is_some() && !item.definition().removable;
        require(!is_locked, Refusal::Locked)?;
        match *source == target {
            true => source.check_leave(item),
            false => source.check_leave_whole(item),
        }
    }
}

impl Inventory {
    /// Whether an item, or a part of it, may leave its place.
    pub(crate) fn check_leave(&self, item: &Item) -> Result<(), Refusal> {
        ask(|| self.host().can_leave(self, item))
    }

    /// Whether it may leave the inventory, or be destroyed, with all that is in it.
    pub(crate) fn check_leave_whole(&self, item: &Item) -> Result<(), Refusal> {
        self.check_leave(item)?;
        if !item.definition().can_hold() {
            return Ok(());
        }
        self.tree()
            .try_for_each_inside(item, |inner| self.check_taken(inner))
    }

    /// For an item that leaves although the request does not name it.
    pub(crate) fn check_taken(&self, item: &Item) -> Result<(), Refusal> {
        self.check_leave(item)?;
        self.check_requested(&Portion::of(self, item), None)
    }

    /// Asked wherever a player's request reaches, so that a transfer or a sort cannot do what a move
    /// could not.
    #[inline(always)]
    pub(crate) fn check_requested(
        &self,
        portion: &Portion,
        location: Option<&Location>,
    ) -> Result<(), Refusal> {
        match is_acting() {
            true => self.ask_about_request(portion, location),
            false => Ok(()),
        }
    }

    #[inline(never)]
    fn ask_about_request(
        &self,
        portion: &Portion,
        location: Option<&Location>,
    ) -> Result<(), Refusal> {
        let Some(Acting {
            actor,
            action: Some(action),
        }) = acting()
        else {
            return Ok(());
        };
        ask(|| {
            self.host()
                .can_request(&actor, action, Some(portion), location)
        })
    }

    /// Whether the game lets `portion` go to `location`, with all that is in it.
    pub(crate) fn check_hooks(
        &self,
        portion: &Portion,
        location: &Location,
    ) -> Result<(), Refusal> {
        if portion.is_forced {
            return self.check_items_around(portion, location);
        }
        self.check_service_entry(portion, location)?;
        let slot = self.tree().slot_index(location);
        ask(|| {
            if let Some(slot) = slot {
                self.host().can_accept(&portion.stack.definition, slot)?;
            }
            self.check_entry(portion, location, location.parent)?;
            if let Some(holder) = portion.holder() {
                self.check_entry_of_contents(holder, location)?;
            }
            self.check_requested(portion, Some(location))
        })
    }

    /// Whether an item that grows may make room for that by going to `location`.
    pub(super) fn check_shift(&self, grown: &Item, location: &Location) -> Result<(), Refusal> {
        let Ok(mut portion) = Portion::take(self, grown.id, None) else {
            return Ok(());
        };
        portion.check_departure(self)?;
        portion.stack = grown.stack.clone();
        self.check_hooks(&portion, location)
    }

    /// Only the rules that items bring along, which hold even for what spills.
    #[inline(never)]
    fn check_items_around(&self, portion: &Portion, location: &Location) -> Result<(), Refusal> {
        let parent = location.parent;
        if parent.is_root() || !self.tree().has_abilities() {
            return Ok(());
        }
        ask(|| {
            self.check_entry_hooks(portion, location, parent)?;
            let Some((source, holder)) = portion.holder() else {
                return Ok(());
            };
            self.with_arrival(source, holder.moved_to(location.clone()), || {
                source.tree().try_for_each_inside(holder, |inner| {
                    self.check_entry_hooks(&Portion::of(source, inner), &inner.location, parent)
                })
            })
        })
    }

    /// `parent` is the innermost item around it that is in this inventory already.
    #[inline(always)]
    fn check_entry(
        &self,
        portion: &Portion,
        location: &Location,
        parent: ItemId,
    ) -> Result<(), Refusal> {
        self.host().can_enter(portion, location)?;
        match parent {
            ItemId::ROOT => Ok(()),
            _ => self.check_entry_hooks(portion, location, parent),
        }
    }

    /// Asks `parent` and each item around it that has a hook of its own.
    #[inline(never)]
    fn check_entry_hooks(
        &self,
        portion: &Portion,
        location: &Location,
        parent: ItemId,
    ) -> Result<(), Refusal> {
        let tree = self.tree();
        if !tree.has_abilities() {
            return Ok(());
        }
        let mut hooked = tree
            .ancestors(parent)
            .filter(|it| it.definition().abilities().has_entry_hook);
        hooked.try_for_each(|container| {
            self.host()
                .can_enter_item(self, container, portion, location)
        })
    }

    #[inline(never)]
    fn check_entry_of_contents(
        &self,
        (source, holder): (&Self, &Item),
        location: &Location,
    ) -> Result<(), Refusal> {
        let enters_container =
            || !location.parent.is_root() && location.parent != holder.location.parent;
        let has_veto = || self.host().has_entry_veto() || self.tree().has_abilities();
        if source == self && !(enters_container() && has_veto()) {
            return Ok(());
        }
        self.with_arrival(source, holder.moved_to(location.clone()), || {
            source.tree().try_for_each_inside(holder, |inner| {
                let portion = Portion::of(source, inner);
                self.check_entry(&portion, &inner.location, location.parent)?;
                match source == self {
                    true => Ok(()),
                    false => self.check_requested(&portion, Some(&inner.location)),
                }
            })
        })
    }
}
