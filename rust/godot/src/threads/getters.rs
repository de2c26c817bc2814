//! Lets a property's getter take `gd_self`.
//!
//! gdext binds the object before it calls a `&self` method. If another thread does that while the main
//! one is using the object, the main thread's next `bind_mut()` can panic, so a getter must refuse the
//! thread first. But `#[var(get = get_x)]` wants a Rust method `get_x(&self)`, whose type it checks,
//! and an associated constant `get_x` with the name in Godot. This macro supplies both.

/// Declares the getters that `#[var(get = get_x)]` names, once in the module of these classes. Each
/// is written as `#[func(gd_self, rename = get_x)] fn x(this: Gd<Self>)`.
macro_rules! unbound_getters {
    (@names { $($getter:ident = $func:ident: $type:ty,)+ }) => {
        #[allow(non_upper_case_globals)]
        trait GetterNames {
            $(const $getter: &str = stringify!($getter);)+
        }

        // gdext looks for the constants on a hidden type.
        impl<T> GetterNames for T {}
    };
    (@methods $class:ty, { $($getter:ident = $func:ident: $type:ty,)+ }) => {
        impl $class {
            $(fn $getter(&self) -> $type {
                Self::$func(self.to_gd())
            })+
        }
    };
    ($($class:ty),+ => $getters:tt) => {
        $crate::threads::unbound_getters!(@names $getters);
        $($crate::threads::unbound_getters!(@methods $class, $getters);)+
    };
}
pub(crate) use unbound_getters;
