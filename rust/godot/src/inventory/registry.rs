//! Finds the inventory of a node or of an `NsInventory`, without binding it.

use godot::prelude::*;
use ns_backpack_core::{Inventory, Slots};

use super::NodeHost;
use crate::sidecar::{Sidecar, SidecarEntry};
use crate::threads::{self, ThreadPin};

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

pub(super) type Registration = SidecarEntry<RegisteredInventory>;

static INVENTORIES: Sidecar<RegisteredInventory> = Sidecar::new();
static FINDERS: Sidecar<BackpackFinder> = Sidecar::new();

pub(super) struct RegisteredInventory {
    inventory: Inventory,
    thread_pin: ThreadPin,
}

// SAFETY: the handle is an `Rc`. Only `find` copies it, and it is dropped inside a `ThreadBound`.
// Once the inventory is pinned, both happen on the main thread alone. Until then it is reached only
// through its own objects, which Godot demands be used by one thread at a time.
unsafe impl Send for RegisteredInventory {}

pub(super) fn register(id: InstanceId, inventory: Inventory) -> Registration {
    let thread_pin = thread_pin_of(&inventory);
    INVENTORIES.attach(
        id,
        RegisteredInventory {
            inventory,
            thread_pin,
        },
    )
}

/// A detached inventory is never pinned.
pub fn thread_pin_of(inventory: &Inventory) -> ThreadPin {
    let host = NodeHost::of(inventory);
    host.map(|it| it.membership.thread_pin.clone())
        .unwrap_or_default()
}

/// An object's own inventory. `None`, with an error, if this thread may not use it.
pub(super) fn find<T: GodotClass>(object: &Gd<T>) -> Option<Inventory> {
    let copy = |it: &mut RegisteredInventory| {
        it.thread_pin
            .allows_this_thread()
            .then(|| it.inventory.clone())
    };
    let inventory = INVENTORIES.with(object, copy)?;
    if inventory.is_none() {
        threads::refuse_pinned("inventory");
    }
    inventory
}

/// Has [`core_of_node`] ask `finder` about this node, for as long as the result lives.
pub fn register_finder(id: InstanceId, finder: BackpackFinder) -> SidecarEntry<BackpackFinder> {
    FINDERS.attach(id, finder)
}

/// The inventory of a node or an `NsInventory`, for a script's call. A call from the wrong thread
/// gets a [`closed_inventory`].
pub fn core_of<T: GodotClass>(object: &Gd<T>) -> Inventory {
    find(object).unwrap_or_else(closed_inventory)
}

/// An inventory with no slots, which refuses everything.
#[cold]
pub fn closed_inventory() -> Inventory {
    let inventory = Inventory::new(Slots::SINGLE.with_count(0).unwrap_or(Slots::SINGLE));
    inventory.close();
    inventory
}

/// The inventory of an `NsBackpack` or an `NsBackpackGrid`.
pub fn core_of_backpack(node: &Gd<Node>) -> Option<Inventory> {
    find(node).filter(|it| kind_of(it) == Some(InventoryKind::Backpack))
}

/// The inventory of any node that has one, or that leads to one.
pub fn core_of_node(node: &Gd<Node>) -> Option<Inventory> {
    match FINDERS.with(node, |finder| *finder) {
        Some(finder) => finder(node),
        None => find(node).filter(|it| kind_of(it) != Some(InventoryKind::Internal)),
    }
}

/// The inventories that scripts can see, of the nodes that have been in the tree. For the main thread.
pub fn all_of_main_thread() -> Vec<Inventory> {
    let is_ours =
        |it: &&RegisteredInventory| it.thread_pin.is_pinned() && threads::is_main_thread();
    let mut all =
        INVENTORIES.pick_all(|it| Some(it).filter(is_ours).map(|it| it.inventory.clone()));
    // An `NsInventory` has the same one as its node.
    let mut seen = rustc_hash::FxHashSet::default();
    all.retain(|it| {
        let host = NodeHost::of(it).filter(|host| host.kind != InventoryKind::Internal);
        host.is_some_and(|host| seen.insert(std::ptr::from_ref(host)))
    });
    all
}

fn kind_of(inventory: &Inventory) -> Option<InventoryKind> {
    NodeHost::of(inventory).map(|host| host.kind)
}
