//! The resources that items are authored with.

mod argument;
pub mod catalog;
mod definition;
mod fragment;
mod icon_pose;
mod start_item;

pub use argument::ItemArg;
pub use definition::{ItemDefinition, compiled, resource_of};
pub use start_item::NsStartItem;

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
