//! One step of every add and move: goods settle in a free place, join a stack, or are loaded.

use super::Goods;
use crate::commit::Plan;
use crate::refusal::require;
use crate::{Inventory, Item, ItemId, Location, Place, Quantity, Refusal, Rounds};

/// A checked step.
pub(crate) struct Delivery<'a> {
    pub plan: Plan<'a>,
    /// What arrives. Any rest stays where it was.
    pub quantity: Quantity,
    /// The item that the goods become a part of.
    pub receiver: ItemId,
}

impl<'a> Delivery<'a> {
    /// Writes the step into the open change, and gives the id of the receiver.
    pub fn carry_out(self) -> Result<ItemId, Refusal> {
        Ok(self.plan.carry_out()?.unwrap_or(self.receiver))
    }

    /// Decides what dropping `goods` on `location` means.
    pub fn dropping(
        goods: Goods<'a>,
        target: &'a Inventory,
        location: &Location,
    ) -> Result<Self, Refusal> {
        let tree = target.tree();
        let location = tree.normalize(location);
        let definition = &goods.stack.definition;
        let own_id = goods.id_in(target);
        let vacating = own_id.filter(|_| goods.whole().is_some());
        target.check_nesting(&goods, location.parent)?;
        match tree.check_free(definition, &location, vacating.as_slice()) {
            Ok(()) => return Self::settling(goods, target, location),
            Err(Refusal::NoRoom) => {}
            Err(refusal) => return Err(refusal),
        }
        let under_first_cell = || {
            let Place::Grid(mut spot) = location.place else {
                return None;
            };
            let (dx, dy) = tree.footprint(definition, &location).first_cell();
            spot.x = spot.x.checked_add(dx.into())?;
            spot.y = spot.y.checked_add(dy.into())?;
            tree.item_at(&Location::at(location.parent, spot))
        };
        let beneath = under_first_cell().or_else(|| tree.item_at(&location));
        match beneath.filter(|item| Some(item.id) != own_id) {
            Some(stack) if stack.stack.is_like(&goods.stack) => Self::joining(goods, target, stack),
            Some(gun) if definition.ammo_caliber.is_some() => Self::loading(goods, target, gun),
            _ => tree
                .check_suits(definition, &location)
                .and(Err(Refusal::NoRoom)),
        }
    }

    /// All of `goods` go to a free place.
    pub fn settling(
        goods: Goods<'a>,
        target: &'a Inventory,
        location: Location,
    ) -> Result<Self, Refusal> {
        let is_one_stack = goods.stack.quantity <= goods.stack.definition.max_stack;
        require(is_one_stack || goods.whole().is_some(), Refusal::NoRoom)?;
        target.check_admission(&goods, &location, None)?;
        Self::admitted(goods, target, location)
    }

    /// [`settling`](Self::settling) in a place that has agreed already.
    pub fn admitted(
        goods: Goods<'a>,
        target: &'a Inventory,
        location: Location,
    ) -> Result<Self, Refusal> {
        let mut plan = Plan::default();
        let receiver = match goods.whole() {
            Some((source, item)) => {
                plan.relocate(source, item, target, location)?;
                item.id
            }
            None => {
                plan.withdraw(&goods);
                if goods.origin.is_some() {
                    plan.note_arrival(target, ItemId::UNBORN, &location);
                }
                plan.edit(target).put(Item {
                    id: ItemId::UNBORN,
                    stack: goods.stack.clone(),
                    location,
                    rounds: Rounds::default(),
                });
                ItemId::UNBORN
            }
        };
        Ok(Self {
            plan,
            quantity: goods.stack.quantity,
            receiver,
        })
    }

    /// As many of `goods` as it has room for join `stack`.
    pub fn joining(goods: Goods<'a>, target: &'a Inventory, stack: &Item) -> Result<Self, Refusal> {
        let goods = target.trim(goods, stack.stack.room(), &stack.location)?;
        let total = stack.quantity().plus(goods.stack.quantity);
        let grown = stack.with_quantity(total.ok_or(Refusal::NoRoom)?);
        Ok(Self::absorbed(&goods, target, grown))
    }

    /// The goods end as a part of `receiver`, which is given as it will be.
    pub(super) fn absorbed(goods: &Goods<'a>, target: &'a Inventory, receiver: Item) -> Self {
        let mut delivery = Self {
            plan: Plan::default(),
            quantity: goods.stack.quantity,
            receiver: receiver.id,
        };
        delivery.plan.withdraw(goods);
        delivery.plan.edit(target).put(receiver);
        delivery
    }
}

impl Inventory {
    /// Cuts `goods` down to what `room` and the weight limits allow at `location`, then asks the
    /// game about that many.
    pub(super) fn trim<'a>(
        &self,
        goods: Goods<'a>,
        room: u64,
        location: &Location,
    ) -> Result<Goods<'a>, Refusal> {
        self.trim_under(location.parent, goods, room, location)
    }

    /// [`trim`](Self::trim) for goods that will weigh on `bearer`.
    pub(super) fn trim_under<'a>(
        &self,
        bearer: ItemId,
        mut goods: Goods<'a>,
        room: u64,
        location: &Location,
    ) -> Result<Goods<'a>, Refusal> {
        let fitting = goods.stack.quantity.at_most(room).ok_or(Refusal::NoRoom)?;
        let bearable = self.weight_room(&goods, bearer, None);
        goods.stack.quantity = fitting.at_most(bearable).ok_or(Refusal::TooHeavy)?;
        self.check_hooks(&goods, location)?;
        Ok(goods)
    }
}

impl<'a> Plan<'a> {
    /// Moves an item with its contents. Every id is kept.
    pub(super) fn relocate(
        &mut self,
        source: &'a Inventory,
        item: &Item,
        target: &'a Inventory,
        location: Location,
    ) -> Result<(), Refusal> {
        self.note_arrival(target, item.id, &location);
        self.edit(target).put(item.moved_to(location));
        if source == target {
            return Ok(());
        }
        let tree = source.tree();
        let contents = tree.contents(item.id);
        for travelling in contents.iter().copied().chain([item]) {
            // Only a host that hands out an id twice can cause this, but it would overwrite an item.
            let is_taken = target.tree().item(travelling.id).is_some();
            require(!is_taken, Refusal::Invalid)?;
            self.edit(source).remove(travelling.id);
        }
        for inner in contents {
            self.edit(target).put(inner.clone());
        }
        Ok(())
    }

    /// Takes the units of `goods` off the item that they come from.
    pub(super) fn withdraw(&mut self, goods: &Goods<'a>) {
        let Some((source, item)) = &goods.origin else {
            return;
        };
        match item.quantity().less(goods.stack.quantity) {
            Some(rest) => self.edit(source).put(item.with_quantity(rest)),
            None => self.edit(source).remove_whole(&source.tree(), item.id),
        }
    }
}
