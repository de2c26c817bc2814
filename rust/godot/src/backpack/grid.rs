use std::cell::Cell;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use ns_backpack_core::{Inventory, Rotation, Slots, Visibility, Weight};

use super::lazy_box::LazyBox;
use super::node::backpack_node;
use super::slot_calls::slot_calls;
use super::{layout, overrides, start, start_loot};
use crate::agent::NsBackpackAgent;
use crate::convert::{Arg, ExportedArray, IntoGd, from_index, from_pair, to_index, to_units};
use crate::engine::in_editor;
use crate::inventory::{InventoryKind, NodeHost, NsInventory, NsItem, OwnedInventory, core_of};
use crate::items::{ItemArg, ItemDefinition, NsLootTable};
use crate::report::Report;
use crate::threads::{self, ThreadBound};
use crate::values::{NsBackpackSlot, NsLocation};

backpack_node! {
    /// An inventory whose slots are the cells of a grid, which items cover by their shape.
    ///
    /// It has everything that `NsBackpack` has. Slots count row by row from the top left. An item sits
    /// in the slot at the top left corner of its box, and the other slots that it covers read as
    /// empty. A rotation is a number of clockwise quarter turns.
    NsBackpackGrid, slots: Slots::SMALL_GRID,
    exports {
        /// The cells in a row. Under 1 counts as 1. Slots past the last full row are never usable.
        #[export(range = (1.0, 32.0, 1.0, or_greater))]
        #[var(get = get_grid_width, set = set_grid_width)]
        grid_width: PhantomVar<i64>,
    }
    accessors {
        /// The cells in a row.
        #[func]
        fn get_grid_width(&self) -> i64 {
            self.core.get().map_or(0, |it| layout::slots(&it.0).size().width().into())
        }

        #[func(gd_self)]
        fn set_grid_width(this: impl IntoGd<NsBackpackGrid>, width: i64) {
            layout::configure(&Self::core_before_start(&this.into_gd()), "grid_width", |layout| {
                layout.slots = layout.slots.with_width(width)?;
                Ok(())
            });
        }
    }
}

slot_calls!(NsBackpackGrid);

#[godot_api(secondary)]
impl NsBackpackGrid {
    /// Destroys what is in the slots, and makes an empty grid of up to 65,536 cells.
    #[func(gd_self)]
    fn reset_grid(this: Gd<Self>, width: i64, height: i64) {
        let core = Self::core_before_start(&this);
        layout::reset(&core, Slots::grid(width, height));
    }

    /// Changes the size, and keeps every item at its position. Returns false if one would not fit.
    #[func(gd_self)]
    fn resize_grid(this: Gd<Self>, width: i64, height: i64) -> bool {
        let core = Self::core_before_start(&this);
        layout::resize(&core, Slots::grid(width, height))
    }

    /// The number of full rows.
    #[func(gd_self)]
    fn get_grid_height(this: Gd<Self>) -> i64 {
        layout::slots(&Self::core_before_start(&this))
            .size()
            .height()
            .into()
    }

    /// Whether the hooks agree, and every cell is inside and uncovered. The items of `index` and
    /// `ignore_slot` do not block.
    #[func(gd_self)]
    fn can_place(
        this: Gd<Self>,
        item: ItemArg,
        index: i64,
        rotation: i64,
        #[opt(default = -1)] ignore_slot: i64,
    ) -> bool {
        let (core, ignored) = (Self::core_for_call(&this), ignore_slot.try_into().ok());
        let fits = |item| core.can_place(item, to_index(index), Rotation::new(rotation), ignored);
        item.compiled().is_some_and(fits)
    }

    /// The first `(slot, rotation)` that takes the item: all empty slots unrotated, then with one
    /// turn, and so on. `(-1, 0)` if there is none.
    #[func(gd_self)]
    fn find_placement(this: Gd<Self>, item: ItemArg) -> Vector2i {
        let core = Self::core_for_call(&this);
        match item.compiled().and_then(|item| core.find_placement(item)) {
            Some((slot, rotation)) => Vector2i::new(slot as i32, rotation.turns().into()),
            None => Vector2i::new(-1, 0),
        }
    }

    /// Makes one stack in an empty slot. More than one stack's worth is refused.
    #[func(gd_self)]
    fn place_item(this: Gd<Self>, item: ItemArg, quantity: i64, index: i64, rotation: i64) -> bool {
        let core = Self::core_for_call(&this);
        let place = |stack| core.place(stack, to_index(index), Rotation::new(rotation));
        core.done(item.stack(quantity).and_then(place))
    }

    /// Moves an item to an empty slot, or turns it if `to` is `from`. It may overlap its old cells.
    #[func(gd_self)]
    fn move_item(this: Gd<Self>, from: i64, to: i64, rotation: i64) -> bool {
        let core = Self::core_for_call(&this);
        core.done(core.move_on_grid(to_index(from), to_index(to), Rotation::new(rotation)))
    }

    /// Turns an item once, and keeps its corner.
    #[func(gd_self)]
    fn rotate_item(this: Gd<Self>, index: i64) -> bool {
        let core = Self::core_for_call(&this);
        core.done(core.rotate(to_index(index)))
    }

    /// `set_slot()` with a rotation.
    #[func(gd_self)]
    fn set_grid_slot(this: Gd<Self>, index: i64, slot: Arg<NsBackpackSlot>, rotation: i64) -> bool {
        slot.write_to(
            &Self::core_for_call(&this),
            index,
            Some(Rotation::new(rotation)),
        )
    }

    /// How the item in a slot lies, from 0 to 3. It is 0 for an empty slot.
    #[func(gd_self)]
    fn get_rotation(this: Gd<Self>, index: i64) -> i64 {
        Self::core_for_call(&this)
            .rotation_at(to_index(index))
            .turns()
            .into()
    }

    /// The slot of the item that covers a cell, or -1.
    #[func(gd_self)]
    fn get_cell_owner(this: Gd<Self>, cell: i64) -> i64 {
        let core = Self::core_for_call(&this);
        let tree = core.tree();
        from_index(
            tree.cell_owner(to_index(cell))
                .and_then(|item| tree.slot_of(item)),
        )
    }

    /// The cells that the item in a slot covers, in order.
    #[func(gd_self)]
    fn get_item_cells(this: Gd<Self>, index: i64) -> PackedInt32Array {
        let core = Self::core_for_call(&this);
        let tree = core.tree();
        let cells = tree.slot(to_index(index)).into_iter();
        cells
            .flat_map(|item| tree.item_cells(item))
            .map(|cell| cell as i32)
            .collect()
    }

    /// The number of covered cells.
    #[func(gd_self)]
    fn get_filled_cell_count(this: Gd<Self>) -> i64 {
        Self::core_for_call(&this).tree().filled_cells() as i64
    }

    /// The cell at a position, or -1 outside the grid.
    #[func(gd_self)]
    fn get_cell_index(this: Gd<Self>, position: Vector2i) -> i64 {
        let size = layout::slots(&Self::core_before_start(&this)).size();
        let inside = position.x.try_into().ok().zip(position.y.try_into().ok());
        from_index(inside.and_then(|(x, y)| size.index(x, y)))
    }

    /// The position of a cell, or `(-1, -1)` outside the grid.
    #[func(gd_self)]
    fn get_cell_position(this: Gd<Self>, index: i64) -> Vector2i {
        let position = layout::slots(&Self::core_before_start(&this))
            .size()
            .position(to_index(index));
        position.map_or(-Vector2i::ONE, from_pair)
    }
}
