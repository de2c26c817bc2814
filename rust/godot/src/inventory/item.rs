use godot::prelude::*;
use ns_backpack_core::{
    Inventory, Item, ItemId, ItemSnapshot, Location, Portion, Quantity, Refusal, Rotation, Stack,
    Weight,
};

use super::NsInventory;
use super::item_state::StatSources;
use crate::convert::{Arg, data_from_godot, data_to_godot, from_id, from_pair, to_id};
use crate::items::{ItemDefinition, compiled, resource_of};
use crate::sidecar::SidecarEntry;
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
    /// For an item that does not stack, a number that it keeps across saves and servers. It is 0 for
    /// any other, and on a peer that sees the item only from outside.
    #[var]
    uid: i64,
    /// The inventory that it is in. For an item of a predicted inventory, it is the real one.
    #[var]
    pub(super) inventory: Option<Gd<NsInventory>>,
    /// The kind of item.
    #[var]
    definition: Option<Gd<ItemDefinition>>,
    /// How many.
    #[var]
    quantity: i64,
    /// Its own values, with the defaults that its fragments declare. Write them back with
    /// `NsInventory.set_data()`.
    #[var]
    pub(super) data: VarDictionary,
    /// Where it is.
    #[var]
    location: Option<Gd<NsLocation>>,
    /// The box around its shape as it lies, with its parts and as it is folded.
    #[var]
    size: Vector2i,
    /// Of the whole stack, with its contents and rounds.
    #[var]
    weight: f64,
    /// Whether sorting and bulk transfers leave it alone.
    #[var]
    pinned: bool,
    /// Whether it is folded, or else a part of it that `NsInventory.set_folded()` would fold.
    #[var]
    folded: bool,
    /// `None` in an `NsItem` that a script has made.
    stack: Option<Stack>,
    pub(super) rotation: Rotation,
    stats: Option<SidecarEntry<StatSources>>,
}

// The other members need a primary block.
#[godot_api]
impl NsItem {}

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

    pub fn of_snapshot(inventory: &Inventory, state: &ItemSnapshot) -> Gd<Self> {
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

    /// One that is in no inventory.
    pub fn of_stack(stack: &Stack) -> Gd<Self> {
        Self::new(stack, stack.weight(), None)
    }

    /// An item of `source` that a veto of `target` is shown where it would be.
    pub fn of_arrival(target: &Inventory, source: &Inventory, item: &Item) -> Gd<Self> {
        let mut copy = Self::of(source, item);
        copy.bind_mut().inventory = Some(NsInventory::wrapper_of(target));
        copy
    }

    pub(super) fn stack(&self) -> Option<&Stack> {
        self.stack.as_ref()
    }

    /// Its definition and data as they are now, which a script may have set.
    pub(super) fn as_written(&self) -> Option<Stack> {
        let stack = Stack::new(&compiled(self.definition.as_ref()?)?, Quantity::ONE);
        Some(stack.with_data(data_from_godot(&self.data).ok()?))
    }

    fn new(stack: &Stack, weight: Weight, origin: Option<(&Inventory, &Item)>) -> Gd<Self> {
        let location = origin.map(|(_, item)| &item.location);
        let rotation = location.map(Location::rotation).unwrap_or_default();
        let (mut of_parts, mut folded) = (Vec::new(), stack.is_folded());
        if let Some((inventory, item)) = origin.filter(|_| !stack.definition.slots.is_empty()) {
            let tree = inventory.tree();
            tree.for_each_part_modifier(item.id, &mut |it| of_parts.push(it.clone()));
            folded |= tree.foldable(item.id).iter().any(|it| it.stack.is_folded());
        }
        let mut copy = Gd::from_object(Self {
            id: from_id(origin.map_or(ItemId::ROOT, |(_, item)| item.id)),
            uid: origin.and_then(|(_, item)| item.uid).map_or(0, i64::from),
            inventory: origin.map(|(inventory, _)| NsInventory::wrapper_of(&inventory.original())),
            definition: resource_of(&stack.definition),
            quantity: stack.quantity.get().into(),
            data: data_to_godot(&stack.full_data()),
            location: location.map(NsLocation::of),
            size: from_pair(stack.shape().turned(rotation).size()),
            weight: weight.into(),
            pinned: stack.is_pinned(),
            folded,
            stack: Some(stack.clone()),
            rotation,
            stats: None,
        });
        if let Some(sources) = StatSources::of(stack, of_parts) {
            let stats = sources.attach_to(&copy);
            copy.bind_mut().stats = Some(stats);
        }
        copy
    }
}

impl Arg<NsItem> {
    /// Its inventory, and its id there.
    pub fn place(&self) -> Result<(Inventory, ItemId), Refusal> {
        let item = self.0.as_ref().ok_or(Refusal::Invalid)?;
        let (inventory, id) = (item.bind().inventory.clone(), item.bind().id);
        Ok((Arg(inventory).core()?, to_id(id)))
    }
}
