//! The tree calls that only read.

use godot::prelude::*;
use ns_backpack_core::{Inventory, Item, ItemId, Tree};

use super::{NsInventory, NsItem};
use crate::convert::{Arg, from_index, from_name, from_size, to_id, to_index};
use crate::items::ItemArg;
use crate::values::NsLocation;

#[godot_api(secondary)]
impl NsInventory {
    /// The item that has this id, or null. While `_can_enter()` is asked about the contents of a
    /// container, it also finds that container and what is in it, where they would be.
    #[func(gd_self)]
    fn get_item(this: Gd<Self>, id: i64) -> Option<Gd<NsItem>> {
        let (inventory, id) = (Self::core(&this), to_id(id));
        match inventory.arriving(id) {
            Some((source, item)) => Some(NsItem::of_arrival(&inventory, &source, &item)),
            None => one(&inventory, |tree| tree.item(id)),
        }
    }

    /// The item in a named slot, or the one that covers a cell; else null.
    #[func(gd_self)]
    fn get_item_at(this: Gd<Self>, location: Arg<NsLocation>) -> Option<Gd<NsItem>> {
        let location = location.location().ok()?;
        one(&Self::core(&this), |tree| tree.item_at(&location))
    }

    /// The item in a numbered slot, or null.
    #[func(gd_self)]
    fn get_slot_item(this: Gd<Self>, index: i64) -> Option<Gd<NsItem>> {
        one(&Self::core(&this), |tree| tree.slot(to_index(index)))
    }

    /// The numbered slot that an item is in, or -1.
    #[func(gd_self)]
    fn get_slot_index(this: Gd<Self>, id: i64) -> i64 {
        let inventory = Self::core(&this);
        let tree = inventory.tree();
        from_index(tree.item(to_id(id)).and_then(|item| tree.slot_of(item)))
    }

    /// Every item at any depth, each followed by its contents.
    #[func(gd_self)]
    fn get_items(this: Gd<Self>) -> Array<Gd<NsItem>> {
        many(&Self::core(&this), Tree::items)
    }

    /// The items directly in a parent: its named slots first, then grid by grid and row by row.
    #[func(gd_self)]
    fn get_children(this: Gd<Self>, parent_id: i64) -> Array<Gd<NsItem>> {
        many(&Self::core(&this), |tree| tree.children(to_id(parent_id)))
    }

    /// The items that share an edge with this one.
    #[func(gd_self)]
    fn get_neighbors(this: Gd<Self>, id: i64) -> Array<Gd<NsItem>> {
        many(&Self::core(&this), |tree| tree.neighbors(to_id(id)))
    }

    /// Where `add()` would start a new stack, or null.
    #[func(gd_self)]
    fn find_free_location(this: Gd<Self>, definition: ItemArg) -> Option<Gd<NsLocation>> {
        let location = Self::core(&this).find_free_location(definition.compiled()?);
        location.as_ref().map(NsLocation::of)
    }

    /// The units in the whole tree, less worn and mounted items, loaded rounds, and items that have
    /// contents.
    #[func(gd_self)]
    fn count(this: Gd<Self>, definition: ItemArg) -> i64 {
        let count = |definition| Self::core(&this).tree().count(definition) as i64;
        definition.compiled().map_or(0, count)
    }

    /// The width and height of each grid of a parent. A plain backpack's slots are one row.
    #[func(gd_self)]
    fn get_grid_sizes(this: Gd<Self>, parent_id: i64) -> Array<Vector2i> {
        let sizes = Self::core(&this).tree().grid_sizes(to_id(parent_id));
        sizes.into_iter().map(from_size).collect()
    }

    /// The equipment slots of the root, or the mounts and magazine slot of an item.
    #[func(gd_self)]
    fn get_slot_names(this: Gd<Self>, parent_id: i64) -> Array<StringName> {
        let inventory = Self::core(&this);
        let tree = inventory.tree();
        tree.slot_names(to_id(parent_id))
            .map(|it| from_name(it))
            .collect()
    }

    /// Whether items cover the numbered slots by their shape. In a plain backpack each takes one.
    #[func(gd_self)]
    fn has_shapes(this: Gd<Self>) -> bool {
        Self::core(&this).tree().layout().slots.width().is_some()
    }

    /// The weight of everything, with contents and rounds.
    #[func(gd_self)]
    fn get_weight(this: Gd<Self>) -> f64 {
        Self::core(&this).tree().weight(ItemId::ROOT).into()
    }

    /// The node's `max_weight`; 0 if there is no limit.
    #[func(gd_self)]
    fn get_max_weight(this: Gd<Self>) -> f64 {
        let limit = Self::core(&this).tree().layout().fittings.max_weight;
        limit.unwrap_or_default().into()
    }

    /// Whether this peer may change it. A client's replica is read-only.
    #[func(gd_self)]
    fn can_change(this: Gd<Self>) -> bool {
        let inventory = Self::core(&this);
        inventory.check_writable().is_ok() && inventory.original() == inventory
    }

    /// Whether a client has the server's state. True wherever it can change.
    #[func(gd_self)]
    fn is_synced(this: Gd<Self>) -> bool {
        Self::core(&this).original().is_synced()
    }
}

pub(super) fn one(
    inventory: &Inventory,
    find: impl FnOnce(&Tree) -> Option<&Item>,
) -> Option<Gd<NsItem>> {
    find(&inventory.tree()).map(|item| NsItem::of(inventory, item))
}

fn many(inventory: &Inventory, find: impl FnOnce(&Tree) -> Vec<&Item>) -> Array<Gd<NsItem>> {
    NsItem::list(inventory, find(&inventory.tree()))
}
