//! The resources that items are authored with.

mod affix;
mod argument;
mod built_in;
pub mod catalog;
mod definition;
mod filter;
mod fragment;
mod icon_pose;
mod link;
mod naming;
mod preset;
mod rarity;
mod start_item;
mod stats;

pub use affix::{NsAffix, affix_roll};
pub use argument::ItemArg;
pub use definition::{ItemDefinition, compiled, resource_of};
pub use filter::{NsItemFilter, slot_filters};
pub use fragment::fragments_with;
pub use naming::display_name;
pub use preset::NsItemPreset;
pub use rarity::NsRarity;
pub use start_item::NsStartItem;
pub use stats::NsStatModifier;

/// Declares a resource whose exports emit `changed`, as the engine's own do.
macro_rules! resource {
    (
        $(#[$($class_meta:tt)*])*
        $class:ident {
            $($(#[$($meta:tt)*])* $field:ident: $type:ty => $getter:ident, $setter:ident,)*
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
                    Clone::clone(&self.$field)
                }

                #[func]
                fn $setter(&mut self, $field: $type) {
                    self.$field = $field;
                    self.base_mut().emit_changed();
                }
            )*
        }
    };
}
use resource;
