//! Some units on their way to a place.

use super::Inventory;
use crate::item::{Item, ItemId, Location, Quantity, Shape, Stack, Uid, Weight};
use crate::refusal::Refusal;

/// New units, or all or a part of an item that exists.
#[derive(Clone, Debug)]
pub struct Portion<'a> {
    /// What travels, and how many.
    pub stack: Stack,
    /// The item that it is taken from, if any.
    pub origin: Option<(&'a Inventory, Item)>,
    /// The parent that bears its weight already, as a magazine's does for unloaded rounds.
    carrier: Option<(&'a Inventory, ItemId)>,
    /// No veto or weight limit can stop it, as with what spills from a broken bag.
    pub(crate) is_forced: bool,
    /// That of a new item which had one before, as in a save.
    pub(crate) uid: Option<Uid>,
}

impl<'a> Portion<'a> {
    pub(crate) fn new(stack: Stack) -> Self {
        Self {
            stack,
            origin: None,
            carrier: None,
            is_forced: false,
            uid: None,
        }
    }

    /// All of an item.
    pub(crate) fn of(inventory: &'a Inventory, item: &Item) -> Self {
        Self {
            stack: item.stack.clone(),
            origin: Some((inventory, item.clone())),
            carrier: Some((inventory, item.location.parent)),
            is_forced: false,
            uid: None,
        }
    }

    /// `units` of an item, or all of it.
    pub(crate) fn take(
        inventory: &'a Inventory,
        id: ItemId,
        units: Option<u64>,
    ) -> Result<Self, Refusal> {
        let mut portion = Self::of(inventory, inventory.tree().find(id)?);
        if let Some(units) = units {
            let quantity = Quantity::new(units).filter(|asked| *asked <= portion.stack.quantity);
            portion.stack.quantity = quantity.ok_or(Refusal::Invalid)?;
        }
        Ok(portion)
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

    /// The item that it comes from, with only these units.
    pub(crate) fn to_item(&self) -> Result<Item, Refusal> {
        let (_, item) = self.origin.as_ref().ok_or(Refusal::NotFound)?;
        Ok(item.with_quantity(self.stack.quantity))
    }

    /// Where it comes from, unless it is new.
    pub fn location(&self) -> Option<&Location> {
        self.origin.as_ref().map(|(_, item)| &item.location)
    }

    /// The outline of what travels.
    pub fn shape(&self) -> &Shape {
        self.stack.shape()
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
            _ => self.stack.definition.weight + self.stack.state.weight(),
        }
    }

    /// The id of the item that it comes from, if that is in `inventory`.
    pub(crate) fn id_in(&self, inventory: &Inventory) -> Option<ItemId> {
        let (source, item) = self.origin.as_ref()?;
        (*source == inventory).then_some(item.id)
    }

    /// The innermost parent in `inventory` that carries it already.
    pub(crate) fn carrier_in(&self, inventory: &Inventory) -> Option<ItemId> {
        let (source, carrier) = self.carrier?;
        (source == inventory).then_some(carrier)
    }

    /// The item that travels, if it brings items or rounds along.
    pub(crate) fn holder(&self) -> Option<(&'a Inventory, &Item)> {
        self.whole()
            .filter(|(_, item)| item.definition().can_hold())
    }

    /// The item that travels, if it can bring others along.
    pub(crate) fn container(&self) -> Option<(&'a Inventory, &Item)> {
        self.whole()
            .filter(|(_, item)| item.definition().has_places())
    }
}
