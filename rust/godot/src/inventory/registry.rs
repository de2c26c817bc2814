//! Finds the inventory of a node or of an `NsInventory`, without binding it.

use godot::prelude::*;
use ns_backpack_core::{Inventory, Slots};

use super::NodeHost;
use crate::sidecar::{Attachment, Sidecar};

/// What a node has its inventory for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InventoryKind {
    Backpack,
    WorldItem,
    /// Scripts never see it.
    Internal,
}

/// Finds the backpack that a node stands for, as a loot container does.
pub type BackpackFinder = fn(&Gd<Node>) -> Option<Inventory>;

pub(super) type Registration = Attachment<RegisteredInventory>;

static INVENTORIES: Sidecar<RegisteredInventory> = Sidecar::new();
static FINDERS: Sidecar<BackpackFinder> = Sidecar::new();

pub(super) struct RegisteredInventory(Inventory);

// SAFETY: the handle is an `Rc`, and only `get` copies it. Once the inventory is in a game, that
// refuses every thread but the main one. Until then it is reached only through its own objects, which
// Godot demands be used by one thread at a time.
unsafe impl Send for RegisteredInventory {}

impl RegisteredInventory {
    fn get(&self) -> Option<Inventory> {
        let is_allowed = NodeHost::of(&self.0).is_none_or(|it| it.membership.allows_this_thread());
        is_allowed.then(|| self.0.clone())
    }
}

pub(super) fn register(id: InstanceId, inventory: Inventory) -> Registration {
    INVENTORIES.attach(id, RegisteredInventory(inventory))
}

/// Has [`core_of_node`] ask `finder` about this node, for as long as the result lives.
pub fn register_finder(id: InstanceId, finder: BackpackFinder) -> Attachment<BackpackFinder> {
    FINDERS.attach(id, finder)
}

/// The inventory of a node or an `NsInventory`, for a script's call. A call from the wrong thread
/// gets a closed, empty one, which refuses everything.
pub fn core_of<T: GodotClass>(object: &Gd<T>) -> Inventory {
    INVENTORIES
        .with(object, |it| it.get())
        .flatten()
        .unwrap_or_else(|| {
            godot_error!(
                "NsBackpack: an inventory that has been in the scene tree can only be used on the \
             main thread. Use call_deferred()."
            );
            let stand_in = Inventory::new(Slots::SINGLE);
            stand_in.close();
            stand_in
        })
}

/// The inventory of an `NsBackpack` or an `NsBackpackGrid`.
pub fn core_of_backpack(node: &Gd<Node>) -> Option<Inventory> {
    core_of_kind(node, InventoryKind::Backpack)
}

/// The inventory of any node that has one, or that leads to one.
pub fn core_of_node(node: &Gd<Node>) -> Option<Inventory> {
    core_of_backpack(node)
        .or_else(|| core_of_kind(node, InventoryKind::WorldItem))
        .or_else(|| FINDERS.with(node, |finder| *finder)?(node))
}

fn core_of_kind(node: &Gd<Node>, kind: InventoryKind) -> Option<Inventory> {
    let inventory = INVENTORIES.with(node, |it| it.get())??;
    (NodeHost::of(&inventory)?.kind == kind).then_some(inventory)
}
