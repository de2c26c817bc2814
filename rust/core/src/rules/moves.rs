//! Adding at, moving to and splitting onto a chosen place.

use super::delivery::Delivery;
use crate::commit::{Inventory, Plan, Portion};
use crate::item::{Item, ItemId, Location, Stack};
use crate::refusal::{Refusal, require};

/// What a move would come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landing {
    /// The item is there already.
    Stays,
    /// It takes a free place.
    Settles,
    /// This many units join the stack that is there.
    Joins(u64),
    /// This many rounds are loaded into the magazine or gun that is there.
    Loads(u64),
}

impl Inventory {
    /// Makes `stack` at `location`, all of it or nothing. Gives the item that it became, joined or
    /// was loaded into.
    pub fn add_at(&self, stack: Stack, location: &Location) -> Result<ItemId, Refusal> {
        self.change(|| self.plan_add(stack, location)?.carry_out())
    }

    /// What [`add_at`](Self::add_at) would answer where this inventory can change.
    pub fn check_add(&self, stack: Stack, location: &Location) -> Result<(), Refusal> {
        self.plan_add(stack, location)?.plan.check()
    }

    /// Moves `units` of an item, or all of it with its contents. Onto a like stack they join, and
    /// ammunition onto a magazine or gun is loaded; what does not fit there stays.
    pub fn move_to(
        &self,
        id: ItemId,
        units: Option<u64>,
        target: &Self,
        location: &Location,
    ) -> Result<(), Refusal> {
        self.move_counting(id, units, target, location).map(drop)
    }

    /// [`move_to`](Self::move_to), which gives how many units moved.
    #[inline]
    pub(crate) fn move_counting(
        &self,
        id: ItemId,
        units: Option<u64>,
        target: &Self,
        location: &Location,
    ) -> Result<u64, Refusal> {
        target.check_writable()?;
        self.change(|| match self.plan_move(id, units, target, location)? {
            Some(delivery) => {
                let moved = delivery.quantity.units();
                delivery.carry_out().and(Ok(moved))
            }
            None => Ok(0),
        })
    }

    /// Moves `units` of an item, or all of it with its contents, into an empty world item.
    pub fn drop_into(&self, id: ItemId, units: Option<u64>, ground: &Self) -> Result<(), Refusal> {
        self.move_to(id, units, ground, &Location::in_list(0))
    }

    /// What [`move_to`](Self::move_to) would do where both inventories can change.
    pub fn check_move(
        &self,
        id: ItemId,
        units: Option<u64>,
        target: &Self,
        location: &Location,
    ) -> Result<Landing, Refusal> {
        let Some(delivery) = self.plan_move(id, units, target, location)? else {
            return Ok(Landing::Stays);
        };
        delivery.plan.check()?;
        let (tree, units) = (target.tree(), delivery.quantity.units());
        let receiver = tree.item(delivery.receiver).filter(|item| item.id != id);
        Ok(match receiver {
            None => Landing::Settles,
            Some(item) if item.definition().can_hold() => Landing::Loads(units),
            Some(_) => Landing::Joins(units),
        })
    }

    fn plan_add(&self, mut stack: Stack, location: &Location) -> Result<Delivery<'_>, Refusal> {
        require(!self.is_closed(), Refusal::NotFound)?;
        stack.drop_default_data()?;
        let (quantity, portion) = (stack.quantity, Portion::new(stack));
        let delivery = Delivery::dropping(portion.clone(), self, location)?;
        if delivery.quantity == quantity {
            return Ok(delivery);
        }
        let tree = self.tree();
        let bearer = tree.find(delivery.receiver)?.location.parent;
        let is_too_heavy = self.weight_room(&portion, bearer, None) < quantity.units();
        require(!is_too_heavy, Refusal::TooHeavy).and(Err(Refusal::NoRoom))
    }

    /// `None` if the item is there already.
    fn plan_move<'a>(
        &'a self,
        id: ItemId,
        units: Option<u64>,
        target: &'a Self,
        location: &Location,
    ) -> Result<Option<Delivery<'a>>, Refusal> {
        require(!self.is_closed() && !target.is_closed(), Refusal::NotFound)?;
        let portion = Portion::take(self, id, units)?;
        let is_there = portion.whole().is_some_and(|(_, item)| {
            self == target && item.location == self.tree().normalize(location)
        });
        if is_there {
            return Ok(None);
        }
        portion.check_departure(target)?;
        Delivery::dropping(portion, target, location).map(Some)
    }

    /// Moves an item to a place that is free or its own, and never joins it to another.
    pub(super) fn shift(&self, item: &Item, location: Location) -> Result<(), Refusal> {
        if item.location == location {
            return Ok(());
        }
        let portion = Portion::of(self, item);
        self.tree()
            .check_free(item.shape(), &location, &[item.id])?;
        portion.check_departure(self)?;
        let delivery = Delivery::settling(portion, self, location)?;
        delivery.carry_out().map(drop)
    }

    /// Destroys `portion`, with its contents if it is a whole item.
    pub(crate) fn destroy(&self, portion: &Portion) -> Result<(), Refusal> {
        if let Some((_, item)) = &portion.origin {
            self.check_leave_whole(item)?;
        }
        let mut plan = Plan::default();
        plan.withdraw(portion);
        plan.carry_out().map(drop)
    }
}
