//! A list of world items: those of a spawner, or one that was placed.
//!
//! The list is itself an inventory, with an entry for each world item and its pose as the data. So it
//! reaches peers that load the level late, which Godot's own spawner does not, and it is undone with
//! the transaction that made a drop.

use std::sync::LazyLock;

use godot::prelude::*;
use ns_backpack_core::{
    Data, Definition, Draft, Entries, Inventory, Item, ItemId, Quantity, Refusal, Slots, Stack,
    Value,
};

use super::packed_pose;
use crate::inventory::{InventoryKind, InventoryListener, OwnedInventory};
use crate::pose::Pose;
use crate::threads::ThreadBound;

/// No file can have this base name.
const ENTRY_ID: &str = "ns/world";

static ENTRY: LazyLock<Option<Definition>> = LazyLock::new(|| {
    let draft = Draft {
        id: ENTRY_ID.into(),
        ..Draft::default()
    };
    draft.compile().ok().map(Definition::from)
});

/// An empty pose list that replicates under the path of `node`, out of every agent's reach.
pub fn start(
    node: Gd<Node>,
    slots: Slots,
    listener: impl InventoryListener + 'static,
) -> ThreadBound<OwnedInventory> {
    let pose_list = OwnedInventory::new(
        node,
        InventoryKind::Internal,
        slots.into(),
        Some(Box::new(listener)),
    );
    pose_list.0.set_lootable(false);
    pose_list.0.set_roster(true);
    pose_list
}

pub fn find_definition(id: &str) -> Option<Definition> {
    ENTRY.clone().filter(|_| id == ENTRY_ID)
}

/// Null is the shortest key.
fn data_of(pose: Pose) -> Result<Data, Refusal> {
    Data::new(&Entries(vec![(Value::Null, packed_pose::pack(pose))])).or(Err(Refusal::Invalid))
}

pub fn pose_of(entry: &Item) -> Option<Pose> {
    packed_pose::unpack(&entry.stack.state.data.entries().0.first()?.1)
}

pub fn add_entry(pose_list: &Inventory, pose: Pose) -> Result<ItemId, Refusal> {
    let definition = ENTRY.clone().ok_or(Refusal::Invalid)?;
    let location = pose_list
        .find_free_location(&definition)
        .ok_or(Refusal::NoRoom)?;
    let entry = Stack::new(&definition, Quantity::ONE).with_data(data_of(pose)?);
    pose_list.add_at(entry, &location)
}

pub fn set_pose(pose_list: &Inventory, id: ItemId, pose: Pose) -> Result<(), Refusal> {
    pose_list.set_data(id, data_of(pose)?)
}
