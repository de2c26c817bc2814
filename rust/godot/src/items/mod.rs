//! The resources that items are authored with.

mod affix;
mod argument;
mod built_in;
pub mod catalog;
mod definition;
pub mod edits;
mod filter;
mod fragment;
mod icon_pose;
mod link;
mod loot;
mod naming;
mod placeholder;
mod preset;
mod rarity;
mod recipe;
mod start_item;
mod stats;

pub use affix::{NsAffix, affix_roll};
pub use argument::ItemArg;
pub use definition::{ItemDefinition, compiled, resource_of};
pub use filter::{NsItemFilter, slot_filters};
pub use fragment::fragments_with;
pub use loot::NsLootTable;
pub use naming::display_name;
pub use preset::NsItemPreset;
pub use rarity::NsRarity;
pub use recipe::{NsIngredient, NsRecipe, RecipeError, note_products, recipe_of, watch_parts};
pub use start_item::NsStartItem;
pub use stats::NsStatModifier;

/// Declares a resource whose exports emit `changed`, as the engine's own do. A function after `then`
/// is given the resource and the old value when that export is set.
macro_rules! resource {
    (
        $(#[$($class_meta:tt)*])*
        $class:ident {
            $($(#[$($meta:tt)*])* $field:ident: $type:ty => $getter:ident, $setter:ident
                $(then $after:path)?,)*
        }
        $(private { $($private:tt)* })?
    ) => {
        $(#[$($class_meta)*])*
        #[derive(GodotClass)]
        #[class(init, tool, base = Resource)]
        pub struct $class {
            $($(#[$($meta)*])* #[var(get = $getter, set = $setter)] pub $field: $type,)*
            $($($private)*)?
            base: Base<Resource>,
        }

        #[godot_api]
        impl $class {
            $(
                // A script takes a property's type from its getter, and a generated one would lose
                // the type of an array's elements.
                #[func]
                fn $getter(&self) -> $type {
                    if $crate::items::edits::is_collection::<$type>() {
                        $crate::items::edits::suspect(self.base().instance_id());
                    }
                    Clone::clone(&self.$field)
                }

                #[func]
                fn $setter(&mut self, $field: $type) {
                    let _old = std::mem::replace(&mut self.$field, $field);
                    $($after(self, &_old);)?
                    $crate::items::edits::note_edit(self.base().instance_id());
                    self.base_mut().emit_changed();
                }
            )*
        }

        impl $crate::items::edits::Watchable for $class {
            fn hash_collections(&self) -> u64 {
                let mut hash = 0_u64;
                $(if $crate::items::edits::is_collection::<$type>() {
                    hash = hash.rotate_left(13) ^ u64::from(self.$field.to_variant().hash_u32());
                })*
                hash
            }
        }
    };
}
pub(crate) use resource;
