//! Turns exports and size arguments into the core's layout.

use std::cell::OnceCell;

use godot::prelude::*;
use ns_backpack_core::{GridSize, Inventory, Layout, Refusal, SizeError, Slots};

use crate::convert::{ExportedArray, ExportedDictionary, from_name, from_size, to_name, to_pair};
use crate::engine::in_editor;
use crate::inventory::NodeHost;
use crate::items::{NsItemFilter, slot_filters};
use crate::report::Report;

/// Sets an export, and tells whether it could. It is refused, with an error, if an item would lose
/// its place.
pub fn configure(
    inventory: &Inventory,
    property: &str,
    change: impl FnOnce(&mut Layout) -> Result<(), SizeError>,
) -> bool {
    let mut layout = inventory.tree().layout().clone();
    let is_valid = inventory.accept(change(&mut layout)).is_some();
    if !is_valid || layout == *inventory.tree().layout() {
        return is_valid;
    }
    let result = inventory.note(inventory.configure(layout));
    if result == Err(Refusal::NoRoom) {
        inventory.error(format!(
            "{property} was not changed: an item would lose its place."
        ));
    }
    let node = NodeHost::of(inventory).and_then(NodeHost::node);
    if let Some(mut node) = node.filter(|_| in_editor()) {
        node.update_configuration_warnings();
    }
    result.is_ok()
}

pub fn slots(inventory: &Inventory) -> Slots {
    inventory.tree().layout().slots
}

pub fn reset(inventory: &Inventory, slots: Result<Slots, SizeError>) {
    let Some(slots) = inventory.accept(slots) else {
        return;
    };
    if let Some(host) = NodeHost::of(inventory).filter(|_| inventory.check_writable().is_ok()) {
        host.has_contents_set.set(true);
    }
    inventory.done(inventory.reset_slots(slots));
}

pub fn resize(inventory: &Inventory, slots: Result<Slots, SizeError>) -> bool {
    inventory.accept(slots).is_some_and(|slots| {
        let fittings = inventory.tree().layout().fittings.clone();
        inventory.done(inventory.set_layout(Layout { slots, fittings }))
    })
}

pub type FiltersBySlot = ExportedDictionary<StringName, Option<Gd<NsItemFilter>>>;

/// The collections that a script or the inspector holds, and may change without calling a setter.
#[derive(Clone, Default)]
pub struct LayoutArrays {
    pub equipment_slots: ExportedArray<StringName>,
    /// Made when a script first asks, since even an empty dictionary is large.
    pub slot_filters: OnceCell<FiltersBySlot>,
    pub extra_grids: ExportedArray<Vector2i>,
}

impl LayoutArrays {
    pub const NAMES: &str = "equipment_slots, slot_filters or extra_grids";

    pub fn apply(&self, inventory: &Inventory, property: &str) -> bool {
        configure(inventory, property, |layout| {
            let grids: Vec<_> = self.extra_grids.values().map(to_pair).collect();
            let names = self.equipment_slots.values();
            layout.fittings.extra_grids = GridSize::list(&grids)?;
            layout.fittings.equipment_slots = names.map(|name| to_name(&name)).collect();
            // A replica has the server's, which cannot be turned back into resources.
            if !inventory.is_replica() {
                let filters = self.slot_filters.get().map(|it| slot_filters(&it.0));
                layout.fittings.slot_filters = filters.unwrap_or_default();
            }
            Ok(())
        })
    }

    /// The lists that the inventory has: a server may have sent others, or a change may have been
    /// refused.
    pub fn in_force(self, inventory: &Inventory) -> Self {
        let tree = inventory.tree();
        let fittings = &tree.layout().fittings;
        let names = fittings.equipment_slots.iter().map(|name| from_name(name));
        Self {
            equipment_slots: ExportedArray(names.collect()),
            slot_filters: self.slot_filters,
            extra_grids: ExportedArray(
                fittings
                    .extra_grids
                    .iter()
                    .copied()
                    .map(from_size)
                    .collect(),
            ),
        }
    }
}
