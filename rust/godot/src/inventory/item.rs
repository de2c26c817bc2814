use godot::prelude::*;
use ns_backpack_core::{Inventory, Item, ItemId, ItemSnapshot, Location, Portion, Stack, Weight};

use super::NsInventory;
use crate::convert::{data_to_godot, from_id, from_pair};
use crate::items::{ItemDefinition, resource_of};
use crate::values::NsLocation;

/// A copy of one item of an `NsInventory`, as it was when it was asked for.
///
/// In a hook, an item that is about to be made has the id 0 and no inventory or location, and a part
/// of a stack has the quantity that would move.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct NsItem {
    /// The same on all peers, and kept through moves.
    #[var]
    id: i64,
    /// The inventory that it is in.
    #[var]
    inventory: Option<Gd<NsInventory>>,
    /// The kind of item.
    #[var]
    definition: Option<Gd<ItemDefinition>>,
    /// How many.
    #[var]
    quantity: i64,
    /// Its own state. Write it back with `NsInventory.set_data()`.
    #[var]
    data: VarDictionary,
    /// Where it is.
    #[var]
    location: Option<Gd<NsLocation>>,
    /// The box around its shape, as it lies.
    #[var]
    size: Vector2i,
    /// Of the whole stack, with its contents and rounds.
    #[var]
    weight: f64,
}

#[godot_api]
impl IRefCounted for NsItem {
    fn to_string(&self) -> GString {
        let name = self.definition.as_ref().map(|it| it.bind().label());
        let name = name.unwrap_or_default();
        GString::from(&format!("NsItem({}: {} × {name})", self.id, self.quantity))
    }
}

impl NsItem {
    pub fn of(inventory: &Inventory, item: &Item) -> Gd<Self> {
        let weight = inventory.tree().weight(item.id);
        Self::new(&item.stack, weight, Some((inventory, item)))
    }

    pub fn list<'a>(
        inventory: &Inventory,
        items: impl IntoIterator<Item = &'a Item>,
    ) -> Array<Gd<Self>> {
        items
            .into_iter()
            .map(|it| Self::of(inventory, it))
            .collect()
    }

    pub fn of_state(inventory: &Inventory, state: &ItemSnapshot) -> Gd<Self> {
        Self::new(
            &state.item.stack,
            state.weight,
            Some((inventory, &state.item)),
        )
    }

    pub fn of_portion(portion: &Portion) -> Gd<Self> {
        let origin = portion
            .origin
            .as_ref()
            .map(|(source, item)| (*source, item));
        Self::new(&portion.stack, portion.weight(), origin)
    }

    fn new(stack: &Stack, weight: Weight, origin: Option<(&Inventory, &Item)>) -> Gd<Self> {
        let location = origin.map(|(_, item)| &item.location);
        let shape = stack.shape();
        let rotation = location.map(Location::rotation).unwrap_or_default();
        Gd::from_object(Self {
            id: from_id(origin.map_or(ItemId::ROOT, |(_, item)| item.id)),
            inventory: origin.map(|(inventory, _)| NsInventory::wrapper_of(inventory)),
            definition: resource_of(&stack.definition),
            quantity: stack.quantity.get().into(),
            data: data_to_godot(&stack.state.data),
            location: location.map(NsLocation::of),
            size: from_pair(shape.turned(rotation).size()),
            weight: weight.into(),
        })
    }
}
