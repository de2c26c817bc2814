use godot::prelude::*;

use super::{ItemDefinition, NsItemPreset};

super::resource! {
    /// An entry of a backpack's `start_items`.
    NsStartItem {
        /// What the backpack starts with.
        #[export]
        item: Option<Gd<ItemDefinition>> => get_item, set_item,
        /// How many. More than one stack's worth takes several places.
        #[export(range = (1.0, 999.0, 1.0, or_greater))]
        #[init(val = 1)]
        quantity: i64 => get_quantity, set_quantity,
        /// An item with its parts and contents. If set, it is used in place of `item` and `quantity`.
        #[export]
        preset: Option<Gd<NsItemPreset>> => get_preset, set_preset,
    }
}
