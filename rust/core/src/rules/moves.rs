//! Adding at, moving to and splitting onto a chosen place.

use super::Goods;
use super::delivery::Delivery;
use crate::commit::Plan;
use crate::refusal::require;
use crate::{Inventory, Item, ItemId, Location, Refusal, Stack};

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
        target.check_writable()?;
        self.change(|| match self.plan_move(id, units, target, location)? {
            Some(delivery) => delivery.carry_out().map(drop),
            None => Ok(()),
        })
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

    fn plan_add(&self, stack: Stack, location: &Location) -> Result<Delivery<'_>, Refusal> {
        require(!self.is_closed(), Refusal::NotFound)?;
        let (quantity, goods) = (stack.quantity, Goods::new(stack));
        let delivery = Delivery::dropping(goods.clone(), self, location)?;
        if delivery.quantity == quantity {
            return Ok(delivery);
        }
        let tree = self.tree();
        let bearer = tree.find(delivery.receiver)?.location.parent;
        let is_too_heavy = self.weight_room(&goods, bearer, None) < quantity.units();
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
        let goods = Goods::take(self, id, units)?;
        let is_there = goods.whole().is_some_and(|(_, item)| {
            self == target && item.location == self.tree().normalize(location)
        });
        if is_there {
            return Ok(None);
        }
        goods.check_departure(target)?;
        Delivery::dropping(goods, target, location).map(Some)
    }

    /// Moves an item to a place that is free or its own, and never joins it to another.
    pub(super) fn shift(&self, item: &Item, location: Location) -> Result<(), Refusal> {
        if item.location == location {
            return Ok(());
        }
        let goods = Goods::of(self, item);
        let definition = &goods.stack.definition;
        self.tree().check_free(definition, &location, &[item.id])?;
        goods.check_departure(self)?;
        let delivery = Delivery::settling(goods, self, location)?;
        delivery.carry_out().map(drop)
    }

    /// Destroys `goods`, with their contents if they are a whole item.
    pub(super) fn destroy(&self, goods: &Goods) -> Result<(), Refusal> {
        if let Some((_, item)) = &goods.origin {
            self.check_leave_whole(item)?;
        }
        let mut plan = Plan::default();
        plan.withdraw(goods);
        plan.carry_out().map(drop)
    }
}
