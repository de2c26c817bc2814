use godot::prelude::*;
use ns_backpack_core::{Inventory, Item, ItemId, ItemState, Quantity, Rotation, Stack};

use crate::convert::{Arg, data_from_godot, data_to_godot, from_id, to_index, to_units};
use crate::items::{ItemDefinition, compiled, resource_of};
use crate::report::Report;

/// A copy of what is in one numbered slot. It carries the item's wear, freshness, rarity and affixes,
/// but not its contents, parts or rounds.
///
/// To change the slot, change the copy and write it back with `set_slot()`.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct NsBackpackSlot {
    /// The kind of item, or null.
    #[var]
    item: Option<Gd<ItemDefinition>>,
    /// How many.
    #[var]
    quantity: i64,
    /// The item's own state: plain values, no Objects, up to 16 KiB.
    #[var]
    data: VarDictionary,
    /// The item's id in its `NsInventory`, or 0. Writing a slot ignores it.
    #[var]
    id: i64,
    /// What `get_slot()` has copied.
    original: Option<Item>,
}

/// Why a slot's value is no stack.
#[derive(Debug, thiserror::Error)]
pub enum SlotError {
    #[error(transparent)]
    Quantity(#[from] ns_backpack_core::BadQuantity),
    #[error(transparent)]
    Data(#[from] ns_backpack_core::DataError),
    #[error("the slot's item cannot be used")]
    Definition,
    #[error("a value in the slot's data is not of the type that its item declares")]
    DeclaredType,
}

#[godot_api]
impl NsBackpackSlot {
    /// A value to write with `set_slot()`.
    #[func]
    fn create(item: Arg<ItemDefinition>, #[opt(default = 1)] quantity: i64) -> Gd<Self> {
        Gd::from_object(Self {
            item: item.0,
            quantity,
            data: VarDictionary::new(),
            id: 0,
            original: None,
        })
    }

    /// Whether it has no item, or a quantity under 1.
    #[func]
    fn is_empty(&self) -> bool {
        self.item.is_none() || self.quantity < 1
    }
}

#[godot_api]
impl IRefCounted for NsBackpackSlot {
    fn to_string(&self) -> GString {
        let item = self.item.as_ref().filter(|_| !self.is_empty());
        let text = item.map(|item| format!("{} × {}", self.quantity, item.bind().label()));
        GString::from(&format!(
            "NsBackpackSlot({})",
            text.as_deref().unwrap_or("empty")
        ))
    }
}

impl NsBackpackSlot {
    pub fn of(item: Option<&Item>) -> Gd<Self> {
        item.map_or_else(Self::new_gd, |item| {
            Gd::from_object(Self {
                original: Some(item.clone()),
                ..Self::new(item.id, &item.stack)
            })
        })
    }

    pub fn of_stack(id: ItemId, stack: &Stack) -> Gd<Self> {
        Gd::from_object(Self::new(id, stack))
    }

    fn new(id: ItemId, stack: &Stack) -> Self {
        Self {
            item: resource_of(&stack.definition),
            quantity: stack.quantity.get().into(),
            data: data_to_godot(&stack.full_data()),
            id: from_id(id),
            original: None,
        }
    }
}

impl Arg<NsBackpackSlot> {
    /// `None` for null or an empty value.
    pub fn stack(&self) -> Result<Option<Stack>, SlotError> {
        let Some(slot) = self.0.as_ref().map(Gd::bind).filter(|it| !it.is_empty()) else {
            return Ok(None);
        };
        let definition = slot.item.as_ref().and_then(compiled);
        let mut stack = Stack {
            definition: definition.ok_or(SlotError::Definition)?,
            quantity: Quantity::try_from(to_units(slot.quantity))?,
            state: ItemState::new(data_from_godot(&slot.data)?),
        };
        stack.drop_default_data().or(Err(SlotError::DeclaredType))?;
        Ok(Some(stack))
    }

    /// Writes it to a numbered slot, and tells whether that has happened.
    pub fn write_to(&self, inventory: &Inventory, index: i64, rotation: Option<Rotation>) -> bool {
        let (index, original) = (
            to_index(index),
            self.0.as_ref().and_then(|it| it.bind().original.clone()),
        );
        let write = |stack| match (stack, original) {
            (Some(stack), Some(original)) => {
                inventory.set_slot_to_copy(index, stack, &original, rotation)
            }
            (stack, _) => inventory.set_slot(index, stack, rotation),
        };
        let written = inventory.accept(self.stack()).map(write);
        written.is_some_and(|result| inventory.done(result))
    }

    pub fn id(&self) -> ItemId {
        crate::convert::to_id(self.0.as_ref().map_or(0, |slot| slot.bind().id))
    }
}
