//! Things on their way to a place.

use crate::refusal::require;
use crate::{Inventory, Item, ItemId, Location, Quantity, Refusal, Stack, Weight, commit};

/// New units, or all or a part of an item that exists.
#[derive(Clone, Debug)]
pub struct Goods<'a> {
    /// What travels, and how many.
    pub stack: Stack,
    /// The item that they are taken from, if any.
    pub origin: Option<(&'a Inventory, Item)>,
    /// The parent that bears their weight already, as a magazine's does for unloaded rounds.
    carrier: Option<(&'a Inventory, ItemId)>,
}

impl<'a> Goods<'a> {
    pub(crate) fn new(stack: Stack) -> Self {
        Self {
            stack,
            origin: None,
            carrier: None,
        }
    }

    /// All of an item.
    pub(crate) fn of(inventory: &'a Inventory, item: &Item) -> Self {
        Self {
            stack: item.stack.clone(),
            origin: Some((inventory, item.clone())),
            carrier: Some((inventory, item.location.parent)),
        }
    }

    /// `units` of an item, or all of it.
    pub(crate) fn take(
        inventory: &'a Inventory,
        id: ItemId,
        units: Option<u64>,
    ) -> Result<Self, Refusal> {
        let mut goods = Self::of(inventory, inventory.tree().find(id)?);
        if let Some(units) = units {
            let quantity = Quantity::new(units).filter(|asked| *asked <= goods.stack.quantity);
            goods.stack.quantity = quantity.ok_or(Refusal::Invalid)?;
        }
        Ok(goods)
    }

    pub(crate) fn carried_by(self, inventory: &'a Inventory, carrier: ItemId) -> Self {
        let carrier = Some((inventory, carrier));
        Self { carrier, ..self }
    }

    /// The item itself, if all of it travels. It then keeps its id and contents.
    pub fn whole(&self) -> Option<(&'a Inventory, &Item)> {
        let (inventory, item) = self.origin.as_ref()?;
        (item.quantity() == self.stack.quantity).then_some((*inventory, item))
    }

    /// Where they come from, unless they are new.
    pub fn location(&self) -> Option<&Location> {
        self.origin.as_ref().map(|(_, item)| &item.location)
    }

    /// The weight of what travels, with its contents.
    pub fn weight(&self) -> Weight {
        self.unit_weight() * self.stack.quantity.get()
    }

    pub(crate) fn unit_weight(&self) -> Weight {
        match &self.origin {
            // It never stacks, so it is its own unit.
            Some((inventory, item)) if item.definition().can_hold() => {
                inventory.tree().weight(item.id)
            }
            _ => self.stack.definition.weight,
        }
    }

    /// The id of the item that they come from, if that is in `inventory`.
    pub(crate) fn id_in(&self, inventory: &Inventory) -> Option<ItemId> {
        let (source, item) = self.origin.as_ref()?;
        (*source == inventory).then_some(item.id)
    }

    /// The innermost parent in `inventory` that carries them already.
    pub(crate) fn carrier_in(&self, inventory: &Inventory) -> Option<ItemId> {
        let (source, carrier) = self.carrier?;
        (source == inventory).then_some(carrier)
    }

    /// The item that travels, if it can bring others along.
    pub(crate) fn container(&self) -> Option<(&'a Inventory, &Item)> {
        self.whole()
            .filter(|(_, item)| item.definition().has_places())
    }

    /// Whether they may set out for `target`. A locked item stays where it is worn.
    pub(crate) fn check_departure(&self, target: &Inventory) -> Result<(), Refusal> {
        let Some((source, item)) = &self.origin else {
            return Ok(());
        };
        let is_locked = item.location.slot().is_some() && !item.definition().removable;
        require(!is_locked, Refusal::Locked)?;
        if *source == target {
            source.check_leave(item)
        } else {
            source.check_leave_whole(item)
        }
    }
}

impl Inventory {
    /// Asks the game whether an item, or a part of it, may leave its place.
    pub(crate) fn check_leave(&self, item: &Item) -> Result<(), Refusal> {
        let may_leave = commit::ask(|| self.host().can_leave(self, item));
        require(may_leave, Refusal::NotAllowed)
    }

    /// Asks for its contents too, so that a bag cannot smuggle them out of the inventory.
    pub(crate) fn check_leave_whole(&self, item: &Item) -> Result<(), Refusal> {
        self.check_leave(item)?;
        let tree = self.tree();
        let mut contents = tree.contents(item.id).into_iter();
        contents.try_for_each(|inner| self.check_leave(inner))
    }
}
